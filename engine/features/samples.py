"""What the default method works on: weighted points, with their words and their neighbours."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.features.centroids import Rows, membership
from docgrove.engine.features.neighbours import CANDIDATES, neighbour_graph
from docgrove.engine.features.svd import latent_axes
from docgrove.engine.text.vectors import Vectors, unit_rows

# The fewest and the most.
_NEIGHBOURS = (2, 20)
# The mean cosine to their centre of rows that say the same.
_UNIFORM = 0.995
_LOCAL_AXES = 32
# Not quite all of the mean is taken off, so that identical documents keep a direction.
CENTRING = 0.99


@dataclass(frozen=True, slots=True)
class Cloud:
    # Unit rows, centred.
    points: Vectors
    # The points blended with their neighbours, which evens out the accidents of wording.
    vectors: Vectors
    # Symmetric: the cosines between neighbours.
    graph: csr_array
    weights: NDArray[np.float32]
    # Rows by terms, weighted.
    words: csr_array

    def __len__(self) -> int:
        return len(self.points)

    def sums(self, labels: NDArray[np.int64]) -> Vectors:
        """Of each cluster's weighted points."""
        return csr_array(membership(labels).multiply(self.weights)) @ self.points

    def is_uniform(self, rows: Rows) -> bool:
        """Whether those rows all say the same, so that any division would be arbitrary."""
        points = self.points[rows[:: len(rows) // 1000 + 1]]
        return bool(np.linalg.norm(points.sum(axis=0)) >= _UNIFORM * points.any(axis=1).sum())

    def take(self, rows: Rows) -> "Cloud":
        """Those rows as they are. They must be in order."""
        if len(rows) == len(self):
            return self
        graph = self.graph[rows][:, rows]
        return Cloud(
            self.points[rows], self.vectors[rows], graph, self.weights[rows], self.words[rows]
        )

    def closer(self, rows: Rows, candidates: int = CANDIDATES) -> "Cloud":
        """Those rows by themselves, with new axes for the words that set them apart."""
        words = self.words[rows]
        words = words[:, shared_terms(words)]
        points = centred(self.points[rows])
        if words.nnz:
            count = min(_LOCAL_AXES, len(rows) // 2 + 1)
            local = unit_rows(words @ latent_axes(words, count, np.random.default_rng(0)))
            points = unit_rows(np.hstack([points, centred(local)]))
        return make_cloud(points, self.weights[rows], words, candidates)


def make_cloud(
    points: Vectors, weights: NDArray[np.float32], words: csr_array, candidates: int = CANDIDATES
) -> Cloud:
    graph = neighbour_graph(points, neighbour_count(len(points)), None, candidates)
    graph = csr_array(graph + graph.T) * np.float32(0.5)
    return Cloud(points, unit_rows(points + graph @ points), graph, weights, words)


def neighbour_count(size: int) -> int:
    return int(np.clip(size**0.5 / 2, *_NEIGHBOURS))


def centred(points: Vectors) -> Vectors:
    return unit_rows(points - CENTRING * points.mean(axis=0))


def shared_terms(words: csr_array) -> NDArray[np.int64]:
    """The columns that two rows or more have. Any other likens its row to nothing."""
    return np.flatnonzero(np.bincount(words.indices, minlength=words.shape[1]) > 1)
