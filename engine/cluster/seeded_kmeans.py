"""K-means started from examples (Basu, Banerjee and Mooney 2002)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from docgrove.engine.cluster.centres import Table, cosine_costs, settle
from docgrove.engine.cluster.estimator import Labels, Matrix


@dataclass
class SeededKMeans:
    """Spherical k-means on unit rows, in which the examples stay where they were put."""

    n_clusters: int

    def fit(self, rows: Matrix, given: Labels) -> Self:
        """`given` is the cluster of each example, and -1 for the other rows."""
        examples = np.flatnonzero(given >= 0)

        def costs(labels: Labels) -> Table:
            table = cosine_costs(rows, labels, self.n_clusters)
            table[examples, given[examples]] = -np.inf
            return table

        self.labels_ = settle(given, costs)
        self.memberships_: Table = softmax(
            -cosine_costs(rows, self.labels_, self.n_clusters), axis=1
        )
        return self
