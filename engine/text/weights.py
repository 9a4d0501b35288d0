"""How much a term counts in a document."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def term_rarity(counts: csr_array, weighting: str) -> NDArray[np.float32]:
    """The factor of each column: its inverse document frequency, if the weighting uses one."""
    documents, width = counts.shape
    spread = np.maximum(np.bincount(counts.indices, minlength=width), 1)
    if weighting == "tfidf":
        return np.log(max(documents, 1) / spread).astype(np.float32)
    if weighting == "sublinear":
        # Never zero, so that documents which all say the same still say something.
        return np.log((documents + 1) / spread).astype(np.float32)
    return np.ones(width, dtype=np.float32)


def weigh(
    counts: csr_array, weighting: str, rarity: NDArray[np.float32] | None = None
) -> csr_array:
    """Not normalised. `rarity` is that of the counts themselves unless given."""
    if rarity is None:
        rarity = term_rarity(counts, weighting)
    local = counts.data.astype(np.float32)
    if weighting == "sublinear":
        # Counts of concepts can be fractions, whose logarithm would be negative.
        local = np.minimum(local, 1) + np.log(np.maximum(local, 1))
    elif weighting == "binary":
        local = np.sign(local)
    cells = (local * rarity[counts.indices], counts.indices.copy(), counts.indptr.copy())
    return csr_array(cells, counts.shape)


def unit_sparse_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    scaled = matrix.data / np.repeat(np.maximum(lengths, 1e-12), np.diff(matrix.indptr))
    return csr_array((scaled, matrix.indices, matrix.indptr), matrix.shape)
