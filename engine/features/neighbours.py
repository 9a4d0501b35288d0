"""The k-nearest-neighbour graph, by an inverted file of k-means cells.

scikit-learn's search is exact, and so quadratic. On 19,000 documents it takes nine times as long
(`python -m benchmarks.quality neighbours`).
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.features.centroids import Rows, group_centroids, kmeans, rows_by_label
from docgrove.engine.text.vectors import Vectors

# A document is compared with about this many others: all of them, in a small library.
N_CANDIDATES = 2000

# The fewest and the most.
_N_NEIGHBOURS = (2, 20)
_CELL = 100
_BRANCHES = 128
# For so few documents, looking everywhere is quicker than dividing the library into cells.
_FEW = 500
_COSINES_AT_ONCE = 1_000_000


def neighbour_graph(
    vectors: Vectors, rows: Rows | None = None, n_candidates: int = N_CANDIDATES
) -> csr_array:
    """For each of `rows`, or for all: the positive cosines of the sqrt(n) / 2 nearest others."""
    size = len(vectors)
    count = min(int(np.clip(size**0.5 / 2, *_N_NEIGHBOURS)), size - 1)
    rows = np.arange(size) if rows is None else rows
    if count < 1:
        return csr_array((len(rows), size), dtype=np.float32)
    columns = np.empty((len(rows), count), dtype=np.int32)
    cosines = np.empty((len(rows), count), dtype=np.float32)
    for places, others in _searches(vectors, rows, n_candidates):
        among = vectors if len(others) == size else vectors[others]
        step = max(_COSINES_AT_ONCE // len(others), 16)
        for some in np.split(places, range(step, len(places), step)):
            near = vectors[rows[some]] @ among.T
            near[np.arange(len(some)), np.searchsorted(others, rows[some])] = -1
            best = np.argpartition(near, -count, axis=1)[:, -count:]
            columns[some], cosines[some] = others[best], np.take_along_axis(near, best, axis=1)
    starts = np.arange(len(rows) + 1, dtype=np.int32) * count
    graph = csr_array((cosines.clip(0).ravel(), columns.ravel(), starts), (len(rows), size))
    graph.eliminate_zeros()
    return graph


def _searches(vectors: Vectors, rows: Rows, candidates: int) -> Iterator[tuple[Rows, Rows]]:
    """Places in `rows`, and the sorted rows among which to look for their neighbours."""
    if len(rows) <= _FEW or len(vectors) <= 2 * candidates:
        yield np.arange(len(rows)), np.arange(len(vectors))
        return
    cells = list(_cells(vectors, np.arange(len(vectors))))
    centres = group_centroids(vectors, cells)
    sizes = np.array([len(cell) for cell in cells])
    homes = np.repeat(np.arange(len(cells)), sizes)[np.argsort(np.concatenate(cells))][rows]
    for places in rows_by_label(homes):
        home = homes[places[0]]
        order = np.argsort(-(centres @ centres[home]))
        order = order[: np.searchsorted(sizes[order].cumsum(), candidates) + 1]
        yield places, np.sort(np.concatenate([cells[cell] for cell in {home, *order}]))


def _cells(vectors: Vectors, rows: Rows) -> Iterator[Rows]:
    if len(rows) <= 4 * _CELL:
        yield rows
        return
    count = min(len(rows) // _CELL, _BRANCHES)
    parts = rows_by_label(kmeans(vectors[rows], count, 0, 2))
    for part in parts:
        if len(part) > 0.9 * len(rows):
            # These are all but identical, so any of them is as near as another.
            yield from np.array_split(rows[part], count)
        else:
            yield from _cells(vectors, rows[part])
