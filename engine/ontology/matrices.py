"""Links between words, concepts and documents, as sparse matrices."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array, diags_array

from docgrove.engine.text.terms import Terms


def links(rows: Sequence[Sequence[int]], width: int) -> csr_array:
    """1 in each row's listed columns, which stay in their order."""
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), width))


def present(matrix: csr_array) -> csr_array:
    """1 wherever it holds a positive value."""
    return (matrix > 0).astype(np.float32)


def english_counts(terms: Terms) -> csr_array:
    """Other rows are empty: WordNet would take the German "Gift" for a present."""
    is_english = np.array([language == "en" for language in terms.languages], dtype=np.float32)
    return csr_array(diags_array(is_english) @ terms.counts)


def highest_in_rows(matrix: csr_array, count: int) -> csr_array:
    """Only the highest values of each row; on a tie, those of the earliest columns."""
    cells = matrix.tocoo()
    order = np.lexsort((cells.col, -cells.data, cells.row))
    kept = order[np.arange(len(order)) - matrix.indptr[cells.row] < count]
    return csr_array((cells.data[kept], (cells.row[kept], cells.col[kept])), matrix.shape)
