"""Bisecting k-means (Steinbach, Karypis and Kumar 2000)."""

from sklearn.cluster import BisectingKMeans

from docgrove.engine.cluster.estimator import Estimator, Matrix
from docgrove.engine.features.centroids import Labels


class Bisecting(Estimator):
    """Halves the cluster with the largest squared error until there are enough."""

    def _cluster(self, rows: Matrix) -> Labels:
        model = BisectingKMeans(
            self.n_clusters, init="k-means++", n_init=3, random_state=self.random_state
        )
        return model.fit_predict(rows)
