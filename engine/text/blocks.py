"""Walks a corpus a block at a time, so that working memory does not grow with it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

# In tokens.
BLOCK = 250_000


def blocks(offsets: NDArray[np.int64]) -> Iterator[tuple[slice, slice, NDArray[np.int64]]]:
    """Runs of whole documents: their rows, their tokens, and their offsets within those tokens."""
    starts = np.searchsorted(offsets, np.arange(0, offsets[-1], BLOCK))
    for first, last in pairwise(sorted({0, *starts.tolist(), len(offsets) - 1})):
        own = offsets[first : last + 1]
        yield slice(first, last), slice(own[0], own[-1]), own - own[0]
