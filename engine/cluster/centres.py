"""The steps that the k-means family has in common."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from docgrove.engine.cluster.estimator import Matrix
from docgrove.engine.features.centroids import Labels

Table = NDArray[np.floating]

_ROUNDS = 50
_START_DIMENSIONS = 100
_KEYWORDS = 10


def sums(rows: Matrix, labels: Labels, n_clusters: int) -> Table:
    """The sum of each cluster's rows. Rows labelled -1 count nowhere."""
    placed = np.flatnonzero(labels >= 0)
    ones = np.ones(len(placed), dtype=np.float32)
    total = csr_array((ones, (labels[placed], placed)), shape=(n_clusters, len(labels))) @ rows
    return total.toarray() if issparse(total) else total


def means(rows: Matrix, labels: Labels, n_clusters: int) -> Table:
    sizes = np.bincount(labels, minlength=n_clusters).astype(np.float32)
    return sums(rows, labels, n_clusters) / np.maximum(sizes, 1)[:, None]


def cosine_costs(rows: Matrix, labels: Labels, n_clusters: int) -> Table:
    """For each row, the lower the nearer it is to each cluster's direction."""
    return -(rows @ normalize(sums(rows, labels, n_clusters)).T)


def settle(labels: Labels, costs: Callable[[Labels], Table]) -> Labels:
    """Moves each row to its cheapest cluster, until none moves or a cluster would vanish."""
    for _ in range(_ROUNDS):
        moved = costs(labels).argmin(axis=1)
        if np.array_equal(moved, labels) or not np.isin(labels[labels >= 0], moved).all():
            break
        labels = moved
    return labels


def sparse_start(rows: csr_array, n_clusters: int, random_state: int) -> Labels:
    """A first partition of word vectors. From a random one, they stick almost where they start."""
    dimensions = min(max(2 * n_clusters, 10), _START_DIMENSIONS, *rows.shape)
    left, strengths, _ = randomized_svd(rows, dimensions, random_state=random_state)
    model = KMeans(n_clusters, n_init=3, random_state=random_state)
    return model.fit_predict(normalize(left * strengths))


def best_columns(scores: Table) -> list[NDArray[np.int64]]:
    """For each cluster, the few columns that score highest, and above zero."""
    ranked = np.argsort(-scores, axis=1, kind="stable")[:, :_KEYWORDS]
    return [columns[row[columns] > 0] for row, columns in zip(scores, ranked, strict=True)]
