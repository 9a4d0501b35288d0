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

_MOST_WHEN_FINEST = 60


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
    return draft.finish(constraints.names)


def automatic_tree(store: Store, without: Collection[int] = ()) -> Tree:
    """Every document under its topic. Moves between topics count, so that they teach."""
    with store.db.reading():
        constraints, shelves = read_constraints(store), store.topics.shelves()
        draft, left_out = _Draft(store.topics.all(), constraints.edit_ids), set(without)
    pins = {id_: group for id_, group in constraints.pins.items() if group in draft.nodes}
    kept = [Shelf(s.topic, None, [i for i in s.documents if i not in left_out]) for s in shelves]
    draft.fill(kept, Constraints(pins=pins))
    return draft.finish({})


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

    @property
    def size(self) -> int:
        return len(self.documents) + sum(child.size for child in self.children)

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
        for topic in topics:
            self.add(_Node(topic.id, topic.label, new=topic.new))
        for topic in topics:
            self[topic.id].move_to(self[topic.parent])
        for topic in topics:
            if topic.edit is not None and topic.edit not in edits_in_force:
                self.merge(topic.id, topic.parent)

    def __getitem__(self, id_: int | None) -> _Node:
        """The node that now stands for this group, or the root if none does."""
        return self.nodes.get(id_, self.root)

    def add(self, node: _Node) -> None:
        self.nodes[node.id] = node
        node.move_to(self.root)
        if node.taught:
            self._within[node.id].add(node.id)

    def merge(self, id_: int, into: int | None) -> None:
        """Groups are merged before they are filled."""
        node, target = self[id_], self[into]
        if node is target or self.root in (node, target):
            return
        if node in target.path():
            target.move_to(node.parent)
        for child in list(node.children):
            child.move_to(target)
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
        pins, decided = constraints.pins, {}
        edited = set(pins).union(*constraints.rejected.values())

        def admits(group: int | None, id_: int, pinned: bool = False) -> bool:
            return not any(constraints.bars(id_, g, pinned=pinned) for g in self._within[group])

        # A group's own documents come before those of groups that were merged into it.
        for shelf in sorted(shelves, key=lambda s: self[g := s.taught or s.topic].id != g):
            taught = shelf.taught in constraints.taught
            homes = [shelf.taught, shelf.topic] if taught else [shelf.topic]
            self[homes[0]].documents += (id_ for id_ in shelf.documents if id_ not in edited)
            for id_ in edited.intersection(shelf.documents):
                if id_ in pins and admits(pins[id_], id_, pinned=True):
                    decided[id_] = pins[id_]
                else:
                    decided[id_] = next((home for home in homes if admits(home, id_)), None)
        for id_, group in sorted(decided.items()):
            self[group].documents.append(id_)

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

    def finish(self, names: Mapping[int, str]) -> Tree:
        return Tree(_groups(self.root.children, names), tuple(self.root.documents))


def _groups(nodes: Iterable[_Node], names: Mapping[int, str]) -> tuple[Group, ...]:
    """The user's own groups first, in the order taught, then the largest. No empty topic."""
    groups = (
        Group(
            node.id,
            names.get(node.id, node.label.text),
            node.label.keywords,
            node.label.concept,
            tuple(node.documents),
            _groups(node.children, names),
            node.taught,
            node.new,
        )
        for node in nodes
    )
    shown = [group for group in groups if group.taught or group.documents or group.children]
    return tuple(sorted(shown, key=lambda g: (0, g.id, "") if g.taught else (1, -g.size, g.label)))
