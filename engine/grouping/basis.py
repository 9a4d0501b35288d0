"""Turns a document's terms into a point: what it says, beside what its words mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.clustering.cloud import CENTRING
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
# The axes of a larger library are found from a sample.
_SAMPLE, _SAMPLE_WORDS = 20_000, 4_000_000
_IDF = 1.0


@dataclass(frozen=True, slots=True)
class Basis:
    """All that is needed to put a late arrival where the fit would have put it."""

    settings: Mapping[str, Value]
    language: str
    footers: NDArray[np.uint64]
    names: Sequence[str]
    rarity: NDArray[np.float32]
    # Terms by axes: first the library's own, from latent semantic analysis, then those of meaning.
    axes: NDArray[np.floating]
    # A word vector's components by the axes of meaning.
    meanings: Vectors
    mean: NDArray[np.float32]

    @property
    def latent(self) -> int:
        """How many of the axes are the library's own."""
        return self.axes.shape[1] - self.meanings.shape[1]

    def terms_of(self, corpus: Corpus, ontology: Ontology | None = None) -> Terms:
        stemming = str(value(self.settings, "stemmer"))
        terms = tally_terms(corpus, stemming, self.language, self.footers)
        return enrich(terms, self.settings, ontology)

    def columns(self, names: Sequence[str]) -> NDArray[np.int64]:
        """Where each term is among the library's, or -1."""
        known = dict(zip(self.names, range(len(self.names)), strict=True))
        return np.array([known.get(name, -1) for name in names], dtype=np.int64)

    def points(self, terms: Terms) -> Vectors:
        """Terms that the library lacks count as rare ones, so that a new subject hangs together."""
        columns = self.columns(terms.names)
        known, new = np.flatnonzero(columns >= 0), np.flatnonzero(columns < 0)
        axes = np.zeros((len(columns), self.axes.shape[1]), dtype=np.float32)
        rarity = np.zeros(len(columns), dtype=np.float32)
        axes[known], rarity[known] = self.axes[columns[known]], self.rarity[columns[known]]
        # A term that the user's limits kept out of the library must stay out.
        if len(new) and self.names and _LIMITS.isdisjoint(self.settings):
            rarity[new] = self.rarity.max()
            axes[new, : self.latent] = _directions([terms.names[t] for t in new], self.latent)
            axes[new, : self.latent] *= _NEW / len(self.names) ** 0.5
            axes[new, self.latent :] = (
                word_vectors([terms.spellings[t] for t in new]) @ self.meanings
            )
        weights = _weights(terms.counts, self.settings, rarity)
        return _centred(_halves(weights @ axes, self.latent), self.mean, self.latent)


_LIMITS = frozenset({"min_df", "max_df", "min_tf", "max_tf"})
_NEW = 1.0


def fit_basis(
    terms: Terms, settings: Mapping[str, Value], families: csr_array
) -> tuple[Basis, Vectors, csr_array]:
    """With each row's point, and each family's words. `families @ rows` sums their rows."""
    counted = np.flatnonzero(~terms.corpus.repeats & (np.diff(terms.counts.indptr) > 0))
    # Never zero, since a word that every document has still tells them from those with no words.
    rarity = (
        term_rarity(terms.counts[counted], str(value(settings, "weighting"))).clip(1e-3) ** _IDF
    )
    weights = _weights(terms.counts, settings, rarity)
    words = csr_array(families @ weights)
    step = max(words.shape[0] // _SAMPLE, words.nnz // _SAMPLE_WORDS) + 1
    sample = unit_sparse_rows(words[::step])
    own = _own_axes(sample)
    vectors = word_vectors(terms.spellings)
    meanings = principal_axes(unit_rows(sample @ vectors), _MEANING_AXES)
    axes = np.hstack([own, vectors @ meanings])
    halves = _halves(weights @ axes, own.shape[1])
    mean = (families.sum(axis=0) @ halves) / max(len(counted), 1)
    language = max(sorted(set(terms.languages)), key=terms.languages.count, default="en")
    basis = Basis(
        dict(settings), language, terms.footers, terms.names, rarity, axes, meanings, mean
    )
    return basis, _centred(halves, mean, basis.latent), words


def _weights(counts: csr_array, settings: Mapping[str, Value], rarity: np.ndarray) -> csr_array:
    return unit_sparse_rows(weigh(counts, str(value(settings, "weighting")), rarity))


def _own_axes(words: csr_array) -> Vectors:
    """From the words that liken one family to another. With no such word there are none."""
    shared = np.flatnonzero(np.bincount(words.indices, minlength=words.shape[1]) > 1)
    count = min(_LATENT_AXES, max(4, words.shape[0] // 2))
    found = latent_axes(unit_sparse_rows(words[:, shared]), count, np.random.default_rng(0))
    axes = np.zeros((words.shape[1], found.shape[1]), dtype=np.float32)
    axes[shared] = found
    return axes


def _directions(names: Sequence[str], width: int) -> Vectors:
    """A row of random signs for each name, the same every time."""
    noise = b"".join(shake_128(name.encode()).digest(width) for name in names)
    return np.sign(np.frombuffer(noise, np.int8).reshape(len(names), width), dtype=np.float32)


def _halves(projected: Vectors, latent: int) -> Vectors:
    return np.hstack([unit_rows(projected[:, :latent]), unit_rows(projected[:, latent:])])


def _centred(halves: Vectors, mean: np.ndarray, latent: int) -> Vectors:
    points = _halves(halves - CENTRING * mean, latent) * halves.any(axis=1, keepdims=True)
    points[:, latent:] *= _MEANING_WEIGHT
    return unit_rows(points)
