"""The default method: finds the topics of a cloud, and how many there are."""

from dataclasses import dataclass

import numpy as np

from docgrove.engine.cluster.moves import refine, tighten, tightness
from docgrove.engine.cluster.ward import ward_cuts
from docgrove.engine.features.centroids import Labels, cluster_sums, spherical_kmeans
from docgrove.engine.features.samples import Cloud

MOST_TOPICS = 25

_TRIES = 4
_CELLS_A_TOPIC = 10
# Past so many clusters, plain k-means does as well, in far less memory.
MOST_CUT = 60
# What counts as broad: five topics, and for the graph's noise, the cuts into three to seven.
_BROAD_COUNT, _BROAD = 5, slice(1, 6)
_LEAST_NOISE = 0.03
_RESOLUTION = 0.14


@dataclass(frozen=True, slots=True)
class _Try:
    # A small cluster for each row, and for each number of topics, a topic for each small cluster.
    cells: Labels
    cuts: dict[int, Labels]


class Survey:
    """Divides a cloud into every likely number of topics, several times over."""

    def __init__(self, cloud: Cloud, most: int = MOST_TOPICS, tries: int = _TRIES) -> None:
        self._cloud = cloud
        self._sums = cloud.vectors * cloud.weights[:, None]
        self._tries = [self._try(seed, min(most, MOST_CUT)) for seed in range(tries)]

    def count(self, fewest: int = 2) -> int:
        """The number of topics at which the neighbour graph's modularity is highest.

        No one resolution suits all libraries. It rises with the share of links that stray across
        even the broad topics, since a few links between two clusters then mean little. It falls
        with how much of the library those broad topics already explain.
        """
        most = min(MOST_TOPICS, len(self._cloud) // 2, *(len(each.cuts) for each in self._tries))
        if most <= fewest or not self._cloud.graph.nnz:
            return max(most, 1)
        inside, chance = np.mean([self._links(each, most) for each in self._tries], axis=0).T
        noise = (1 - inside[_BROAD]).sum() / max((1 - chance[_BROAD]).sum(), 1e-6)
        resolution = _RESOLUTION * max(noise, _LEAST_NOISE) ** 0.5 / self._explained()
        return fewest + int(np.argmax((inside - resolution * chance)[fewest - 2 :]))

    def topics(self, count: int) -> Labels:
        """Up to that many."""
        if count > MOST_CUT:
            count = min(count, len(self._cloud))
            return spherical_kmeans(self._cloud.vectors, count, 0)
        starts = (each.cuts[min(count, len(each.cuts))][each.cells] for each in self._tries)
        found = (tighten(self._sums, labels) for labels in starts)
        return refine(self._cloud, max(found, key=lambda labels: tightness(self._sums, labels)))

    def _explained(self) -> float:
        """The share of the points' variance that lies between a few broad topics."""
        cloud, tried = self._cloud, self._tries[0]
        labels = tried.cuts[min(_BROAD_COUNT, len(tried.cuts))][tried.cells]
        return float(np.linalg.norm(cloud.sums(labels), axis=1).sum() / cloud.weights.sum()) ** 2

    def _try(self, seed: int, most: int) -> _Try:
        count = min(_CELLS_A_TOPIC * max(most, 4), len(self._cloud))
        cells = spherical_kmeans(self._cloud.vectors, count, seed, 3)
        sums = cluster_sums(self._sums, cells)
        cuts = ward_cuts(sums, np.bincount(cells, self._cloud.weights), most)
        return _Try(cells, {count: tighten(sums, labels) for count, labels in cuts.items()})

    def _links(self, tried: _Try, most: int) -> list[tuple[float, float]]:
        """For two topics and more: the share of links within topics, and what chance would give."""
        graph, size = self._cloud.graph.tocoo(), tried.cells.max() + 1
        pairs = tried.cells[graph.row] * size + tried.cells[graph.col]
        between = np.bincount(pairs, graph.data / graph.data.sum(), size**2).reshape(size, size)
        shares = []
        for labels in (tried.cuts[count] for count in range(2, most + 1)):
            links = cluster_sums(cluster_sums(between, labels).T, labels)
            shares.append((links.trace(), np.square(links.sum(axis=1)).sum()))
        return shares
