"""Each document's nearest neighbours, in less than quadratic time."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.clustering.vectors import Vectors, membership, spherical_kmeans, unit_rows

# A document is compared with about this many others: all of them, in a small library.
_CANDIDATES = 2000
_CELL = 150


def neighbour_graph(vectors: Vectors, count: int, rng: np.random.Generator) -> csr_array:
    """Row i holds the cosines of the `count` rows nearest to it, where they are positive."""
    size = len(vectors)
    count = min(count, size - 1)
    if count < 1:
        return csr_array((size, size), dtype=np.float32)
    columns = np.empty((size, count), dtype=np.int32)
    cosines = np.empty((size, count), dtype=np.float32)
    for rows, candidates in _searches(vectors, rng):
        near = vectors[rows] @ vectors[candidates].T
        near[np.arange(len(rows)), np.searchsorted(candidates, rows)] = -1
        best = np.argpartition(near, -count, axis=1)[:, -count:]
        columns[rows], cosines[rows] = candidates[best], np.take_along_axis(near, best, axis=1)
    cells = (cosines.clip(0).ravel(), columns.ravel(), np.arange(size + 1, dtype=np.int32) * count)
    graph = csr_array(cells, (size, size))
    graph.eliminate_zeros()
    return graph


def _searches(
    vectors: Vectors, rng: np.random.Generator
) -> list[tuple[NDArray[np.int64], NDArray[np.int64]]]:
    """Rows, and the sorted rows among which to look for their neighbours."""
    everything = np.arange(len(vectors))
    if len(vectors) <= 2 * _CANDIDATES:
        return [(rows, everything) for rows in np.array_split(everything, len(vectors) // 256 + 1)]
    cells = membership(spherical_kmeans(vectors, len(vectors) // _CELL, rng, 2))
    centres = unit_rows(cells @ vectors)
    members = np.split(cells.indices, cells.indptr[1:-1])
    sizes = np.diff(cells.indptr)
    searches = []
    for cell, centre in enumerate(centres):
        order = np.argsort(-(centres @ centre))
        order = order[: np.searchsorted(sizes[order].cumsum(), _CANDIDATES) + 1]
        searches.append(
            (members[cell], np.unique(np.concatenate([members[c] for c in (cell, *order)])))
        )
    return searches


def neighbours_among(
    queries: Vectors, vectors: Vectors, own_rows: NDArray[np.int64], count: int
) -> csr_array:
    """The same for a few more rows. `own_rows` gives each one's place in `vectors`, or -1."""
    count = min(count, len(vectors) - 1)
    if count < 1 or not len(queries):
        return csr_array((len(queries), len(vectors)), dtype=np.float32)
    columns, cosines = [], []
    for start in range(0, len(queries), 64):
        near, own = queries[start : start + 64] @ vectors.T, own_rows[start : start + 64]
        near[np.flatnonzero(own >= 0), own[own >= 0]] = -1
        columns.append(np.argpartition(near, -count, axis=1)[:, -count:].copy())
        cosines.append(np.take_along_axis(near, columns[-1], axis=1).clip(0))
    cells = (
        np.vstack(cosines).ravel(),
        np.vstack(columns).ravel(),
        np.arange(len(queries) + 1) * count,
    )
    return csr_array(cells, (len(queries), len(vectors)))
