"""The tree that the user sees: the automatic one with their edits laid over it.

Edits never change the automatic tree, so undoing one is just leaving it out.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

from docgrove.engine.records import Breadth, Group, Label, Tree
from docgrove.engine.store.edits import Merge
from docgrove.engine.store.store import Store
from docgrove.engine.store.topics import Broader, Shelf, Topic
from docgrove.engine.tree.constraints import Constraints, read_constraints

# A subtopic's id is its topic's, plus this for each group that was taught up to its own.
SUBTOPIC_IDS = 1_000_000

_MOST_WHEN_FINEST = 60
_SMALLEST_SUBTOPIC = 8


class CachedTree:
    """The visible tree, put together once for each state of the library."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._last: tuple[object, Tree] = (None, Tree())

    def tree(self) -> Tree:
        self._store.require_sound()
        version, last = self._store.db.version(), self._last
        if version != last[0]:
            last = self._last = (version, visible_tree(self._store))
        return last[1]


def visible_tree(store: Store, notch: int | None = None) -> Tree:
    """At that notch of the broader/finer slider, or else where the slider stands."""
    with store.db.reading():
        constraints = read_constraints(store)
        draft, broader = _edited(store, constraints), store.topics.broader()
        notch = store.settings.get("notch", 0) if notch is None else notch
    draft.broaden(broader[: max(-notch, 0)])
    for _ in islice(draft.refinements(), max(notch, 0)):
        pass
    draft.find_subtopics(constraints)
    return draft.finish(constraints)


def automatic_tree(store: Store, without: Collection[int] = ()) -> Tree:
    """Every document under its topic. Moves between topics count, so that they teach."""
    with store.db.reading():
        constraints, shelves = read_constraints(store), store.topics.shelves()
        draft, left_out = _Draft(store.topics.all(), constraints.edit_ids), set(without)
    pins = {id_: group for id_, group in constraints.pins.items() if group in draft.nodes}
    kept = [Shelf(s.topic, None, [i for i in s.documents if i not in left_out]) for s in shelves]
    draft.fill(kept, Constraints(pins=pins))
    return draft.finish(Constraints())


def breadth(store: Store) -> Breadth:
    with store.db.reading():
        draft = _edited(store, read_constraints(store))
        notch, broadest = store.settings.get("notch", 0), -len(store.topics.broader())
    finest = 0
    for _ in draft.refinements():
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
    draft = _Draft(topics, store.edits.in_force())
    draft.broaden(broader[:count])
    made = [Topic(g.id, None, g.label) for g in broader[:count] if draft[g.id].id == g.id]
    under = {child.id: topic.id for topic in made for child in draft[topic.id].children}
    store.topics.save([*made, *(replace(t, parent=under[t.id]) for t in topics if t.id in under)])
    store.topics.set_broader(broader[count:])
    store.settings.set("notch", 0)


def _edited(store: Store, constraints: Constraints) -> "_Draft":
    draft, shelves = _Draft(store.topics.all(), constraints.edit_ids), store.topics.shelves()
    for group, teachings in constraints.taught.items():
        keywords = dict.fromkeys(word for edit in teachings for word in edit.keywords)
        draft.add(_Node(group, Label(teachings[0].name, tuple(keywords)), taught=True))
    for group, parent in constraints.parents.items():
        draft.nest(group, parent)
    filled = {*constraints.pins.values(), *(shelf.topic for shelf in shelves)}
    for edit in constraints.reshapes:
        if isinstance(edit, Merge):
            for group in edit.groups:
                draft.merge(group, edit.into)
        elif edit.group in constraints.named and edit.group not in filled:
            # What the split left was named, and has been given subgroups since. It keeps those.
            draft.dissolve(draft[edit.group], only=constraints.protected)
        else:
            draft.dissolve(draft[edit.group])
    draft.fill(shelves, constraints)
    return draft


@dataclass(slots=True, eq=False)
class _Node:
    id: int
    label: Label
    parent: "_Node | None" = None
    taught: bool = False
    new: bool = False
    documents: list[int] = field(default_factory=list)
    children: list["_Node"] = field(default_factory=list)
    # In a taught group: by topic, those of its documents that may be shown under a subtopic.
    by_topic: dict[int | None, list[int]] = field(default_factory=lambda: defaultdict(list))

    @property
    def size(self) -> int:
        return len(self.documents) + sum(child.size for child in self.children)

    def members(self) -> list[int]:
        return [*self.documents, *(id_ for child in self.children for id_ in child.members())]

    def path(self) -> list["_Node"]:
        """This node and those above it, short of the root."""
        return [self, *self.parent.path()] if self.parent else []

    def move_to(self, parent: "_Node | None") -> None:
        if self.parent:
            self.parent.children.remove(self)
        if parent:
            parent.children.append(self)
        self.parent = parent


class _Draft:
    """A tree while it is being reshaped. The root's own documents are the unsorted ones."""

    def __init__(self, topics: Sequence[Topic], edits_in_force: Collection[int]) -> None:
        self.root = _Node(0, Label(""))
        self.nodes: dict[int | None, _Node] = {}
        # By group, the taught groups that it is or was part of. Their rejections apply to it.
        self._within: dict[int | None, set[int]] = defaultdict(set)
        self._topics = {topic.id: topic for topic in topics}
        self._undone = {t.id for t in topics if t.edit is not None and t.edit not in edits_in_force}
        for topic in topics:
            self.add(_Node(topic.id, topic.label, new=topic.new))
        for topic in topics:
            self[topic.id].move_to(self[topic.parent])
        for topic in topics:
            if topic.id in self._undone:
                self.merge(topic.id, topic.parent)

    def __getitem__(self, id_: int | None) -> _Node:
        """The node that now stands for this group, or the root if none does."""
        return self.nodes.get(id_, self.root)

    def add(self, node: _Node) -> None:
        self.nodes[node.id] = node
        node.move_to(self.root)

    def nest(self, id_: int, parent: int) -> None:
        if id_ in self.nodes:
            self[id_].move_to(self[parent])

    def merge(self, id_: int, into: int | None) -> None:
        """Groups are merged before they are filled."""
        node, target = self[id_], self[into]
        if node is target or self.root in (node, target):
            return
        if node in target.path():
            target.move_to(node.parent)
        for child in list(node.children):
            child.move_to(self.root if child.taught and not target.taught else target)
        node.move_to(None)
        self.nodes.update({key: target for key, held in self.nodes.items() if held is node})
        for owner in (above for above in target.path() if above.taught):
            for key, held in self.nodes.items():
                if owner in held.path():
                    self._within[key].add(owner.id)

    def dissolve(self, node: _Node, only: Collection[int | None] | None = None) -> None:
        """Its subgroups come up beside it. It stays only if it has documents of its own."""
        if node is not self.root and not node.taught:
            for child in [c for c in node.children if only is None or c.id in only]:
                child.move_to(node.parent)

    def fill(self, shelves: Iterable[Shelf], constraints: Constraints) -> None:
        """A document goes to its pin, taught group or topic: the first that has not rejected it."""
        pins, by_hand, decided = constraints.pins, constraints.by_hand, []
        rejected = set().union(*constraints.rejected.values())
        edited = rejected.union(pins)
        for group in constraints.taught:
            self._within[group].update(constraints.lineage(group))

        def admits(group: int | None, id_: int, pinned: bool = False) -> bool:
            return id_ not in rejected or not any(
                constraints.bars(id_, owner, pinned=pinned) for owner in self._within[group]
            )

        # A group's own documents come before those of groups that were merged into it.
        for shelf in sorted(shelves, key=lambda s: self[g := s.taught or s.topic].id != g):
            homes = [*constraints.lineage(constraints.heirs.get(shelf.taught or 0)), shelf.topic]
            self._put(homes[0], shelf.topic, [i for i in shelf.documents if i not in edited])
            for id_ in edited.intersection(shelf.documents):
                choices = homes
                if id_ in pins and admits(pin := pins[id_], id_, pinned=True):
                    # What a rule or a folder holds may still have been sorted further in.
                    further = id_ not in by_hand and pin in homes[:-1]
                    choices, last = homes[: homes.index(pin)] if further else [], pin
                else:
                    last = None
                home = next((each for each in choices if admits(each, id_)), last)
                decided.append((id_, home, by_hand.get(id_, shelf.topic)))
        for id_, home, topic in sorted(decided):
            self._put(home, topic, [id_])

    def _put(self, group: int | None, topic: int | None, ids: list[int]) -> None:
        node = self[group]
        node.documents += ids
        if node.taught and group not in self._topics:
            node.by_topic[topic] += ids

    def find_subtopics(self, constraints: Constraints) -> None:
        """Inside each taught group, the automatic tree as far as it divides that group."""
        for rank, group in enumerate(constraints.heirs, 1):
            if (node := self[group]).id == group:
                found = self._subtopics(node.by_topic, rank * SUBTOPIC_IDS, constraints.names)
                taken = {id_ for subtopic in found for id_ in subtopic.members()}
                node.documents = [id_ for id_ in node.documents if id_ not in taken]
                for subtopic in found:
                    subtopic.move_to(node)

    def _subtopics(
        self, by_topic: Mapping[int | None, list[int]], base: int, names: Mapping[int, str]
    ) -> list[_Node]:
        held: dict[int, list[int]] = defaultdict(list)
        for id_, documents in by_topic.items():
            while id_ in self._topics:
                held[id_] += documents
                id_ = self._topics[id_].parent
        below: dict[int | None, list[Topic]] = defaultdict(list)
        for id_ in sorted(held.keys() - self._undone):
            if len(held[id_]) >= _SMALLEST_SUBTOPIC:
                below[self._topics[id_].parent].append(self._topics[id_])

        def parts(parent: int | None) -> list[_Node]:
            if len(below[parent]) == 1:
                return parts(below[parent][0].id)
            nodes = []
            for topic in below[parent]:
                label = replace(topic.label, text=names.get(topic.id, topic.label.text))
                nodes.append(node := _Node(base + topic.id, label, children=parts(topic.id)))
                taken = set(node.members())
                node.documents = [id_ for id_ in held[topic.id] if id_ not in taken]
            return nodes

        return parts(None)

    def broaden(self, groups: Iterable[Broader]) -> None:
        made: list[_Node] = []
        for group in groups:
            tops = dict.fromkeys(self[id_].path()[-1] for id_ in group.topics if id_ in self.nodes)
            taken = [top for top in tops if not top.taught]
            if len(taken) > 1:
                self.add(node := _Node(group.id, group.label))
                for top in taken:
                    if top in made:
                        self.merge(top.id, node.id)
                    else:
                        top.move_to(node)
                made.append(node)

    def refinements(self) -> Iterator[_Node]:
        """Each step opens up the largest top-level topic that has subgroups."""
        size = cache(lambda node: node.size)
        while parents := [top for top in self.topics() if any(map(size, top.children))]:
            largest = max(parents, key=lambda node: (size(node), node.label.text))
            self.dissolve(largest)
            yield largest

    def topics(self) -> list[_Node]:
        """The top-level groups that are not the user's own, and that will show."""
        return [node for node in self.root.children if node.size and not node.taught]

    def finish(self, constraints: Constraints) -> Tree:
        # Groups that edits have emptied, merged or deleted keep their hues, so no other's changes.
        tops = (topic.id for topic in self._topics.values() if topic.parent is None)
        usual = sorted({*tops, *constraints.heirs})
        order = dict.fromkeys([*usual, *sorted(node.id for node in self.root.children)])
        hues, rules = {id_: hue for hue, id_ in enumerate(order)}, defaultdict(list)
        for group, query in constraints.rules:
            rules[self[group].id].append(query)
        groups = _groups(self.root.children, constraints.names, rules)
        return Tree(tuple(replace(g, hue=hues[g.id]) for g in groups), tuple(self.root.documents))


def _groups(
    nodes: Iterable[_Node], names: Mapping[int, str], rules: Mapping[int, list[str]]
) -> tuple[Group, ...]:
    """The user's own groups first, in the order taught, then the largest. No empty topic."""
    groups = (
        Group(
            node.id,
            names.get(node.id, node.label.text),
            node.label.keywords,
            node.label.concept,
            tuple(node.documents),
            _groups(node.children, names, rules),
            node.taught,
            node.new,
            rules=tuple(rules.get(node.id, ())),
        )
        for node in nodes
    )
    shown = [group for group in groups if group.taught or group.documents or group.children]
    return tuple(sorted(shown, key=lambda g: (0, g.id, "") if g.taught else (1, -g.size, g.label)))
