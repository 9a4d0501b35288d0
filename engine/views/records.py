"""What the list, the map and the timeline show."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from docgrove.engine.records import Group

# The window imports this module as it starts, and must not wait for NumPy.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Listing:
    ids: Sequence[int] = ()
    # For a row that stands for a thread or for copies, the other documents behind it.
    folded: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    # How many come "from" a sender, from a "site" and from a "folder".
    origins: Mapping[str, int] = field(default_factory=dict, compare=False)
    # Those folders, each with a short name that no other of them has.
    folders: Mapping[str, str] = field(default_factory=dict, compare=False)


@dataclass(frozen=True, slots=True)
class Facets:
    """What the quick filters offer, each with its number of documents."""

    formats: Sequence[tuple[str, int]] = ()
    years: Sequence[tuple[int, int]] = ()
    correspondents: Sequence[tuple[str, int]] = ()


@dataclass(frozen=True, slots=True, eq=False)
class MapPoints:
    """Where each document lies. `places` holds an x and a y, from 0 to 1, for each of `ids`."""

    ids: "NDArray[np.int64]"
    places: "NDArray[np.float32]"


@dataclass(frozen=True, slots=True)
class Activity:
    """The documents of one top-level group, counted by period."""

    group: int
    label: str
    hue: int
    # Groups that rise and fall alike share this number.
    rhythm: int
    counts: tuple[int, ...]
    # The counts of each group below it, by id.
    below: Mapping[int, tuple[int, ...]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Timeline:
    # "day", "week", "month", "quarter", "year" or "decade".
    period: str = "month"
    # The ISO day on which each period starts, and then the day after the last one.
    edges: tuple[str, ...] = ()
    totals: tuple[int, ...] = ()
    rows: tuple[Activity, ...] = ()
    undated: int = 0
    # Documents dated so far from all the others that they are left off.
    strays: int = 0


def hues_of(groups: Iterable[Group]) -> dict[int, int]:
    """The colour of each top-level group in every view: its own, or else one by its id."""
    ordered = enumerate(sorted(groups, key=lambda group: group.id))
    return {group.id: place if group.hue is None else group.hue for place, group in ordered}
