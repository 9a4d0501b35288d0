"""The normalised cut (Shi and Malik 2000) of a small graph, again and again."""

import numpy as np

from docgrove.engine.features.centroids import Labels

_TINY = 1e-6


def normalised_cuts(links: np.ndarray, max_cut: float, slack: float = 0) -> Labels:
    """A part for each node of a symmetric graph. No links make a cut of 0, and chance one of 1.

    A small part has few neighbours of its own kind. So a side whose links weigh `slack` may have
    twice the cut, and a smaller one more.
    """
    labels = np.zeros(len(links), dtype=np.int64)
    if len(links) > 1:
        cut, sides = _bisect(links, slack)
        if cut < max_cut:
            first, second = (
                normalised_cuts(links[side][:, side], max_cut, slack) for side in sides
            )
            labels[sides[0]], labels[sides[1]] = first, first.max() + 1 + second
    return labels


def _bisect(links: np.ndarray, slack: float) -> tuple[float, list[np.ndarray]]:
    """The best of the cuts along the second eigenvector, and the nodes on each side of it."""
    links = links + _TINY
    roots = np.sqrt(links.sum(axis=1))
    order = np.argsort(np.linalg.eigh(links / np.outer(roots, roots))[1][:, -2] / roots)
    links = links[order][:, order]
    volumes = links.sum(axis=1).cumsum()
    crossing = (volumes - links.cumsum(axis=0).cumsum(axis=1).diagonal())[:-1]
    first, second = volumes[:-1], volumes[-1] - volumes[:-1]
    cuts = (crossing / first + crossing / second) / (1 + slack / np.minimum(first, second))
    return float(cuts.min()), np.split(order, [cuts.argmin() + 1])
