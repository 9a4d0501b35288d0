"""Lets a word count towards the words like it, after Jing, Zhou, Ng and Huang (2006).

Their documents become X B, where B B^T = M holds the cosines between the terms of the widened
counts X'. Here B is I + (M - I) / 2, the square root of M to first order, with each term's few
nearest only. It is sparse and never negative, and its columns are still terms.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array, vstack

from docgrove.engine.ontology.matrices import english_counts, links, present
from docgrove.engine.ontology.wordnet import wordnet
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import tfidf, unit_rows

# What a word counts for towards one that shares a synset with it.
_SYNONYM = 0.7
_NEAREST, _LEAST_COSINE = 5, 0.2
# Similarity is learnt from so many documents, and is towards so many of the commonest terms.
_ROWS, _COMMON = 4_000, 3_000
_CONTEXTS = 500
_TERMS_AT_ONCE = 2_000

Cosines = Callable[[slice], NDArray[np.float32]]


def spread_to_similar(terms: Terms, source: str) -> csr_array:
    """The new counts. `source` is "wordnet" or "corpus"."""
    rows = np.flatnonzero(~terms.corpus.repeats)
    rows = rows[:: len(rows) // _ROWS + 1]
    sample = tfidf(terms.counts[rows])
    width = sample.shape[1]
    common = np.argsort(-np.bincount(sample.indices, minlength=width), kind="stable")[:_COMMON]
    if source == "wordnet":
        english = sample.multiply(present(english_counts(terms)[rows]))
        widened = sample + _SYNONYM * english @ _synonyms(terms)
    else:
        widened = sample + sample @ _alike_in_context(sample, common)
    columns = unit_rows(csr_array(widened.T))
    targets = csr_array(columns[common].T)
    nearest = _nearest(lambda span: (columns[span] @ targets).toarray(), width, common)
    return terms.counts @ unit_rows(nearest / 2 + eye_array(width, dtype=np.float32))


def _synonyms(terms: Terms) -> csr_array:
    net = wordnet()
    meanings = links([net.likely_senses(word) for word in terms.spellings], len(net))
    return present(present(meanings @ meanings.T) - eye_array(len(terms.names), dtype=np.float32))


def _alike_in_context(sample: csr_array, common: NDArray[np.int64]) -> csr_array:
    """A term's profile is how much more than by chance it occurs with each common term."""
    by_term, contexts = csr_array(sample.T), sample[:, common[:_CONTEXTS]]
    chance = unit_rows(contexts.sum(axis=0)[None])

    def profiles(which: slice | NDArray[np.int64]) -> NDArray[np.float32]:
        return unit_rows(np.maximum(unit_rows((by_term[which] @ contexts).toarray()) - chance, 0))

    targets = profiles(common).T
    return _nearest(lambda span: profiles(span) @ targets, sample.shape[1], common)


def _nearest(cosines: Cosines, width: int, common: NDArray[np.int64]) -> csr_array:
    """Terms by terms: each one's cosine with those few of the common ones that are most like it."""
    parts = []
    for start in range(0, width, _TERMS_AT_ONCE):
        block = cosines(slice(start, start + _TERMS_AT_ONCE))
        block[np.arange(start, start + len(block))[:, None] == common] = 0
        count = min(_NEAREST, len(common))
        best = np.argpartition(block, -count, axis=1)[:, -count:]
        values = np.take_along_axis(block, best, axis=1)
        close = values >= _LEAST_COSINE
        cells = (values[close], (np.nonzero(close)[0], common[best[close]]))
        parts.append(csr_array(cells, (len(block), width), dtype=np.float32))
    return vstack(parts, "csr")
