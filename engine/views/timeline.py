"""Each topic's activity by date."""

from datetime import date

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.records import Group, Tree
from docgrove.engine.store import listing as queries
from docgrove.engine.store.store import Store
from docgrove.engine.views.hues import hues_of
from docgrove.engine.views.records import Activity, Timeline
from docgrove.engine.views.warping import rhythms

Numbers = NDArray[np.int64]

# Each period as a NumPy unit, a number of them, and the offset from 1970 of one that starts it.
_PERIODS = {
    "day": ("D", 1, 0),
    "week": ("D", 7, 4),
    "month": ("M", 1, 0),
    "quarter": ("M", 3, 0),
    "year": ("Y", 1, 0),
    "decade": ("Y", 10, 0),
}
_FEWEST_PERIODS, _MOST_PERIODS = 24, 120
_MOST_STRAYS = 0.05
_GENERATION_DAYS = 30 * 365
_EARLIEST = np.datetime64("1000-01-01")


def timeline(store: Store, tree: Tree) -> Timeline:
    members = tree.members()
    dated = queries.days(store.db, np.sort(members).tolist())
    ids, days = dated[_believable(dated[:, 1])].T
    undated, strays = len(members) - len(dated), len(dated) - len(ids)
    if not len(ids):
        return Timeline(undated=undated, strays=strays)
    period, edges = _periods(days)
    length = len(edges) - 1
    # By id. A document that is not shown falls in one more period, which is then cut off.
    periods = np.full(max(members) + 1, length)
    periods[ids] = np.searchsorted(edges, days, side="right") - 1
    counts: dict[int, Numbers] = {}

    def count(group: Group) -> Numbers:
        own = np.bincount(periods[list(group.documents)], minlength=length + 1)[:length]
        counts[group.id] = sum(map(count, group.children), own)
        return counts[group.id]

    active = [position for position, group in enumerate(tree.groups) if count(group).any()]
    return Timeline(
        period,
        tuple(np.datetime_as_string(edges.astype("datetime64[D]")).tolist()),
        tuple(np.bincount(periods[ids], minlength=length).tolist()),
        _rows(tree, active, counts) if active else (),
        undated,
        strays,
    )


def _believable(days: Numbers) -> NDArray[np.bool_]:
    """Leaves out a few dates that would squeeze the rest into a sliver, as unset clocks give."""
    latest = np.datetime64(date.today()) + np.timedelta64(_GENERATION_DAYS, "D")
    possible = (days >= _EARLIEST.astype(np.int64)) & (days <= latest.astype(np.int64))
    if not possible.any():
        return possible
    first = np.quantile(days[possible], _MOST_STRAYS, method="higher")
    last = np.quantile(days[possible], 1 - _MOST_STRAYS, method="lower")
    # The fewer the dates, the less they say about which ones are odd.
    margin = max(2 * abs(last - first), 365, _GENERATION_DAYS / len(days))
    return possible & (days >= first - margin) & (days <= last + margin)


def _periods(days: Numbers) -> tuple[str, Numbers]:
    """The shortest period that gives a readable number of bars, and the days that part them."""
    most = np.clip(len(days), _FEWEST_PERIODS, _MOST_PERIODS)
    ends = np.array([days.min(), days.max()], "datetime64[D]")
    edges = {period: _edges(ends, *steps) for period, steps in _PERIODS.items()}
    period = next((period for period in edges if len(edges[period]) - 1 <= most), "decade")
    return period, edges[period]


def _edges(ends: NDArray[np.datetime64], unit: str, step: int, offset: int) -> Numbers:
    first, last = (ends.astype(f"datetime64[{unit}]").astype(np.int64) - offset) // step
    starts = np.arange(first, last + 2) * step + offset
    return starts.astype(f"datetime64[{unit}]").astype("datetime64[D]").astype(np.int64)


def _rows(tree: Tree, positions: list[int], counts: dict[int, Numbers]) -> tuple[Activity, ...]:
    series = np.array([counts[tree.groups[position].id] for position in positions], float)
    rows, hues = [], hues_of(tree.groups)
    for rhythm, alike in enumerate(rhythms(series)):
        for position in (positions[row] for row in alike):
            group = tree.groups[position]
            below = {each.id: tuple(counts[each.id].tolist()) for each in group.walk()}
            own = below.pop(group.id)
            rows.append(Activity(group.id, group.label, hues[group.id], rhythm, own, below))
    return tuple(rows)
