"""Naive Bayes in which no row vouches for itself."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Table = NDArray[np.float32]

_SMOOTHING = np.float32(0.1)
_TINY = 1e-6


def word_scores(weights: csr_array, homes: NDArray[np.int64], say: Table, width: int) -> Table:
    """Rows by groups: the log likelihood per word, under a model made from the other rows.

    A row that stayed in its own group's model would never leave it. `say` is how much each row
    counts in the model of its home.
    """
    rows, lengths = np.arange(len(homes)), weights.sum(axis=1)
    # All models get the same mass, or smoothing would draw every row to the largest group.
    masses = np.bincount(homes, say * lengths, width) + _TINY
    say = (say * (masses.mean() / masses)[homes]).astype(np.float32)
    members = np.zeros((len(homes), width), dtype=np.float32)
    members[rows, homes] = say
    uses = weights.T @ members + _SMOOTHING
    totals = uses.sum(axis=0) + _SMOOTHING
    scores = weights @ np.log(uses / totals)
    owners = np.repeat(rows, np.diff(weights.indptr))
    others = np.maximum(
        uses[weights.indices, homes[owners]] - say[owners] * weights.data, _SMOOTHING
    )
    rest = np.maximum(totals[homes] - say * lengths, _SMOOTHING)
    own = np.bincount(owners, weights.data * np.log(others), len(homes))
    scores[rows, homes] = own - lengths * np.log(rest)
    return scores / np.maximum(lengths, _TINY)[:, None]
