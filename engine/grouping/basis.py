"""Turns a document's terms into a point: what it says, beside what its words mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.clustering.vectors import Vectors, latent_axes, principal_axes, unit_rows
from engine.ontology.enrich import enrich
from engine.ontology.own import Ontology
from engine.records import Value
from engine.settings import value
from engine.text.corpus import Corpus
from engine.text.meanings import word_vectors
from engine.text.terms import Terms, tally_terms
from engine.text.weights import term_rarity, unit_sparse_rows, weigh

_LATENT_AXES = 128
_MEANING_AXES = 64
_MEANING_WEIGHT = 0.6
# Not quite all of the mean is taken off, so that identical documents keep a direction.
_CENTRING = 0.99


@dataclass(frozen=True, slots=True)
class Basis:
    """All that is needed to put a late arrival where the fit would have put it."""

    settings: Mapping[str, Value]
    language: str
    footers: NDArray[np.uint64]
    names: Sequence[str]
    rarity: NDArray[np.float32]
    # Terms by axes. The first `latent` are the library's own, and the rest the word vectors'.
    axes: NDArray[np.floating]
    latent: int
    mean: NDArray[np.float32]

    def terms_of(self, corpus: Corpus, ontology: Ontology | None = None) -> Terms:
        stemming = str(value(self.settings, "stemmer"))
        terms = tally_terms(corpus, stemming, self.language, self.footers)
        return enrich(terms, self.settings, ontology)

    def columns(self, names: Sequence[str]) -> NDArray[np.int64]:
        """Where each term is among the library's, or -1."""
        known = dict(zip(self.names, range(len(self.names)), strict=True))
        return np.array([known.get(name, -1) for name in names], dtype=np.int64)

    def points(self, terms: Terms) -> Vectors:
        columns = self.columns(terms.names)
        known = np.flatnonzero(columns >= 0)
        weights = _weights(terms.counts[:, known], self.settings, self.rarity[columns[known]])
        halves = _halves(weights @ self.axes[columns[known]].astype(np.float32), self.latent)
        return _centred(halves, self.mean, self.latent)


def fit_basis(terms: Terms, settings: Mapping[str, Value]) -> tuple[Basis, Vectors]:
    """With the point of each row. A row with no terms is at zero."""
    counted = np.flatnonzero(~terms.corpus.repeats & (np.diff(terms.counts.indptr) > 0))
    rarity = term_rarity(terms.counts[counted], str(value(settings, "weighting")))
    weights = _weights(terms.counts, settings, rarity)
    axes, latent = _axes(weights[counted], terms.spellings)
    halves = _halves(weights @ axes, latent)
    mean = halves[counted].sum(axis=0) / max(len(counted), 1)
    language = max(sorted(set(terms.languages)), key=terms.languages.count, default="en")
    basis = Basis(dict(settings), language, terms.footers, terms.names, rarity, axes, latent, mean)
    return basis, _centred(halves, mean, latent)


def _weights(counts: csr_array, settings: Mapping[str, Value], rarity: np.ndarray) -> csr_array:
    # A word that every document has still tells them from documents with no words.
    floored = np.maximum(rarity, np.float32(1e-3))
    return unit_sparse_rows(weigh(counts, str(value(settings, "weighting")), floored))


def _axes(weights: csr_array, spellings: Sequence[str]) -> tuple[Vectors, int]:
    if not weights.nnz:
        return np.zeros((weights.shape[1], 2), dtype=np.float32), 1
    count = min(_LATENT_AXES, max(4, weights.shape[0] // 4))
    latent = latent_axes(weights, count, np.random.default_rng(0))
    meanings = word_vectors(spellings)
    meanings = meanings @ principal_axes(unit_rows(weights @ meanings), _MEANING_AXES)
    return np.hstack([latent, meanings]), latent.shape[1]


def _halves(projected: Vectors, latent: int) -> Vectors:
    return np.hstack([unit_rows(projected[:, :latent]), unit_rows(projected[:, latent:])])


def _centred(halves: Vectors, mean: np.ndarray, latent: int) -> Vectors:
    points = _halves(halves - _CENTRING * mean, latent) * halves.any(axis=1, keepdims=True)
    points[:, latent:] *= _MEANING_WEIGHT
    return unit_rows(points)
