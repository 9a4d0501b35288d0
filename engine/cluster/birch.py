"""BIRCH (Zhang, Ramakrishnan and Livny 1996)."""

from dataclasses import dataclass

from sklearn import cluster

from docgrove.engine.cluster.estimator import Estimator, Matrix
from docgrove.engine.features.centroids import Labels

_NARROWINGS = 12


@dataclass
class Birch(Estimator):
    """scikit-learn's tree of summaries. K-means joins them, as its own linkage is quadratic."""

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
