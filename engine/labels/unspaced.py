"""Where words begin and end in Chinese and Japanese text, judged by the text alone."""

import numpy as np
from numpy.typing import NDArray

# A run is cut short if the same character adjoins this share of its uses, and this many.
_HABITUAL, _HABITUAL_USES = 0.85, 3


def find_joins(
    characters: NDArray[np.int64], unspaced: NDArray[np.bool_], katakana: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """For each token, and for the end: whether it is in one word with the token before it.

    That is so where the two hold together more than the pairs on either side do, and within a
    borrowed word of Japanese, which is one run of katakana.
    """
    seconds = np.flatnonzero(unspaced[1:] & unspaced[:-1]) + 1
    first, second = characters[seconds - 1], characters[seconds]
    _, pair, pair_uses = np.unique(first << 32 | second, return_inverse=True, return_counts=True)
    uses, bonds = np.bincount(characters), np.zeros(len(characters) + 1)
    bonds[seconds] = (pair_uses[pair] - 1) / np.sqrt(uses[first] * uses[second])
    joins = bonds > 1.2 * np.maximum(np.roll(bonds, 1), np.roll(bonds, -1))
    joins[seconds] |= katakana[seconds - 1] & katakana[seconds]
    return joins


def is_cut_short(
    starts: NDArray[np.int64],
    uses: NDArray[np.int64],
    longer_starts: NDArray[np.int64],
    longer_uses: NDArray[np.int64],
) -> NDArray[np.bool_]:
    """For runs of one length, given the runs that are one character longer."""
    extended = np.zeros(starts.max(initial=0) + 2, dtype=np.int64)
    extended[longer_starts] = longer_uses * (longer_uses >= _HABITUAL_USES)
    return np.maximum(extended[starts], extended[starts - 1]) >= _HABITUAL * uses
