"""Naive Bayes in which no row vouches for itself, or it would never leave its cluster."""

import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.features.centroids import Labels
from docgrove.engine.text.corpus import blocks
from docgrove.engine.text.vectors import Vectors

_TINY = 1e-6


def likelihoods(
    words: csr_array, lengths: np.ndarray, held: Vectors, labels: Labels, alpha: np.ndarray | float
) -> Vectors:
    """Rows by clusters: the mean log chance of a word, under a model made from the other rows.

    `lengths` are the rows' sums. `held`, rows by clusters, is how much each counts in its own
    cluster, and zero elsewhere. `alpha` is added to each word's count.
    """
    rows = np.arange(len(labels))
    own_weight, counts = held[rows, labels], words.T @ held + alpha
    totals, own = counts.sum(axis=0), np.zeros(len(rows))
    for some, cells, starts in blocks(words.indptr):
        sizes, data = np.diff(starts), words.data[cells]
        others = counts.take(words.indices[cells] * counts.shape[1] + labels[some].repeat(sizes))
        others -= own_weight[some].repeat(sizes) * data
        # Sums of a row's cells. `reduceat` would give an empty row the cell after it.
        filled = np.flatnonzero(sizes)
        logs = data * np.log(np.maximum(others, _TINY))
        own[some][filled] = np.add.reduceat(logs, starts[filled], dtype=np.float64)
    scores = words @ np.log(counts / totals)
    scores[rows, labels] = own - lengths * np.log(
        (totals[labels] - own_weight * lengths).clip(_TINY)
    )
    return scores / lengths.clip(_TINY)[:, None]
