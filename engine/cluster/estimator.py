"""What the named methods share: scikit-learn's shape, and no dependence on the order of rows."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

from docgrove.engine.features.centroids import Labels, Rows, centroids

Matrix: TypeAlias = np.ndarray | csr_array
Table = NDArray[np.floating]


@dataclass
class Estimator(ABC):
    """The constructor stores settings, and `fit` gives each row a cluster in `labels_`.

    Equal rows land together, so there may be fewer than `n_clusters`. A label of -1 is no cluster.
    """

    n_clusters: int
    random_state: int = field(default=0, kw_only=True)

    def fit(self, rows: Matrix) -> Self:
        _, firsts, twins = np.unique(_digests(rows), return_index=True, return_inverse=True)
        if len(firsts) <= self.n_clusters or self.n_clusters == 1:
            self.labels_: Labels = np.minimum(twins, self.n_clusters - 1)
            return self
        order = np.argsort(twins, kind="stable")
        found = self._cluster(rows[order])
        self.labels_ = found[np.searchsorted(twins[order], twins)].astype(np.int64)
        return self

    def keywords(self, rows: Matrix) -> list[Rows]:
        """The columns that mark each cluster, best first, if the method has its own view of it."""
        return []

    @abstractmethod
    def _cluster(self, rows: Matrix) -> Labels:
        """Labels for rows of which more than `n_clusters`, itself above 1, are distinct."""


def lloyd(labels: Labels, costs: Callable[[Labels], Table], max_iter: int = 50) -> Labels:
    """Moves each row to its cheapest cluster, until none moves or a cluster would vanish."""
    for _ in range(max_iter):
        moved = costs(labels).argmin(axis=1)
        if np.array_equal(moved, labels) or not np.isin(labels[labels >= 0], moved).all():
            break
        labels = moved
    return labels


def cosine_costs(rows: Matrix, labels: Labels, n_clusters: int) -> Table:
    """For each row, the lower the nearer it is to each centroid."""
    return -(rows @ centroids(rows, labels, n_clusters).T)


def _digests(rows: Matrix) -> NDArray[np.uint64]:
    if issparse(rows):
        tidy = csr_array(rows).sorted_indices()
        spans = map(slice, tidy.indptr[:-1], tidy.indptr[1:])
        contents = (tidy.indices[span].tobytes() + tidy.data[span].tobytes() for span in spans)
    else:
        contents = (row.tobytes() for row in rows)
    digests = b"".join(blake2b(content, digest_size=8).digest() for content in contents)
    return np.frombuffer(digests, dtype="<u8")
