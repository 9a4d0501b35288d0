"""Agglomerative clustering by single, complete or average linkage."""

from dataclasses import dataclass, field

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn.cluster import KMeans

from docgrove.engine.cluster.distances import Distance
from docgrove.engine.cluster.estimator import Estimator, Matrix
from docgrove.engine.features.centroids import Labels

_MOST_LEAVES = 1000


@dataclass
class Linkage(Estimator):
    """Linkage is quadratic, so a large collection is first summed up in small clusters."""

    link: str = "average"
    distance: Distance = field(default_factory=Distance)

    def _cluster(self, rows: Matrix) -> Labels:
        leaves, leaf_of = rows, np.arange(len(rows))
        most = max(_MOST_LEAVES, self.n_clusters + 1)
        if len(rows) > most:
            model = KMeans(
                most, init="random", n_init=1, max_iter=5, random_state=self.random_state
            )
            leaf_of = model.fit_predict(rows)
            leaves = model.cluster_centers_
        merges = linkage(self.distance.within(leaves), self.link)
        return cut_tree(merges, n_clusters=self.n_clusters)[leaf_of, 0]
