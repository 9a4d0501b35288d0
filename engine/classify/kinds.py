"""Finds the groups that are a kind of document, such as one firm's invoices, and not a subject.

Their examples are much more like each other than like the rest of their subject.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.classify.dataset import Dataset, Load, in_batches
from docgrove.engine.classify.features import Features, weigh_blocks
from docgrove.engine.features.centroids import Rows
from docgrove.engine.text.vectors import Vectors, inverse_document_frequency, unit_rows

# It takes so many examples to tell, and no more are compared.
_FEWEST, _MOST = 3, 50
# So many rows stand for the subject, and as many for the library.
_SAMPLE = 200
# A kind's examples are at least so alike, and so many times as alike as they are like the subject.
# Three posts on one subject often reach half of that likeness by chance.
_ALIKE, _TIGHTER = 0.04, 2
# A member is at least this share as like the examples as they are like each other.
_BAR = 0.5


def kind_margins(data: Dataset, load: Load, examples: Rows, subject: Rows) -> Vectors | None:
    """For each row, above 0 if it is of the examples' kind. None if they are no kind."""
    if len(examples) < _FEWEST:
        return None
    ids, language = data.ids[data.threads.firsts], data.space.embedding.language
    parts = _some(examples, _MOST), _some(subject, _SAMPLE), _some(np.arange(len(data)), _SAMPLE)
    sample = load(ids[np.concatenate(parts)].tolist())
    counts = Features(sample, language).counts()
    weights = [inverse_document_frequency(block) + 1 for block in counts]

    def vectors(blocks: Sequence[csr_array]) -> csr_array:
        return unit_rows(weigh_blocks(blocks, weights))

    rows = vectors(counts)
    shown, others, library = (rows[np.isin(sample.ids, ids[part])] for part in parts)
    # Likeness is the inner product about the library's mean.
    mean, count = library.mean(axis=0), shown.shape[0]
    direction = shown.mean(axis=0) - mean

    def likeness(some: csr_array) -> Vectors:
        return some @ direction - mean @ direction

    own = 1 - 2 * (shown @ mean) + mean @ mean
    usual = float(np.median((count * likeness(shown) - own) / (count - 1)))
    if usual < _ALIKE or (len(subject) and usual < _TIGHTER * np.median(likeness(others))):
        return None
    margins = np.zeros(len(data), np.float32)
    for corpus in in_batches(load, ids.tolist()):
        found = likeness(vectors(Features(corpus, language).counts()))
        margins[data.rows_of(corpus.ids)] = found / usual - _BAR
    return margins


def _some(rows: Rows, count: int) -> Rows:
    return rows[:: len(rows) // count + 1]
