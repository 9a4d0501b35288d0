"""A tree while it is being put together and reshaped."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from docgrove.engine.records import Group, Label, Tree


@dataclass(slots=True, eq=False)
class Node:
    id: int
    label: Label
    parent: "Node | None" = None
    taught: bool = False
    new: bool = False
    documents: list[int] = field(default_factory=list)
    children: list["Node"] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.documents) + sum(child.size for child in self.children)

    @property
    def shows(self) -> bool:
        return bool(self.documents) or any(child.shows for child in self.children)

    def is_under(self, other: "Node") -> bool:
        return self.parent is not None and (self.parent is other or self.parent.is_under(other))

    def move_to(self, parent: "Node | None") -> None:
        if self.parent:
            self.parent.children.remove(self)
        if parent:
            parent.children.append(self)
        self.parent = parent


class Draft:
    """The root's own documents are the unsorted ones."""

    def __init__(self) -> None:
        self.root = Node(0, Label(""))
        self._nodes: dict[int | None, Node] = {}

    def __getitem__(self, id_: int | None) -> Node:
        """The node that now stands for this group, or the root if none does."""
        return self._nodes.get(id_, self.root)

    def __contains__(self, id_: int | None) -> bool:
        return id_ in self._nodes

    def add(self, node: Node) -> None:
        self._nodes[node.id] = node
        node.move_to(self.root)

    def merge(self, id_: int, into: int | None) -> None:
        node, target = self[id_], self[into]
        if node is target or self.root in (node, target):
            return
        if target.is_under(node):
            target.move_to(node.parent)
        target.documents += node.documents
        for child in list(node.children):
            child.move_to(target)
        node.move_to(None)
        self._nodes.update({key: target for key, held in self._nodes.items() if held is node})

    def dissolve(self, node: Node) -> None:
        """Its subgroups come up beside it. It stays only if it has documents of its own."""
        if node is not self.root and not node.taught:
            for child in list(node.children):
                child.move_to(node.parent)

    def top_of(self, node: Node) -> Node:
        return self.top_of(node.parent) if node.parent and node.parent is not self.root else node

    def topics(self) -> list[Node]:
        """The top-level groups that are not the user's own, and that will show."""
        return [node for node in self.root.children if node.shows and not node.taught]

    def finish(self, names: dict[int, str]) -> Tree:
        return Tree(_groups(self.root.children, names), tuple(self.root.documents))


def _groups(nodes: Iterable[Node], names: dict[int, str]) -> tuple[Group, ...]:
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
