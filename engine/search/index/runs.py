"""Arithmetic on arrays that hold one run of items after another."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]


def starts_of(sizes: Ints) -> Ints:
    """Where each run starts, when they are laid end to end."""
    return np.cumsum(sizes) - sizes


def spread(starts: Ints, sizes: Ints, step: int = 1) -> Ints:
    """The offset of every item, for runs that start at `starts` and have items `step` apart."""
    offsets = np.repeat(starts - step * starts_of(sizes), sizes)
    offsets += np.arange(0, step * len(offsets), step)
    return offsets


def gaps(values: Ints, sizes: Ints) -> Ints:
    """Each value less the one before it in its run. No run may be empty."""
    differences = np.empty_like(values)
    np.subtract(values[1:], values[:-1], out=differences[1:])
    firsts = starts_of(sizes)
    differences[firsts] = values[firsts]
    return differences


def totals(values: Ints, sizes: Ints) -> Ints:
    """The running sum within each run, which undoes `gaps`."""
    sums = np.cumsum(values)
    firsts = starts_of(sizes)
    sums -= np.repeat(sums[firsts] - values[firsts], sizes)
    return sums
