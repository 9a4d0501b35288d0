"""Turns a document's terms into a point: what it says, beside what its words mean."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.features.samples import CENTRING, shared_terms
from docgrove.engine.features.svd import latent_axes, principal_axes
from docgrove.engine.ontology.enrich import enrich
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Value
from docgrove.engine.settings import value
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.terms import Terms, tally_terms
from docgrove.engine.text.vectors import (
    Vectors,
    inverse_document_frequency,
    unit_rows,
    weigh,
    word_vectors,
)

_LATENT_AXES = 128
_MEANING_AXES = 64
_MEANING_WEIGHT = 0.6
_LEAST_CROWDING = 0.1
# The axes of a larger library are found from a sample.
_SAMPLE, _SAMPLE_WORDS = 20_000, 4_000_000
_LIMITS = frozenset({"min_df", "max_df", "min_tf", "max_tf"})


@dataclass(frozen=True, slots=True)
class Basis:
    """All that is needed to put a late arrival where the fit would have put it."""

    settings: Mapping[str, Value]
    language: str
    footers: NDArray[np.uint64]
    # Sorted.
    names: Sequence[str]
    rarity: NDArray[np.float32]
    # Terms by axes: first the library's own, from latent semantic analysis, then those of meaning.
    axes: NDArray[np.float16]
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
        places = [bisect_left(self.names, name) for name in names]
        found = [name in self.names[at : at + 1] for name, at in zip(names, places, strict=True)]
        return np.where(found, np.array(places, dtype=np.int64), -1)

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
            # About the size of a rare word's own components.
            axes[new, : self.latent] /= len(self.names) ** 0.5
            vectors = word_vectors([terms.spellings[term] for term in new])
            axes[new, self.latent :] = vectors @ self.meanings
        weights = _weights(terms.counts, self.settings, rarity)
        return _centred(_halves(weights @ axes, self.latent), self.mean, self.latent)


def fit_basis(
    terms: Terms, settings: Mapping[str, Value], families: csr_array
) -> tuple[Basis, Vectors, csr_array]:
    """With each row's point, and each family's words. `families @ rows` sums their rows."""
    weighting = str(value(settings, "weighting"))
    # Never zero, since a word that every document has still tells them from those with no words.
    rarity = inverse_document_frequency(terms.counts[~terms.corpus.repeats], weighting).clip(1e-3)
    weights = _weights(terms.counts, settings, rarity)
    words = csr_array(families @ weights)
    step = max(words.shape[0] // _SAMPLE, words.nnz // _SAMPLE_WORDS) + 1
    axes, meanings = _axes(unit_rows(words[::step]), terms.spellings)
    halves = _halves(weights @ axes, axes.shape[1] - meanings.shape[1])
    mean = _middle(halves, families.sum(axis=0) * halves.any(axis=1))
    language = max(sorted(set(terms.languages)), key=terms.languages.count, default="en")
    compact = axes.astype(np.float16)
    basis = Basis(
        dict(settings), language, terms.footers, terms.names, rarity, compact, meanings, mean
    )
    return basis, _centred(halves, mean, basis.latent), words


def _weights(counts: csr_array, settings: Mapping[str, Value], rarity: np.ndarray) -> csr_array:
    return unit_rows(weigh(counts, str(value(settings, "weighting")), rarity))


def _axes(words: csr_array, spellings: Sequence[str]) -> tuple[Vectors, Vectors]:
    """`Basis.axes` and `Basis.meanings`."""
    vectors = word_vectors(spellings)
    meanings = principal_axes(unit_rows(words @ vectors), _MEANING_AXES)
    vectors = vectors @ meanings
    shared, count = shared_terms(words), min(_LATENT_AXES, max(4, words.shape[0] // 2))
    own = latent_axes(unit_rows(words[:, shared]), count, np.random.default_rng(0))
    axes = np.pad(vectors, ((0, 0), (own.shape[1], 0)))
    axes[shared, : own.shape[1]] = own
    return axes, meanings


def _directions(names: Sequence[str], width: int) -> Vectors:
    """A row of random signs for each name, the same every time."""
    noise = b"".join(shake_128(name.encode()).digest(width) for name in names)
    return np.sign(np.frombuffer(noise, np.int8).reshape(len(names), width), dtype=np.float32)


def _halves(projected: Vectors, latent: int) -> Vectors:
    """In place: each row's latent part, and its meaning, at unit length."""
    for half in np.hsplit(projected, [latent]):
        half[:] = unit_rows(half)
    return projected


def _middle(halves: Vectors, counts: np.ndarray) -> NDArray[np.float32]:
    """A mean in which a subject that fills most of the library has less than its share.

    Seen from the plain mean, all the other subjects would lie in one direction.
    """
    crowding = halves @ (counts @ halves) / max(counts.sum(), 1)
    weights = counts / np.maximum(crowding, _LEAST_CROWDING)
    return (weights @ halves) / max(weights.sum(), 1e-6)


def _centred(halves: Vectors, mean: np.ndarray, latent: int) -> Vectors:
    """In place. A half that is at zero says nothing, and stays there."""
    parts = zip(np.hsplit(halves, [latent]), np.hsplit(mean, [latent]), strict=True)
    for (half, middle), weight in zip(parts, (1, _MEANING_WEIGHT), strict=True):
        np.subtract(half, CENTRING * middle, out=half, where=half.any(axis=1, keepdims=True))
        np.multiply(unit_rows(half), weight, out=half)
    return unit_rows(halves)
