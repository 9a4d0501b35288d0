"""The default method: a tree of topics."""

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage

from engine.clustering.vectors import Vectors, membership, renumber, spherical_kmeans, unit_rows


def divide(vectors: Vectors, count: int) -> np.ndarray:
    small = spherical_kmeans(
        vectors,
        min(len(vectors), max(count, int(2 * len(vectors) ** 0.5))),
        np.random.default_rng(0),
    )
    if small.max() < count:
        return small
    top = cut_tree(linkage(unit_rows(membership(small) @ vectors), "ward"), count)[:, 0][small]
    return renumber((vectors @ unit_rows(membership(top) @ vectors).T).argmax(axis=1))
