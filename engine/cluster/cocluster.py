"""Spectral co-clustering of documents and words (Dhillon 2001)."""

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import SpectralCoclustering
from sklearn.preprocessing import normalize

from docgrove.engine.cluster.centres import best_columns, sums
from docgrove.engine.cluster.estimator import Estimator, Matrix
from docgrove.engine.features.centroids import Labels


class Cocluster(Estimator):
    """scikit-learn's, on a matrix with no empty row or column. Word clusters are the keywords."""

    column_labels_: Labels | None = None

    def _cluster(self, rows: Matrix) -> Labels:
        if rows.shape[1] == 1:
            return np.zeros(rows.shape[0], dtype=np.int64)
        model = SpectralCoclustering(self.n_clusters, n_init=3, random_state=self.random_state)
        self.column_labels_ = model.fit(normalize(rows)).column_labels_
        return model.row_labels_

    def keywords(self, rows: Matrix) -> list[NDArray[np.int64]]:
        if self.column_labels_ is None:
            return []
        own = self.column_labels_ == np.arange(self.n_clusters)[:, None]
        return best_columns(own * sums(rows, self.labels_, self.n_clusters))
