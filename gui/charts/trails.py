"""The way down a tree to one of its groups."""

from collections.abc import Iterable

from docgrove.engine.records import Group


def trail_to(groups: Iterable[Group], wanted: int | None) -> list[Group]:
    """From one of `groups` down to the wanted one. Empty if there is no such group."""
    for group in () if wanted is None else groups:
        if group.id == wanted:
            return [group]
        if group.children and (rest := trail_to(group.children, wanted)):
            return [group, *rest]
    return []
