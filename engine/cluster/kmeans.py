"""The named methods on dense vectors that are scikit-learn's."""

from dataclasses import dataclass

from sklearn import cluster

from docgrove.engine.cluster.estimator import Estimator, Matrix, cosine_costs, lloyd
from docgrove.engine.features.centroids import Labels

_NARROWINGS = 12


@dataclass
class KMeans(Estimator):
    """For the cosine it goes on with unit centroids (Dhillon and Modha 2001)."""

    distance: str = "cosine"

    def _cluster(self, rows: Matrix) -> Labels:
        model = cluster.KMeans(self.n_clusters, n_init=5, random_state=self.random_state)
        labels = model.fit_predict(rows)
        if self.distance == "euclidean":
            return labels
        return lloyd(labels, lambda now: cosine_costs(rows, now, self.n_clusters))


class Bisecting(Estimator):
    """Bisecting k-means (Steinbach, Karypis and Kumar 2000).

    Halves the cluster with the largest squared error until there are enough.
    """

    def _cluster(self, rows: Matrix) -> Labels:
        model = cluster.BisectingKMeans(
            self.n_clusters, init="k-means++", n_init=3, random_state=self.random_state
        )
        return model.fit_predict(rows)


@dataclass
class Birch(Estimator):
    """BIRCH (Zhang, Ramakrishnan and Livny 1996).

    K-means joins the summaries, as BIRCH's own linkage is quadratic.
    """

    threshold: float = 0.6

    def _cluster(self, rows: Matrix) -> Labels:
        # A radius that leaves fewer summaries than clusters is narrowed until it does not.
        for narrowing in range(_NARROWINGS):
            radius = self.threshold * 0.7**narrowing
            tree = cluster.Birch(threshold=radius, n_clusters=None, compute_labels=False)
            summaries = tree.fit(rows).subcluster_centers_.astype(rows.dtype)
            if len(summaries) >= self.n_clusters:
                break
        wanted = min(self.n_clusters, len(summaries))
        model = cluster.KMeans(wanted, n_init=5, random_state=self.random_state)
        return model.fit(summaries).predict(rows)
