"""Ward's linkage (Ward 1963) of many rows, by way of small k-means clusters."""

import numpy as np

from docgrove.engine.features.centroids import Labels, Rows, cluster_sums, kmeans, renumber
from docgrove.engine.features.samples import Samples, centred
from docgrove.engine.text.vectors import Vectors


class Dendrogram:
    """Its leaves are up to `n_leaves` k-means clusters, and `leaves` gives that of each row."""

    def __init__(
        self, vectors: Vectors, sample_weight: np.ndarray, n_leaves: int, random_state: int = 0
    ) -> None:
        from scipy.cluster.hierarchy import ward

        self.leaves = kmeans(vectors, n_leaves, random_state, max_iter=3)
        weights = np.bincount(self.leaves, sample_weight)
        means = cluster_sums(vectors, self.leaves, sample_weight=sample_weight) / weights[:, None]
        self.n_leaves = len(means)
        self._merges = ward(means)[:, :2].astype(int) if len(means) > 1 else np.zeros((0, 2), int)

    def cut_leaves(self, n_clusters: int) -> Labels:
        """The cluster of each leaf. SciPy's `cut_tree` would take longer than all the rest."""
        nodes = np.arange(2 * self.n_leaves)
        for step in reversed(range(self.n_leaves - n_clusters)):
            nodes[self._merges[step]] = nodes[self.n_leaves + step]
        return renumber(nodes[: self.n_leaves])

    def cut(self, n_clusters: int) -> Labels:
        """The cluster of each row."""
        return self.cut_leaves(n_clusters)[self.leaves]


def divide(samples: Samples, rows: Rows, n_clusters: int, random_state: int = 0) -> Labels:
    """A quick division of some rows, in the components that they already have."""
    vectors = centred(samples.vectors[rows] + samples.points[rows])
    return Dendrogram(vectors, samples.sample_weight[rows], 5 * n_clusters, random_state).cut(
        n_clusters
    )
