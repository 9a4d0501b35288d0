"""Which colour each top-level group has, so that it is the same in every view."""

from collections.abc import Iterable

from docgrove.engine.records import Group


def hues_of(groups: Iterable[Group]) -> dict[int, int]:
    """Numbers them from 0, by id. Their order follows their sizes, so any move could change it."""
    return {id_: hue for hue, id_ in enumerate(sorted(group.id for group in groups))}
