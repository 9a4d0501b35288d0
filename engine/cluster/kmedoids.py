"""K-medoids, by swaps tried in random order (CLARANS: Ng and Han 2002)."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import squareform

from docgrove.engine.cluster.centres import Table
from docgrove.engine.cluster.distances import Distance
from docgrove.engine.cluster.estimator import Estimator, Matrix
from docgrove.engine.features.centroids import Labels

_SAMPLE = 1500
_PASSES = 20


@dataclass
class KMedoids(Estimator):
    """Each centre is a member. A large collection's medoids are sought in a sample of it."""

    distance: Distance = field(default_factory=Distance)

    def _cluster(self, rows: Matrix) -> Labels:
        shuffled = np.random.default_rng(self.random_state).permutation(len(rows))
        sample = rows[shuffled[: max(_SAMPLE, self.n_clusters)]]
        chosen = medoids(squareform(self.distance.within(sample)), self.n_clusters)
        return self.distance.between(rows, sample[chosen]).argmin(axis=1)


def medoids(distances: Table, n_clusters: int) -> NDArray[np.int64]:
    """At least two rows, such that no single swap lowers the total distance to the nearest."""
    chosen = np.arange(n_clusters)
    for _ in range(_PASSES):
        before = chosen.copy()
        owner, nearest, second = _two_nearest(distances[chosen])
        for candidate, reach in enumerate(distances):
            # All rows may go to the candidate; those of the medoid that leaves must go somewhere.
            kept = np.minimum(reach, nearest)
            losses = np.bincount(owner, np.minimum(reach, second) - kept, minlength=n_clusters)
            if losses.min() < (nearest - kept).sum() - 1e-9:
                chosen[losses.argmin()] = candidate
                owner, nearest, second = _two_nearest(distances[chosen])
        if np.array_equal(chosen, before):
            break
    return chosen


def _two_nearest(to_medoids: Table) -> tuple[Labels, Table, Table]:
    nearest, second = np.partition(to_medoids, 1, axis=0)[:2]
    return to_medoids.argmin(axis=0), nearest, second
