"""Whether a document is enough like a group to be in it, even if it is like no other."""

import numpy as np
from numpy.typing import NDArray

from engine.clustering.estimator import Labels
from engine.clustering.vectors import Vectors
from engine.teaching.rounds import centrality

# A member's cosine with the others is at least this, and this share of the usual one there.
_LEAST = 0.1
_OF_USUAL = 0.35


def least_fit(fits: NDArray[np.float32]) -> float:
    """The bar of a group whose members have these cosines with the centre of the others."""
    return max(_LEAST, _OF_USUAL * float(np.median(fits))) if len(fits) else _LEAST


def belongs(points: Vectors, homes: Labels, width: int) -> NDArray[np.bool_]:
    """Rows by groups."""
    fits = centrality(points, homes, width)
    return fits >= [least_fit(fits[homes == group, group]) for group in range(width)]
