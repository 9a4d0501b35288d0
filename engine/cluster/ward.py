"""Ward's linkage (Ward 1963) of many rows, by way of small k-means clusters."""

import numpy as np

from docgrove.engine.features.centroids import Labels, cluster_sums, kmeans, renumber


class Dendrogram:
    """Its leaves are up to `n_leaves` k-means clusters, and `leaves` gives that of each row."""

    def __init__(
        self, vectors: np.ndarray, sample_weight: np.ndarray, n_leaves: int, random_state: int = 0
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
