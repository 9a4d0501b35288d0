"""The named methods that read the document-term matrix, and have keywords of their own."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.cluster import KMeans, SpectralCoclustering
from sklearn.utils.extmath import randomized_svd

from docgrove.engine.cluster.estimator import Estimator, Matrix, Table, cosine_costs, lloyd
from docgrove.engine.features.centroids import Labels, Rows, cluster_sums
from docgrove.engine.text.vectors import unit_rows

# A word is shown when at least this share of a cluster has it.
_SHOWN = 0.1
# D grows with a cluster's size, and so must gamma, or the largest cluster swallows the others.
_GAMMA_PER_MEMBER = 0.1
_START_DIMENSIONS = 100
_KEYWORDS = 10


@dataclass
class Binary(Estimator):
    """K-means on the presence of words (Ordonez 2003).

    Rows are 0 or 1. A centroid is soft: for each word, the share of the cluster that has it.
    """

    distance: str = "cosine"

    def _cluster(self, rows: csr_array) -> Labels:
        unit = unit_rows(rows)

        def costs(labels: Labels) -> Table:
            if self.distance == "cosine":
                return cosine_costs(unit, labels, self.n_clusters)
            # The mean Hamming distance to the members, or the squared Euclidean one to the
            # centre, each less the row's own length.
            centres = _means(rows, labels, self.n_clusters)
            lengths = (centres if self.distance == "hamming" else centres**2).sum(axis=1)
            return lengths - 2 * (rows @ centres.T)

        return lloyd(_sparse_start(unit, self.n_clusters, self.random_state), costs)

    def keywords(self, rows: Matrix) -> list[Rows]:
        centres = _means(rows, self.labels_, self.n_clusters)
        return _best_columns((centres >= _SHOWN) * (centres - rows.mean(axis=0)))


@dataclass
class Subspace(Estimator):
    """Feature-weighting k-means (Jing, Ng and Huang 2007).

    A cluster weighs each word by softmax(-D / gamma), D being its summed squared deviation.
    """

    gamma: float | None = None

    def _cluster(self, rows: csr_array) -> Labels:
        squares = rows.power(2)

        def costs(labels: Labels) -> Table:
            centres, weights = _means(rows, labels, self.n_clusters), self.weights(rows, labels)
            pull = weights * centres
            return squares @ weights.T - 2 * (rows @ pull.T) + (pull * centres).sum(axis=1)

        return lloyd(_sparse_start(rows, self.n_clusters, self.random_state), costs)

    def weights(self, rows: csr_array, labels: Labels) -> Table:
        """One row a cluster, adding up to 1."""
        totals = cluster_sums(rows, labels, self.n_clusters)
        squared = cluster_sums(rows.power(2), labels, self.n_clusters)
        deviations = squared - totals * _means(rows, labels, self.n_clusters)
        gamma = self.gamma or _GAMMA_PER_MEMBER * len(labels) / self.n_clusters
        return softmax(-deviations.astype(np.float64) / gamma, axis=1)

    def keywords(self, rows: Matrix) -> list[Rows]:
        # A word that a cluster lacks has the top weight there, so weight alone marks nothing.
        presence = _means(rows, self.labels_, self.n_clusters)
        return _best_columns(self.weights(rows, self.labels_) * presence)


class Cocluster(Estimator):
    """Spectral co-clustering of documents and words (Dhillon 2001).

    scikit-learn's, on a matrix with no empty row or column. Word clusters are the keywords.
    """

    column_labels_: Labels | None = None

    def _cluster(self, rows: Matrix) -> Labels:
        if rows.shape[1] == 1:
            return np.zeros(rows.shape[0], dtype=np.int64)
        model = SpectralCoclustering(self.n_clusters, n_init=3, random_state=self.random_state)
        self.column_labels_ = model.fit(unit_rows(rows)).column_labels_
        return model.row_labels_

    def keywords(self, rows: Matrix) -> list[Rows]:
        if self.column_labels_ is None:
            return []
        own = self.column_labels_ == np.arange(self.n_clusters)[:, None]
        return _best_columns(own * cluster_sums(rows, self.labels_, self.n_clusters))


def _means(rows: Matrix, labels: Labels, n_clusters: int) -> Table:
    sizes = np.bincount(labels, minlength=n_clusters).astype(np.float32)
    return cluster_sums(rows, labels, n_clusters) / np.maximum(sizes, 1)[:, None]


def _sparse_start(rows: csr_array, n_clusters: int, random_state: int) -> Labels:
    """A first partition of word vectors. From a random one, they stick almost where they start."""
    dimensions = min(max(2 * n_clusters, 10), _START_DIMENSIONS, *rows.shape)
    left, values, _ = randomized_svd(rows, dimensions, random_state=random_state)
    model = KMeans(n_clusters, n_init=3, random_state=random_state)
    return model.fit_predict(unit_rows(left * values))


def _best_columns(scores: Table) -> list[Rows]:
    """For each cluster, the few columns that score highest, and above zero."""
    ranked = np.argsort(-scores, axis=1, kind="stable")[:, :_KEYWORDS]
    return [columns[row[columns] > 0] for row, columns in zip(scores, ranked, strict=True)]
