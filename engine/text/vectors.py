"""Text as vectors: TF-IDF weights, and WordLlama's word vectors."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove import resources
from docgrove.engine.text.byte_pairs import BytePairEncoding

Vectors = NDArray[np.float32]

# Shorter than this, a dense row is rounding error and has no direction.
_EPSILON = 1e-4


def unit_rows(matrix: np.ndarray | csr_array) -> Any:
    """Dense or sparse, as given. Search needs it, and must not wait for scikit-learn's import."""
    if isinstance(matrix, np.ndarray):
        lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
        return matrix * ((lengths > _EPSILON) / np.maximum(lengths, _EPSILON))[:, None]
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    scaled = matrix.data / np.repeat(np.maximum(lengths, 1e-12), np.diff(matrix.indptr))
    return csr_array((scaled, matrix.indices, matrix.indptr), matrix.shape)


def tfidf(counts: csr_array, weighting: str = "sublinear", idf: Vectors | None = None) -> csr_array:
    """Unit rows of term weights. The idf is that of the counts themselves, unless it is given."""
    return unit_rows(weigh(counts, weighting, idf))


def weigh(counts: csr_array, weighting: str, idf: Vectors | None = None) -> csr_array:
    """The same before the rows are normalised."""
    if idf is None:
        idf = inverse_document_frequency(counts, weighting)
    tf = counts.data.astype(np.float32)
    if weighting == "sublinear":
        # Counts of concepts can be fractions, whose logarithm would be negative.
        tf = np.minimum(tf, 1) + np.log(np.maximum(tf, 1))
    elif weighting == "binary":
        tf = np.sign(tf)
    cells = (tf * idf[counts.indices], counts.indices.copy(), counts.indptr.copy())
    return csr_array(cells, counts.shape)


def inverse_document_frequency(counts: csr_array, weighting: str = "sublinear") -> Vectors:
    """Of each column, or 1 if the weighting uses none."""
    documents, width = counts.shape
    if weighting not in ("tfidf", "sublinear"):
        return np.ones(width, dtype=np.float32)
    df = np.maximum(np.bincount(counts.indices, minlength=width), 1)
    # Sublinear's is never zero, so that documents which all say the same still say something.
    return np.log(max(documents + (weighting == "sublinear"), 1) / df).astype(np.float32)


def word_vectors(words: Sequence[str]) -> NDArray[np.float32]:
    """A row for each word or phrase: the mean of its pieces. Telling words have longer rows."""
    encoding, levels, scales = _model()
    rows, pieces = encoding.encode(words)
    used, columns = np.unique(pieces, return_inverse=True)
    shares = 1 / np.bincount(rows)[rows].astype(np.float32)
    means = csr_array((shares, (rows, columns)), (len(words), len(used)))
    return means @ (levels[used] * scales[used])


@cache
def _model() -> tuple[BytePairEncoding, NDArray[np.int8], Vectors]:
    """The table is made by scripts/build_word_vectors.py."""
    with np.load(resources.FOLDER / "wordllama.npz") as table:
        encoding = BytePairEncoding(table["characters"], table["bytes"], table["merges"])
        return encoding, table["levels"], table["scales"]
