"""A library in each of the forms that the named methods read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.cluster.estimator import Matrix
from docgrove.engine.features.centroids import Labels, renumber
from docgrove.engine.records import Value
from docgrove.engine.settings import value
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import unit_rows, weigh

# Dense unit vectors; sparse unit rows of word weights; the weights of the commoner words;
# 1 for each word present; a code for each detail.
Reads = Literal["vectors", "weights", "common", "presence", "details"]

# Rare words inflate C3M's number of clusters, and draw co-clustering to stray documents. By default
# these methods read the words that are in this share of the documents or more.
_COMMON = 0.005


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The part of a library that a method fits: no repeated text, and no empty row or column."""

    matrix: Matrix
    rows: NDArray[np.int64]
    # The term of each column, if columns are terms.
    columns: NDArray[np.int64]

    def spread(self, labels: Labels, corpus: Corpus) -> Labels:
        """A label for each row of the corpus: a repeat has its thread's, and the rest have -1."""
        whole = np.full(len(corpus), -1)
        whole[self.rows] = labels
        of_thread = dict(zip(corpus.threads[self.rows].tolist(), labels.tolist(), strict=True))
        repeated = corpus.threads[corpus.repeats].tolist()
        whole[corpus.repeats] = [of_thread.get(thread, -1) for thread in repeated]
        return whole


def vector_excerpt(corpus: Corpus, vectors: NDArray[np.float32]) -> Excerpt:
    rows = np.flatnonzero(vectors.any(axis=1) & ~corpus.repeats)
    return Excerpt(vectors[rows], rows, np.arange(0))


def word_excerpt(terms: Terms, reads: Reads, settings: Mapping[str, Value]) -> Excerpt:
    rows = np.flatnonzero(~terms.corpus.repeats)
    counts = terms.counts[rows]
    weighting = "binary" if reads == "presence" else str(value(settings, "weighting"))
    weights: csr_array = weigh(counts, weighting)
    weights.eliminate_zeros()
    df = np.bincount(weights.indices, minlength=weights.shape[1])
    pruned = reads == "common" and value(settings, "min_df") is None
    columns = np.flatnonzero(df >= (max(1, _COMMON * len(rows)) if pruned else 1))
    weights = weights[:, columns]
    filled = np.diff(weights.indptr) > 0
    matrix = unit_rows(weights[filled]) if reads == "weights" else weights[filled]
    return Excerpt(matrix, rows[filled], columns)


def detail_excerpt(terms: Terms) -> Excerpt:
    """A code for each document's correspondent, list, format, year and language."""
    rows = np.flatnonzero(~terms.corpus.repeats)
    details = [terms.corpus.details[row] for row in rows.tolist()]
    columns = (
        [detail.sender for detail in details],
        [detail.mailing_list for detail in details],
        [detail.format for detail in details],
        [(detail.date or "")[:4] for detail in details],
        [terms.languages[row] for row in rows],
    )
    codes = np.column_stack([renumber(np.array(column, dtype=object)) for column in columns])
    return Excerpt(codes, rows, np.arange(0))
