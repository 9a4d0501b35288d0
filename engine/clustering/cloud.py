"""What the default method works on: weighted points, with their words and their neighbours."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.clustering.neighbours import Rows, neighbour_graph
from engine.clustering.vectors import Vectors, latent_axes, unit_rows

_NEIGHBOURS = 20
_FEWEST = 2
_KDIV = 2
_UNIFORM = 0.995
_LOCAL_AXES = 32
_LOCAL_WEIGHT = 1.0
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

    def is_uniform(self, rows: Rows) -> bool:
        """Whether those rows all say the same, so that any division would be arbitrary."""
        points = self.points[rows]
        return bool(np.linalg.norm(points.sum(axis=0)) >= _UNIFORM * points.any(axis=1).sum())

    def take(self, rows: Rows) -> "Cloud":
        graph = self.graph[rows][:, rows]
        return Cloud(
            self.points[rows], self.vectors[rows], graph, self.weights[rows], self.words[rows]
        )

    def closer(self, rows: Rows) -> "Cloud":
        """Those rows by themselves, with new axes for the words that set them apart."""
        words = shared_columns(self.words[rows])
        points = centred(self.points[rows])
        if words.nnz:
            count = min(_LOCAL_AXES, len(rows) // 2 + 1)
            local = unit_rows(words @ latent_axes(words, count, np.random.default_rng(0)))
            points = unit_rows(np.hstack([points, _LOCAL_WEIGHT * centred(local)]))
        return make_cloud(points, self.weights[rows], words)


def make_cloud(points: Vectors, weights: NDArray[np.float32], words: csr_array) -> Cloud:
    graph = neighbour_graph(points, neighbour_count(len(points)))
    graph = csr_array(graph + graph.T) * np.float32(0.5)
    return Cloud(points, unit_rows(points + graph @ points), graph, weights, words)


def neighbour_count(size: int) -> int:
    return int(np.clip(size**0.5 / _KDIV, _FEWEST, _NEIGHBOURS))


def centred(points: Vectors) -> Vectors:
    return unit_rows(points - CENTRING * points.mean(axis=0))


def shared_columns(words: csr_array) -> csr_array:
    """Without the words of a single row, which liken it to nothing."""
    return words[:, np.flatnonzero(np.bincount(words.indices, minlength=words.shape[1]) > 1)]
