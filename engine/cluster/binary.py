"""K-means on the presence of words (Ordonez 2003)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from docgrove.engine.cluster.centres import (
    Table,
    best_columns,
    cosine_costs,
    means,
    settle,
    sparse_start,
)
from docgrove.engine.cluster.estimator import Estimator, Matrix
from docgrove.engine.features.centroids import Labels

# A word is shown when at least this share of a cluster has it.
_SHOWN = 0.1


@dataclass
class Binary(Estimator):
    """Rows are 0 or 1. A centre is soft: for each word, the share of the cluster that has it."""

    distance: str = "cosine"

    def _cluster(self, rows: csr_array) -> Labels:
        unit = normalize(rows)

        def costs(labels: Labels) -> Table:
            if self.distance == "cosine":
                return cosine_costs(unit, labels, self.n_clusters)
            # The mean Hamming distance to the members, or the squared Euclidean one to the
            # centre, each less the row's own length.
            centres = means(rows, labels, self.n_clusters)
            lengths = (centres if self.distance == "hamming" else centres**2).sum(axis=1)
            return lengths - 2 * (rows @ centres.T)

        return settle(sparse_start(unit, self.n_clusters, self.random_state), costs)

    def keywords(self, rows: Matrix) -> list[NDArray[np.int64]]:
        centres = means(rows, self.labels_, self.n_clusters)
        return best_columns((centres >= _SHOWN) * (centres - rows.mean(axis=0)))
