"""Whether a document is enough like a group to be in it, even if it is like no other."""

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.classify.rounds import centrality
from docgrove.engine.features.centroids import Labels
from docgrove.engine.text.vectors import Vectors

_LOWEST_BAR, _HIGHEST_BAR = 0.1, 0.42
_SMALL = 50


def least_fit(fits: NDArray[np.float32]) -> float:
    """The bar of a group whose members have these cosines with the centre of the others.

    It is the square of the median, which is about how alike two of its members are. A large group
    has more members at its edges, and a lower bar.
    """
    usual = max(float(np.median(fits)), 0) if fits.size else 0
    ease = (_SMALL / max(len(fits), _SMALL)) ** 0.5
    return max(min(usual**2, _HIGHEST_BAR) * ease, _LOWEST_BAR)


def belongs(points: Vectors, homes: Labels, width: int) -> NDArray[np.bool_]:
    """Rows by groups."""
    fits = centrality(points, homes, width)
    return fits >= [least_fit(fits[homes == group, group]) for group in range(width)]
