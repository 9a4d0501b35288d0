"""Finds the series that rise and fall alike, by dynamic time warping.

After Hautamäki, Nykänen and Fränti 2008, "Time-series clustering by approximate prototypes": a
prototype starts as the medoid, is averaged along the warping paths, and improves by local search.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Series = NDArray[np.float64]

# How far one series may run ahead of another, as a share of their length.
_SLACK = 0.06
# The cost, between series of unit length, below which they need no prototype each.
_ALIKE = 0.12
_MOST_RHYTHMS = 8
_MOST_AVERAGED = 12
_ROUNDS = 3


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
