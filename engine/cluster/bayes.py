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
        local, data = np.repeat(np.arange(len(starts) - 1), np.diff(starts)), words.data[cells]
        others = counts[words.indices[cells], labels[some][local]] - own_weight[some][local] * data
        own[some] = np.bincount(local, data * np.log(others.clip(_TINY)), len(starts) - 1)
    scores = words @ np.log(counts / totals)
    scores[rows, labels] = own - lengths * np.log(
        (totals[labels] - own_weight * lengths).clip(_TINY)
    )
    return scores / lengths.clip(_TINY)[:, None]
