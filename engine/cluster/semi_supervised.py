"""The published methods that sort from examples: `em` and `seeded-kmeans`."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax, xlogy

from docgrove.engine.cluster.estimator import Matrix, Table, cosine_costs, lloyd
from docgrove.engine.features.centroids import Labels, cluster_sums

_FIRST_WORDS = 100
_LATER_WORDS = 1000
_ROUNDS = 30


@dataclass
class FilteredEM:
    """Naive Bayes on the words of most information gain (Rigutini and Maggini 2005).

    It is trained again on its own labels until they hold.
    """

    n_clusters: int

    def fit(self, counts: csr_array, given: Labels) -> Self:
        """`given` is the cluster of each example, and -1 for the other rows."""
        presence = counts.sign()
        labels, words = given, _FIRST_WORDS
        for _ in range(_ROUNDS):
            gain = information_gain(presence, labels, self.n_clusters)
            # A few examples leave most gains tied. The commoner word then reaches more documents.
            telling = counts[:, np.lexsort((-presence.sum(axis=0), -gain.round(9)))[:words]]
            seen = cluster_sums(telling, labels, self.n_clusters) + 1
            scores = telling @ np.log(seen / seen.sum(axis=1, keepdims=True)).T
            guesses = np.where(telling.sum(axis=1) > 0, scores.argmax(axis=1), -1)
            before, labels = labels, np.where(given >= 0, given, guesses)
            if np.array_equal(labels, before):
                break
            words = _LATER_WORDS
        self.labels_ = labels
        # Per word, or a long document would always seem certain.
        self.memberships_: Table = softmax(
            scores / np.maximum(telling.sum(axis=1), 1)[:, None], axis=1
        )
        return self


def information_gain(presence: csr_array, labels: Labels, n_clusters: int) -> Table:
    """For each word, the nats that its presence tells of a labelled row's cluster."""
    sizes = np.bincount(labels[labels >= 0], minlength=n_clusters)[:, None]
    having = cluster_sums(presence, labels, n_clusters).astype(np.float64)
    return (_disorder(sizes) - _disorder(having) - _disorder(sizes - having)) / sizes.sum()


def _disorder(counts: np.ndarray) -> Table:
    """Each column's entropy, times its total."""
    totals = counts.sum(axis=0)
    return xlogy(totals, totals) - xlogy(counts, counts).sum(axis=0)


@dataclass
class SeededKMeans:
    """Spherical k-means in which the examples stay put (Basu, Banerjee and Mooney 2002)."""

    n_clusters: int

    def fit(self, rows: Matrix, given: Labels) -> Self:
        """`given` is the cluster of each example, and -1 for the other rows."""
        examples = np.flatnonzero(given >= 0)

        def costs(labels: Labels) -> Table:
            table = cosine_costs(rows, labels, self.n_clusters)
            table[examples, given[examples]] = -np.inf
            return table

        self.labels_ = lloyd(given, costs)
        self.memberships_: Table = softmax(
            -cosine_costs(rows, self.labels_, self.n_clusters), axis=1
        )
        return self
