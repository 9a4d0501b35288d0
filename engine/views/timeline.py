"""Each topic's activity by date, with topics that rise and fall alike side by side.

They are found by dynamic time warping, after Hautamäki, Nykänen and Fränti 2008, "Time-series
clustering by approximate prototypes": a prototype starts as the medoid, is averaged along the
warping paths, and improves by local search.
"""

from collections.abc import Iterator
from datetime import date

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.records import Group, Tree
from docgrove.engine.store import listing as queries
from docgrove.engine.store.store import Store
from docgrove.engine.views.records import Activity, Timeline, hues_of

Numbers = NDArray[np.int64]
Series = NDArray[np.float64]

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
# How far one series may run ahead of another, as a share of their length.
_SLACK = 0.06
# The cost, between series of unit length, below which they need no prototype each.
_ALIKE = 0.12
_MOST_RHYTHMS = 8
_MOST_AVERAGED = 12
_ROUNDS = 3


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


def rhythms(counts: Series) -> list[list[int]]:
    """The rows of `counts` in sets of like shape, whatever their size. Early sets come first."""
    padded = np.pad(counts, ((0, 0), (1, 1)), mode="edge")
    series = padded[:, :-2] + 2 * counts + padded[:, 2:]
    series /= np.linalg.norm(series, axis=1, keepdims=True)
    costs = _costs_to_seeds(series)
    for _ in range(_ROUNDS):
        nearest = costs.argmin(axis=0)
        prototypes = [prototype(series[nearest == k][:_MOST_AVERAGED]) for k in np.unique(nearest)]
        costs = np.array([warping_costs(series, shape) for shape in prototypes])
    nearest = costs.argmin(axis=0)
    middles = series @ np.arange(series.shape[1]) / series.sum(axis=1)
    sets = [np.flatnonzero(nearest == k) for k in np.unique(nearest)]
    sets.sort(key=lambda rows: middles[rows].mean())
    return [rows[np.argsort(middles[rows], kind="stable")].tolist() for rows in sets]


def warping_costs(series: Series, other: Series) -> Series:
    """For each row, the least sum of squared differences over its alignments with `other`."""
    *_, last = _table_rows(series, other)
    return last[:, -1]


def prototype(series: Series) -> Series:
    costs = [warping_costs(series, member).sum() for member in series]
    best, least = series[np.argmin(costs)], min(costs)
    for _ in range(_ROUNDS):
        averaged = _averaged_along_paths(series, best)
        cost = warping_costs(series, averaged).sum()
        if cost >= least:
            break
        best, least = averaged, cost
    return best


def _costs_to_seeds(series: Series) -> Series:
    """Each seed is the series that is least like the seeds before it."""
    costs = warping_costs(series, series[0])[None]
    most = min(np.sqrt(len(series)), _MOST_RHYTHMS)
    while len(costs) < most and costs.min(axis=0).max() > _ALIKE:
        costs = np.vstack([costs, warping_costs(series, series[costs.min(axis=0).argmax()])])
    return costs


def _table_rows(series: Series, other: Series) -> Iterator[Series]:
    """The rows of the tables of least costs, one table a series, with a border at index 0."""
    length = len(other)
    slack = max(1, round(length * _SLACK))
    row = np.full((len(series), length + 1), np.inf)
    row[:, 0] = 0
    yield row
    for step, value in enumerate(other):
        low, high = max(0, step - slack), min(length, step + slack + 1)
        cost = (series[:, low:high] - value) ** 2
        entering = cost + np.minimum(row[:, low:high], row[:, low + 1 : high + 1])
        # Steps along a row add up, so the best place to enter it is a running minimum.
        along = cost.cumsum(axis=1)
        row = np.full_like(row, np.inf)
        row[:, low + 1 : high + 1] = along + np.minimum.accumulate(entering - along, axis=1)
        yield row


def _averaged_along_paths(series: Series, shape: Series) -> Series:
    sums, counts = np.zeros_like(shape), np.zeros_like(shape)
    tables = np.stack(list(_table_rows(series, shape)), axis=1)
    for member, table in zip(series, tables, strict=True):
        i = j = len(shape)
        while i:
            sums[i - 1] += member[j - 1]
            counts[i - 1] += 1
            i, j = min((i - 1, j - 1), (i - 1, j), (i, j - 1), key=table.__getitem__)
    return sums / counts
