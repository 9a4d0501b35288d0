"""Feature-weighting k-means (Jing, Ng and Huang 2007)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from docgrove.engine.cluster.centres import Table, best_columns, means, settle, sparse_start, sums
from docgrove.engine.cluster.estimator import Estimator, Matrix
from docgrove.engine.features.centroids import Labels

# D grows with a cluster's size, and so must gamma, or the largest cluster swallows the others.
_GAMMA_PER_MEMBER = 0.1


@dataclass
class Subspace(Estimator):
    """A cluster weighs each word by softmax(-D / gamma), D being its summed squared deviation."""

    gamma: float | None = None

    def _cluster(self, rows: csr_array) -> Labels:
        squares = rows.power(2)

        def costs(labels: Labels) -> Table:
            centres, weights = means(rows, labels, self.n_clusters), self.weights(rows, labels)
            pull = weights * centres
            return squares @ weights.T - 2 * (rows @ pull.T) + (pull * centres).sum(axis=1)

        return settle(sparse_start(rows, self.n_clusters, self.random_state), costs)

    def weights(self, rows: csr_array, labels: Labels) -> Table:
        """One row a cluster, adding up to 1."""
        totals = sums(rows, labels, self.n_clusters)
        squared = sums(rows.power(2), labels, self.n_clusters)
        deviations = squared - totals * means(rows, labels, self.n_clusters)
        gamma = self.gamma or _GAMMA_PER_MEMBER * len(labels) / self.n_clusters
        return softmax(-deviations.astype(np.float64) / gamma, axis=1)

    def keywords(self, rows: Matrix) -> list[NDArray[np.int64]]:
        # A word that a cluster lacks has the top weight there, so weight alone marks nothing.
        presence = means(rows, self.labels_, self.n_clusters)
        return best_columns(self.weights(rows, self.labels_) * presence)
