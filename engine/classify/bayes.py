"""How well each group's words explain a row."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.cluster.bayes import likelihoods

Table = NDArray[np.float32]

_SMOOTHING = 0.1
_TINY = 1e-6


def word_scores(weights: csr_array, homes: NDArray[np.int64], say: Table, width: int) -> Table:
    """Rows by groups. `say` is how much each row counts in the model of its home."""
    lengths = weights.sum(axis=1)
    # All models get the same mass, or smoothing would draw every row to the largest group.
    masses = np.bincount(homes, say * lengths, width) + _TINY
    held = np.zeros((len(homes), width), np.float32)
    held[np.arange(len(homes)), homes] = say * (masses.mean() / masses)[homes]
    return likelihoods(weights, lengths, held, homes, _SMOOTHING)
