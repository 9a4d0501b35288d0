"""Splits results into topics: each is blended with its neighbours, and then average linkage."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import cut_tree, fcluster, linkage
from scipy.spatial.distance import squareform

from docgrove.engine.features.vectors import membership, renumber
from docgrove.engine.search.index.runs import Ints
from docgrove.engine.search.likeness import Traits, likeness

UNSORTED = -1
# Linkage is quadratic. Beyond so many, the rest join the topic that they are most like.
_MOST_LINKED = 1000
# A neighbour weighs this many times its cosine, where the result itself weighs 1.
_NEIGHBOUR_WEIGHT = 8
# Topics are joined while their results have at least this mean cosine.
_LEAST_LIKENESS = 0.1


def split(
    traits: Traits, sizes: Ints, groups: int | None, most_groups: int
) -> tuple[Ints, NDArray[np.float32]]:
    """The topic of each row, and how typical of it the row is. `sizes` count its documents.

    Unless `groups` is given, a document on its own is no topic, and is `UNSORTED`.
    """
    count = len(sizes)
    # Rows come in the order of a hash, so the first are a fair sample.
    linked = traits.take(np.arange(min(count, max(_MOST_LINKED, groups or 0))))
    alike = likeness(linked, linked)
    topics = _linked(_blended(alike), groups)
    if groups is None:
        topics = _largest(topics, sizes[: len(topics)], most_groups)

    members = membership(topics - UNSORTED)[1:]
    means = (members / members.sum(axis=1)[:, None]).tocsr()
    closeness = [(means @ alike).T]
    for start in range(len(topics), count, _MOST_LINKED):
        others = traits.take(np.arange(start, min(start + _MOST_LINKED, count)))
        closeness.append((means @ likeness(others, linked).T).T)
        topics = np.r_[topics, closeness[-1].argmax(axis=1)]
    return topics, np.concatenate(closeness)[np.arange(count), topics]


def _blended(alike: NDArray[np.float32]) -> NDArray[np.float32]:
    """The cosines once each result has been averaged with those most like it."""
    count = len(alike)
    neighbours = min(round(1.3 * count**0.5), count // 4)
    others = np.maximum(alike, 0)
    np.fill_diagonal(others, 0)
    bar = np.partition(others, -neighbours - 1, axis=1)[:, [-neighbours - 1]]
    blend = _NEIGHBOUR_WEIGHT * others * (others > bar) + np.eye(count, dtype=np.float32)
    products = blend @ alike @ blend.T
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-9))
    return products / np.outer(lengths, lengths)


def _linked(alike: NDArray[np.float32], groups: int | None) -> Ints:
    if len(alike) == 1:
        return np.zeros(1, np.int64)
    merges = linkage(squareform(np.maximum(1 - alike, 0), checks=False), "average")
    if groups is None:
        return renumber(fcluster(merges, 1 - _LEAST_LIKENESS, "distance"))
    return renumber(cut_tree(merges, min(groups, len(alike)))[:, 0])


def _largest(topics: Ints, sizes: Ints, most: int) -> Ints:
    """Renumbered, with the small ones `UNSORTED`. If all are small, they are one topic."""
    totals = np.bincount(topics, sizes)
    kept = np.argsort(-totals, kind="stable")[:most]
    kept = kept[totals[kept] > 1]
    if not len(kept):
        return np.zeros_like(topics)
    numbers = np.full(len(totals), UNSORTED)
    numbers[kept] = np.arange(len(kept))
    return numbers[topics]
