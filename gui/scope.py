"""What the window is looking at. These records never change, so any thread may read them."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from docgrove.engine.filing.records import Folders
from docgrove.engine.library.library import Library
from docgrove.engine.records import Group, Results, Tree
from docgrove.gui.wording import quoted

# How many of the best results are sorted into topics.
TOP_RESULTS = 500


class Lens(Enum):
    """Which tree the left pane shows."""

    TOPICS = auto()
    FOLDERS = auto()
    CONCEPTS = auto()
    RESULTS = auto()


class Shelf(Enum):
    """The places that are not groups."""

    ALL = "All documents"
    INBOX = "Inbox"
    RECENT = "Arrived lately"
    MISFILED = "Out of place"
    UNSORTED = "Unsorted"
    COPIES = "Copies"
    SKIPPED = "Not read"
    LASSOED = "Picked on the map"


# A number is a group's id.
Place = Shelf | int
# Those that show suggestions in place of the list.
TO_FILE = (Shelf.INBOX, Shelf.MISFILED)


@dataclass(frozen=True, eq=False)
class Outline:
    """A tree, with the look-ups that would be too slow to repeat on the UI thread."""

    tree: Tree = field(default_factory=Tree)
    groups: Mapping[int, Group] = field(default_factory=dict)
    parents: Mapping[int, Group] = field(default_factory=dict)
    # Only if the groups are folders.
    folders: Folders = field(default_factory=Folders)

    @classmethod
    def of(cls, tree: Tree) -> "Outline":
        groups = {group.id: group for group in tree.walk()}
        parents = {child.id: group for group in groups.values() for child in group.children}
        return cls(tree, groups, parents)

    def path(self, group_id: int) -> list[Group]:
        """From the top level down to the group."""
        parent = self.parents.get(group_id)
        return [*(self.path(parent.id) if parent else ()), self.groups[group_id]]

    def names(self) -> list[tuple[str, int]]:
        """Each group's labels from the top level down, with its id."""
        return [(" › ".join(step.label for step in self.path(id_)), id_) for id_ in self.groups]


@dataclass(frozen=True)
class Search:
    query: str
    results: Results
    within: Group | None = None

    def topics(self, library: Library, ids: Sequence[int], groups: int | None = None) -> Tree:
        return library.cluster_results(self.query, ids, groups, self.results.widened)


@dataclass(frozen=True, eq=False)
class Scope:
    lens: Lens = Lens.TOPICS
    # None while it is being worked out.
    outline: Outline | None = None
    place: Place = Shelf.ALL
    search: Search | None = None
    lassoed: tuple[int, ...] = ()

    @property
    def group(self) -> Group | None:
        if self.outline and isinstance(self.place, int):
            return self.outline.groups.get(self.place)
        return None

    @property
    def library_group(self) -> Group | None:
        """The selected group, unless it is a concept or a topic of a search."""
        return self.group if self.lens is Lens.TOPICS else None

    @property
    def folder(self) -> str | None:
        """The path of the selected folder, if documents can be filed into it."""
        if self.outline and self.group and self.group.id in self.outline.folders.writable:
            return self.outline.folders.paths[self.group.id]
        return None

    @property
    def picked(self) -> bool:
        return self.place is Shelf.LASSOED

    @property
    def title(self) -> str:
        if self.group:
            return self.group.label
        if self.search and self.place is Shelf.ALL:
            return f"Results for {quoted(self.search.query)}"
        return self.shelf_name(self.place) if isinstance(self.place, Shelf) else ""

    def shelf_name(self, shelf: Shelf) -> str:
        if self.lens is Lens.RESULTS:
            names = {Shelf.ALL: "All results", Shelf.UNSORTED: "Other results"}
            return names.get(shelf, shelf.value)
        if self.lens is Lens.CONCEPTS and shelf is Shelf.UNSORTED:
            return "No concept"
        return shelf.value

    def documents(self) -> Sequence[int] | None:
        """None stands for the whole library."""
        if self.group and self.search:
            members = set(self.group.members())
            return [id_ for id_ in self.search.results.ids[:TOP_RESULTS] if id_ in members]
        if self.group and self.outline and self.lens is Lens.FOLDERS:
            return [*self.group.members(), *self.outline.folders.also.get(self.group.id, ())]
        if self.group:
            return list(most_typical_first(self.group))
        if self.place is Shelf.LASSOED:
            return self.lassoed
        if self.place is Shelf.UNSORTED and self.outline:
            return self.outline.tree.unsorted
        return self.search.results.ids if self.search else None

    def same_place(self, other: "Scope") -> bool:
        queries = [scope.search and scope.search.query for scope in (self, other)]
        return (self.lens, self.place, queries[0]) == (other.lens, other.place, queries[1])


def most_typical_first(group: Group) -> Iterator[int]:
    """The best of each subgroup in turn, the largest first."""
    parts = [iter(group.documents), *map(most_typical_first, group.children)]
    while parts:
        taken = [(part, next(part, None)) for part in parts]
        yield from (id_ for _, id_ in taken if id_ is not None)
        parts = [part for part, id_ in taken if id_ is not None]


def narrowed_to(tree: Tree, ids: Set[int]) -> Tree:
    """A top-level group stays even when it is left empty, since the colours depend on it."""

    def narrowed(group: Group) -> Group:
        children = tuple(child for child in map(narrowed, group.children) if child.size)
        documents = tuple(id_ for id_ in group.documents if id_ in ids)
        return replace(group, documents=documents, children=children)

    return Tree(tuple(map(narrowed, tree.groups)), tuple(i for i in tree.unsorted if i in ids))


def grafted(tree: Tree, target: Group, parts: Tree) -> Tree:
    """The tree with `parts` as the subgroups of `target`, under ids that are not yet taken."""
    offset = max(group.id for group in tree.walk()) + 1

    def renumbered(group: Group) -> Group:
        return replace(group, id=group.id + offset, children=tuple(map(renumbered, group.children)))

    def rebuilt(group: Group) -> Group:
        if group.id == target.id:
            children = tuple(map(renumbered, parts.groups))
            return replace(group, documents=parts.unsorted, children=children)
        return replace(group, children=tuple(map(rebuilt, group.children)))

    return replace(tree, groups=tuple(map(rebuilt, tree.groups)))
