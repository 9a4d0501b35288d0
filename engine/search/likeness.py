"""How alike the results of one search are, leaving out what they share by being results."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.features.vectors import Vectors, membership, unit_rows
from docgrove.engine.search.index.runs import Ints
from docgrove.engine.text.meanings import word_vectors
from docgrove.engine.text.terms import STOP, Terms
from docgrove.engine.text.weights import term_rarity, unit_sparse_rows, weigh
from docgrove.engine.text.words import fold
from docgrove.engine.text.zones import BREAK

# The words right beside a hit count this much in a snippet of up to so many terms, and less in
# a longer passage, which has more else to go by.
_COMPANY_WEIGHT = 0.6
_SNIPPET_TERMS = 20
# How much of the results' mean is taken away. All of it would tear a dominant topic apart.
_CENTRING = 0.85


@dataclass(frozen=True, slots=True)
class Traits:
    """Three views of each family of results: a thread, or a file and its copies."""

    words: csr_array
    meanings: Vectors
    company: csr_array
    company_weights: NDArray[np.float32]

    def take(self, rows: Ints) -> "Traits":
        return Traits(
            self.words[rows], self.meanings[rows], self.company[rows], self.company_weights[rows]
        )


def traits_of(terms: Terms, hits: NDArray[np.bool_]) -> Traits:
    token_terms = terms.token_terms
    asked_for = np.zeros(len(terms.names), np.bool_)
    asked_for[token_terms[hits & (token_terms >= 0)]] = True
    counts = terms.counts[:, np.flatnonzero(~asked_for)]
    spellings = [word for word, asked in zip(terms.spellings, asked_for, strict=True) if not asked]
    families = membership(terms.corpus.families)

    # Among so few documents a shared word is evidence, not noise: rarity counts for little.
    words = weigh(counts, "sublinear", np.sqrt(term_rarity(counts, "sublinear")))
    plain = weigh(counts, "sublinear", np.ones(len(spellings), np.float32))
    meanings = unit_rows(plain @ word_vectors(spellings))

    inflected = np.append(asked_for, [False, False])[token_terms] & ~hits
    mean_terms = families @ np.diff(counts.indptr) / families.sum(axis=1)
    return Traits(
        unit_sparse_rows(families @ unit_sparse_rows(words)),
        unit_rows(families @ meanings),
        unit_sparse_rows(families @ _company(terms, hits, inflected)),
        (_COMPANY_WEIGHT * _SNIPPET_TERMS / np.maximum(mean_terms, _SNIPPET_TERMS)).astype("f4"),
    )


def _company(terms: Terms, hits: NDArray[np.bool_], inflected: NDArray[np.bool_]) -> csr_array:
    """The word before each hit, the word after, and its own form if that was not the one typed.

    A word keeps to one sense in one collocation (Yarowsky 1993): "Fahrenheit 451", "Hornets".
    """
    corpus = terms.corpus
    places = np.flatnonzero(hits | inflected)
    telling = (corpus.tokens != BREAK) & (terms.token_terms != STOP) & ~hits
    features: dict[tuple[int, str], int] = {}
    cells = set()
    for side in (-1, 0, 1):
        # Every document ends in a BREAK, so these stay inside it or find nothing.
        beside = (places + side)[telling[places + side]]
        rows = np.searchsorted(corpus.offsets, beside, side="right") - 1
        for row, token in zip(rows.tolist(), corpus.tokens[beside].tolist(), strict=True):
            cells.add((row, features.setdefault((side, fold(corpus.words[token])), len(features))))
    where = np.array(sorted(cells), np.int64).reshape(-1, 2).T
    return csr_array((np.ones(len(cells), np.float32), tuple(where)), (len(corpus), len(features)))


def likeness(these: Traits, those: Traits) -> NDArray[np.float32]:
    """These by those: cosines about the centre of `those`."""
    weights = np.sqrt(np.outer(these.company_weights, those.company_weights))
    company, own_company, other_company = _products(these.company, those.company)
    lengths = np.outer(
        np.sqrt(2 + these.company_weights * own_company),
        np.sqrt(2 + those.company_weights * other_company),
    )
    words, meanings = _cosines(these.words, those.words), _cosines(these.meanings, those.meanings)
    return (words + meanings + weights * company) / lengths


def _cosines(these: csr_array | Vectors, those: csr_array | Vectors) -> NDArray[np.float32]:
    products, own, other = _products(these, those)
    return products / np.sqrt(np.outer(own, other) + 1e-12)


def _products(
    these: csr_array | Vectors, those: csr_array | Vectors
) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.float32]]:
    """Dot products about the centre, and each side's squared lengths, with no dense copy made."""
    centre = _CENTRING * those.mean(axis=0)
    own, other = (rows @ centre - centre @ centre / 2 for rows in (these, those))
    products = these @ those.T
    dense = products if isinstance(products, np.ndarray) else products.toarray()
    return (
        dense - own[:, None] - other,
        np.maximum((these * these).sum(axis=1) - 2 * own, 0),
        np.maximum((those * those).sum(axis=1) - 2 * other, 0),
    )
