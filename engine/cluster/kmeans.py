"""K-means on normalised vectors."""

from dataclasses import dataclass

from sklearn import cluster

from docgrove.engine.cluster.centres import cosine_costs, settle
from docgrove.engine.cluster.estimator import Estimator, Matrix
from docgrove.engine.features.centroids import Labels


@dataclass
class KMeans(Estimator):
    """scikit-learn's. For the cosine it goes on with unit centres (Dhillon and Modha 2001)."""

    distance: str = "cosine"

    def _cluster(self, rows: Matrix) -> Labels:
        model = cluster.KMeans(self.n_clusters, n_init=5, random_state=self.random_state)
        labels = model.fit_predict(rows)
        if self.distance == "euclidean":
            return labels
        return settle(labels, lambda now: cosine_costs(rows, now, self.n_clusters))
