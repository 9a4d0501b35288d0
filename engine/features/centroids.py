"""Sums and centroids of labelled rows, and k-means. A label of -1 is no cluster."""

from collections.abc import Sequence
from functools import cache
from warnings import catch_warnings

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import ThreadpoolController

from docgrove.engine.text.vectors import Vectors, unit_rows

# A cluster for each row.
Labels = NDArray[np.int64]
# Indexes of rows.
Rows = NDArray[np.int64]

# Up to so many clusters times rows, a dense product is quicker than making a sparse matrix.
_FEW_CELLS = 20_000


def membership(
    labels: np.ndarray, n_clusters: int | None = None, sample_weight: np.ndarray | None = None
) -> csr_array:
    """Clusters by rows, so that `membership(labels) @ matrix` sums each cluster's rows."""
    placed = labels >= 0
    weights = np.ones(len(labels)) if sample_weight is None else sample_weight
    # Wider indexes would spread to every matrix that it is multiplied by.
    starts = np.append(0, placed.cumsum()).astype(np.int32)
    cells = (weights[placed].astype(np.float32), labels[placed].astype(np.int32), starts)
    width = labels.max(initial=-1) + 1 if n_clusters is None else n_clusters
    return csr_array(cells, (len(labels), width)).T.tocsr()


def cluster_sums(
    matrix: np.ndarray | csr_array,
    labels: np.ndarray,
    n_clusters: int = 0,
    sample_weight: np.ndarray | None = None,
) -> Vectors:
    """The sum of each cluster's rows, as a dense row, for `n_clusters` clusters or more."""
    n_clusters = max(n_clusters, labels.max(initial=-1) + 1)
    dense = isinstance(matrix, np.ndarray)
    if dense and sample_weight is None and n_clusters * len(labels) <= _FEW_CELLS:
        return (np.arange(n_clusters)[:, None] == labels).astype(np.float32) @ matrix
    sums = membership(labels, n_clusters, sample_weight) @ matrix
    return sums if dense else sums.toarray()


def centroids(matrix: np.ndarray | csr_array, labels: np.ndarray, n_clusters: int = 0) -> Vectors:
    """At unit length, so that a product with unit rows is their cosine."""
    return unit_rows(cluster_sums(matrix, labels, n_clusters))


def group_centroids(points: Vectors, groups: Sequence[Rows]) -> Vectors:
    """The same for groups that are given by their rows, and may overlap."""
    sums = np.array([points[rows].sum(axis=0) for rows in groups], dtype=np.float32)
    return unit_rows(sums.reshape(len(groups), points.shape[1]))


def cohesion(vectors: Vectors, labels: Labels, sample_weight: np.ndarray) -> float:
    """The mean cosine of unit rows to the centroid of their cluster."""
    sums = cluster_sums(vectors, labels, sample_weight=sample_weight)
    return float(np.linalg.norm(sums, axis=1).sum() / sample_weight.sum())


def links_between(graph: np.ndarray | csr_array, labels: Labels) -> np.ndarray:
    """Clusters by clusters: the weight of a symmetric graph's links from one to the other."""
    if isinstance(graph, np.ndarray):
        return cluster_sums(cluster_sums(graph, labels).T, labels)
    return cluster_sums(graph @ membership(labels).T, labels)


def renumber(labels: np.ndarray) -> Labels:
    """From 0, with no gaps."""
    return np.unique(labels, return_inverse=True)[1]


def rows_by_label(labels: np.ndarray) -> list[Rows]:
    """The rows of each label that occurs, lowest label first."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(labels) else []


def commonest(voters: np.ndarray, labels: np.ndarray) -> Labels:
    """For each voter from 0 up, the label that most of its rows have. -1 is no label."""
    cast = labels >= 0
    pairs, votes = np.unique(np.column_stack([voters, labels])[cast], axis=0, return_counts=True)
    pairs = pairs[np.lexsort((-votes, pairs[:, 0]))]
    present, firsts = np.unique(pairs[:, 0], return_index=True)
    chosen = np.full(voters.max(initial=-1) + 1, -1)
    chosen[present] = pairs[firsts, 1]
    return chosen


def components(linked: NDArray[np.bool_]) -> Labels:
    """A label for each of a few rows, shared by all that a chain of links joins."""
    steps = linked | linked.T | np.eye(len(linked), dtype=bool)
    return renumber(np.linalg.matrix_power(steps, len(linked)).argmax(axis=1))


def kmeans(
    vectors: Vectors,
    n_clusters: int,
    random_state: int = 0,
    max_iter: int = 5,
    n_init: int = 1,
    init: str | np.ndarray = "random",
    sample_weight: np.ndarray | None = None,
) -> Labels:
    """Up to `n_clusters`, by scikit-learn. Between unit rows, its distance ranks as the cosine."""
    # Only fitting needs scikit-learn. Search and upkeep must not wait for its import.
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    if not vectors.any():
        return np.zeros(len(vectors), dtype=np.int64)
    count = min(n_clusters, len(vectors))
    model = KMeans(count, init=init, n_init=n_init, max_iter=max_iter, random_state=random_state)
    # Threads would add up in an order that varies, and equal rows rightly make fewer clusters.
    with _openmp().limit(limits=1), catch_warnings(action="ignore", category=ConvergenceWarning):
        return renumber(model.fit_predict(vectors, sample_weight=sample_weight))


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")
