"""Tells apart what a mixed library holds: notes, contracts, mail, one manual and the next.

Small cells of documents, alike in style and topic, are joined from the bottom up. Neighbours alone
cannot decide which: two manuals link to each other as often as sport does to other news, and a
newswire's tables hardly link to its prose. But each manual has a word that the other lacks, and the
tables share one with the prose.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.cluster.ward import Dendrogram
from docgrove.engine.features.centroids import (
    Labels,
    Rows,
    centroids,
    cluster_sums,
    links_between,
    renumber,
)
from docgrove.engine.features.neighbours import neighbour_graph
from docgrove.engine.features.samples import Samples
from docgrove.engine.text.vectors import unit_rows

# Cells are made from a sample, so that a link means the same in a library of any size.
_SAMPLE = 1000
_CELLS, _CELL_SIZE, _LEAVES = 40, 6, 240
# Beside style: in the cells, and in the graph of neighbours.
_CELL_TOPIC_WEIGHT, _GRAPH_TOPIC_WEIGHT = 1.25, 0.6
# Of each sample, so many terms count. Any two long documents would share plenty.
_STRONGEST = 150
# Below these, links, the cosine of topics, and a word's share of every cell say nothing.
_FEW_LINKS, _UNRELATED, _RARE = 0.01, 0.25, 0.3
# A few samples share a word by chance, so a cluster counts as this much larger, and the rest too.
_PRIOR, _REST_PRIOR = 2, 10
# A genre has so many documents at least. Up to the second size it gets no subgroups, so it must
# hold together as it is: by this mean cosine of its terms, or by this share of one format.
_FEWEST, _SMALL, _ALIKE, _MOST = 3, 50, 0.06, 0.7


class Genres:
    """The cells of some samples, and the order in which they join."""

    def __init__(self, samples: Samples, random_state: int = 0) -> None:
        vectors = unit_rows(np.hstack([samples.styles, _CELL_TOPIC_WEIGHT * samples.vectors]))
        rows = np.arange(0, len(samples), len(samples) // _SAMPLE + 1)
        some, leaves = samples.take(rows), min(_LEAVES, len(rows) // 2)
        tree = Dendrogram(vectors[rows], some.sample_weight, leaves, random_state)
        centres = centroids(vectors[rows], tree.cut(min(_CELLS, len(rows) // _CELL_SIZE)))
        centres = centres[np.unique((vectors[rows] @ centres.T).argmax(axis=1))]
        self._cells = (vectors @ centres.T).argmax(axis=1)
        self._joins = list(_Clusters(some, self._cells[rows], len(centres)).agglomerate())

    def cut(self, min_affinity: float) -> Labels:
        """Each sample's genre, once no two genres have that affinity."""
        genres = np.arange(len(self._joins) + 1)
        for affinity, kept, gone in self._joins:
            if affinity < min_affinity:
                break
            genres[genres == gone] = kept
        return renumber(genres)[self._cells]


def are_odds(samples: Samples, rows: Rows) -> bool:
    """Whether they were only left over together: a few with no words or format in common."""
    size = samples.sizes[rows].sum()
    if not _FEWEST <= size <= _SMALL:
        return bool(size < _FEWEST)
    total = unit_rows(samples.tfidf[rows]).sum(axis=0)
    cosine = (total @ total - len(rows)) / max(len(rows) * (len(rows) - 1), 1)
    return bool(cosine < _ALIKE and np.bincount(samples.formats[rows]).max() < _MOST * len(rows))


class _Clusters:
    """Sums over the samples of each. To join two is to add their rows."""

    def __init__(self, samples: Samples, labels: Labels, count: int) -> None:
        joined = unit_rows(np.hstack([samples.styles, _GRAPH_TOPIC_WEIGHT * samples.points]))
        graph, formats = neighbour_graph(joined), samples.formats
        self._links = links_between(graph + graph.T, labels)
        self._points = cluster_sums(samples.points, labels, count)
        self._formats = cluster_sums(formats[:, None] == np.unique(formats), labels, count)
        words = cluster_sums(_strongest(samples.tfidf), labels, count)
        self._words = words[:, (words > _RARE * self._formats.sum(axis=1)[:, None]).any(axis=0)]

    def agglomerate(self) -> Iterator[tuple[float, int, int]]:
        """Each join in turn: its affinity, the cluster that stays, and the one that goes."""
        count = len(self._links)
        affinities = np.array([self._affinities(one) for one in range(count)])
        pairs = np.triu(np.ones((count, count), dtype=bool), 1)
        while pairs.any():
            kept, gone = divmod(int(np.where(pairs, affinities, -np.inf).argmax()), count)
            yield float(affinities[kept, gone]), kept, gone
            for sums in (self._links, self._links.T, self._points, self._formats, self._words):
                sums[kept] += sums[gone]
                sums[gone] = 0
            pairs[gone] = pairs[:, gone] = False
            affinities[kept] = affinities[:, kept] = self._affinities(kept)

    def _affinities(self, one: int) -> np.ndarray:
        """Of each cluster with that one: above 0 if they are of one genre."""
        volumes = np.maximum(self._links.sum(axis=1), 1e-6)
        normalised_cut = self._links[one] / volumes + self._links[one] / volumes[one]
        topics, formats = unit_rows(self._points), unit_rows(self._formats)
        shared, own = self._marks(one)
        return (
            0.25
            + 0.25 * np.log(normalised_cut + _FEW_LINKS)
            + 2.3 * np.maximum(topics @ topics[one] - _UNRELATED, 0)
            + 1.05 * (formats @ formats[one])
            + 2.9 * shared
            - 1.4 * own
        )

    def _marks(self, one: int) -> tuple[np.ndarray, np.ndarray]:
        """How well one word tells the two from the rest, and one word of each from the other."""
        words, sizes = self._words, self._formats.sum(axis=1, keepdims=True)
        shares = words / (sizes + _PRIOR)
        others = np.maximum(sizes.sum() - sizes - sizes[one], 0) + _REST_PRIOR
        elsewhere = np.maximum(words.sum(axis=0) - words - words[one], 0) / others
        shared = (np.minimum(shares, shares[one]) - elsewhere).max(axis=1, initial=0)
        leads = shares - shares[one]
        return shared, leads.max(axis=1, initial=0) - leads.min(axis=1, initial=0)


def _strongest(tfidf: csr_array) -> csr_array:
    """1 for each row's heaviest terms."""
    kept = np.ones_like(tfidf.data)
    for start, end in pairwise(tfidf.indptr.tolist()):
        kept[start + np.argsort(-tfidf.data[start:end], kind="stable")[_STRONGEST:]] = 0
    return csr_array((kept, tfidf.indices, tfidf.indptr), tfidf.shape)
