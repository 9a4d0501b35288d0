"""Reads and reshapes trees for show. None of it changes the library."""

from collections.abc import Iterator, Set
from dataclasses import replace

from docgrove.engine.records import Group, Tree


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
