"""The tree that the user sees: the automatic one with their edits laid over it.

Edits never change the automatic tree, so undoing one is just leaving it out.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice

from docgrove.engine.records import Breadth, Label, Tree
from docgrove.engine.store.edits import Merge
from docgrove.engine.store.store import Store
from docgrove.engine.store.topics import Broader, Topic
from docgrove.engine.tree.draft import Draft, Node
from docgrove.engine.tree.wishes import Wishes, read_wishes

_MOST_WHEN_FINEST = 60


def visible_tree(store: Store) -> Tree:
    with store.db.reading():
        wishes = read_wishes(store)
        draft = _edited(store, wishes)
        notch = store.settings.get("notch", 0)
        broader = store.topics.broader()
    _broaden(draft, broader[: max(-notch, 0)])
    for _ in islice(_refinements(draft), max(notch, 0)):
        pass
    return draft.finish(wishes.names)


def automatic_tree(store: Store, without: Collection[int] = ()) -> Tree:
    """Every document under its topic. Moves between topics count, so that they teach."""
    with store.db.reading():
        wishes = read_wishes(store)
        draft = _of_topics(store.topics.all())
        shelves = [(shelf.topic, shelf.documents) for shelf in store.topics.shelves()]
    pins = {id_: group for id_, group in wishes.pins.items() if group in draft}
    left_out = set(without)
    _fill(draft, ((topic, [i for i in ids if i not in left_out]) for topic, ids in shelves), pins)
    _fold_undone_splits(draft, store.topics.all(), wishes)
    return draft.finish({})


def breadth(store: Store) -> Breadth:
    with store.db.reading():
        draft = _edited(store, read_wishes(store))
        notch, broadest = store.settings.get("notch", 0), -len(store.topics.broader())
    finest = 0
    for _ in _refinements(draft):
        if finest and len(draft.topics()) > _MOST_WHEN_FINEST:
            break
        finest += 1
    return Breadth(min(max(notch, broadest), finest), broadest, finest)


def set_breadth(store: Store, notch: int) -> None:
    limits = breadth(store)
    store.settings.set("notch", min(max(notch, limits.broadest), limits.finest))


def adopt_broader_groups(store: Store) -> None:
    """Makes the broader groups on show part of the automatic tree, so that edits can name them."""
    count = max(-store.settings.get("notch", 0), 0)
    topics, broader = store.topics.all(), store.topics.broader()
    draft = _of_topics(topics)
    _broaden(draft, broader[:count])
    made = [Topic(g.id, None, g.label) for g in broader[:count] if draft[g.id].id == g.id]
    under = {child.id: topic.id for topic in made for child in draft[topic.id].children}
    moved = [Topic(t.id, under[t.id], t.label, t.new, t.edit) for t in topics if t.id in under]
    store.topics.save([*made, *moved])
    store.topics.set_broader(broader[count:])
    store.settings.set("notch", 0)


def _edited(store: Store, wishes: Wishes) -> Draft:
    topics = store.topics.all()
    draft = _of_topics(topics)
    for group, lessons in wishes.taught.items():
        keywords = dict.fromkeys(word for lesson in lessons for word in lesson.keywords)
        draft.add(Node(group, Label(lessons[0].name, tuple(keywords)), taught=True))
    shelves: list[tuple[int | None, list[int]]] = []
    for shelf in store.topics.shelves():
        if shelf.taught not in wishes.taught:
            shelves.append((shelf.topic, shelf.documents))
            continue
        rejected = wishes.rejected[shelf.taught]
        shelves.append((shelf.taught, [id_ for id_ in shelf.documents if id_ not in rejected]))
        shelves.append((shelf.topic, [id_ for id_ in shelf.documents if id_ in rejected]))
    _fill(draft, shelves, wishes.pins)
    _fold_undone_splits(draft, topics, wishes)
    for edit in wishes.reshapes:
        if isinstance(edit, Merge):
            for group in edit.groups:
                draft.merge(group, edit.into)
        else:
            draft.dissolve(draft[edit.group])
    return draft


def _of_topics(topics: Sequence[Topic]) -> Draft:
    draft = Draft()
    for topic in topics:
        draft.add(Node(topic.id, topic.label, new=topic.new))
    for topic in topics:
        draft[topic.id].move_to(draft[topic.parent])
    return draft


def _fill(
    draft: Draft, shelves: Iterable[tuple[int | None, list[int]]], pins: Mapping[int, int | None]
) -> None:
    pinned: list[int] = []
    for group, documents in shelves:
        draft[group].documents += (id_ for id_ in documents if id_ not in pins)
        pinned += (id_ for id_ in documents if id_ in pins)
    for id_ in sorted(pinned):
        draft[pins[id_]].documents.append(id_)


def _fold_undone_splits(draft: Draft, topics: Iterable[Topic], wishes: Wishes) -> None:
    for topic in topics:
        if topic.edit is not None and topic.edit not in wishes.edit_ids:
            draft.merge(topic.id, topic.parent)


def _broaden(draft: Draft, groups: Iterable[Broader]) -> None:
    made: list[Node] = []
    for group in groups:
        tops = dict.fromkeys(draft.top_of(draft[id_]) for id_ in group.topics if id_ in draft)
        taken = [top for top in tops if not top.taught]
        if len(taken) > 1:
            node = Node(group.id, group.label)
            draft.add(node)
            for top in taken:
                if top in made:
                    draft.merge(top.id, node.id)
                else:
                    top.move_to(node)
            made.append(node)


def _refinements(draft: Draft) -> Iterator[Node]:
    """Each step opens up the largest top-level topic that has subgroups."""
    size = cache(lambda node: node.size)
    while parents := [top for top in draft.topics() if any(child.shows for child in top.children)]:
        largest = max(parents, key=lambda node: (size(node), node.label.text))
        draft.dissolve(largest)
        yield largest
