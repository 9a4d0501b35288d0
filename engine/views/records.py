"""What the list, the map and the timeline are asked for, and what they show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

# The window imports this module as it starts, and must not wait for NumPy.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class ListView:
    """How the user has set up the list."""

    # "title", "from", "date" or "type". None keeps the order that the documents came in.
    sort: str | None = None
    descending: bool = False
    fold: bool = True
    formats: tuple[str, ...] = ()
    # ISO days, both included. Either one leaves out the documents that have no date.
    since: str | None = None
    until: str | None = None
    # A name from `Facets.correspondents`: what that person wrote or was sent.
    correspondent: str | None = None

    @property
    def is_filtered(self) -> bool:
        return bool(self.formats or self.since or self.until or self.correspondent)


@dataclass(frozen=True, slots=True)
class Listing:
    ids: Sequence[int] = ()
    # For a row that stands for a thread or for copies, the other documents behind it.
    folded: Mapping[int, tuple[int, ...]] = field(default_factory=dict)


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
