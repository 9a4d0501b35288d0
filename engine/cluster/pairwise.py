"""The named methods that need nothing but distances between vectors, and so take any."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.cluster import KMeans

from docgrove.engine.cluster.estimator import Estimator, Matrix, Table
from docgrove.engine.features.centroids import Labels

_SAMPLE = 1500
_PASSES = 20
_MOST_LEAVES = 1000


@dataclass(frozen=True, slots=True)
class Distance:
    """Hamming counts the axes on which two vectors lie on different sides of zero."""

    name: str = "cosine"
    p: float = 2

    def within(self, rows: Table) -> Table:
        """Between all pairs of rows, in SciPy's condensed form."""
        return np.nan_to_num(pdist(self._read(rows), **self._metric()), nan=1)

    def between(self, rows: Table, others: Table) -> Table:
        return np.nan_to_num(cdist(self._read(rows), self._read(others), **self._metric()), nan=1)

    def _read(self, rows: Table) -> Table:
        return np.sign(rows) if self.name == "hamming" else rows

    def _metric(self) -> dict[str, str | float]:
        if self.name == "minkowski":
            return {"metric": self.name, "p": self.p}
        return {"metric": "cityblock" if self.name == "manhattan" else self.name}


@dataclass
class Linkage(Estimator):
    """Agglomerative clustering by single, complete or average linkage.

    Linkage is quadratic, so a large collection is first summed up in small clusters.
    """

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


@dataclass
class KMedoids(Estimator):
    """K-medoids, by swaps tried in random order (CLARANS: Ng and Han 2002).

    A large collection's medoids are sought in a sample of it.
    """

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
