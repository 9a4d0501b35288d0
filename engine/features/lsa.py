"""Embeds documents: latent semantic analysis (LSA) of their TF-IDF, beside their word vectors."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.features.svd import principal_axes, truncated_svd
from docgrove.engine.ontology.enrich import enrich
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.wordnet import wordnet
from docgrove.engine.records import Value
from docgrove.engine.settings import value
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.terms import Terms, count_openings, count_terms, count_unpruned
from docgrove.engine.text.vectors import (
    Vectors,
    inverse_document_frequency,
    tfidf,
    unit_rows,
    word_vectors,
)

# Not quite all of the mean is taken off, so that identical documents keep a direction.
CENTRING = 0.99

_LSA_COMPONENTS = 64
_WORD_VECTOR_COMPONENTS, _WORD_VECTOR_WEIGHT = 64, 0.6
_MIN_DENSITY = 0.1
# A document's first words say what it is. They count again, with this weight beside the whole.
_OPENING_WORDS, _OPENING_WEIGHT = 60, 0.4
# The word that names a subject is common in a library on it, and the whole idf would mute it.
_IDF_POWER = 0.5
# The components of a larger library are found from a sample.
_MAX_ROWS, _MAX_CELLS = 20_000, 4_000_000
_PRUNING = frozenset({"min_df", "max_df", "min_tf", "max_tf"})


@dataclass(frozen=True, slots=True)
class Embedding:
    """The fitted model: all that is needed to put a late arrival where the fit would have."""

    settings: Mapping[str, Value]
    language: str
    # Sorted.
    vocabulary: Sequence[str]
    footers: NDArray[np.uint64]
    idf: Vectors
    # Terms by components: first LSA's, then those of the word vectors.
    components: NDArray[np.float16]
    # Takes a word vector to the latter.
    projection: Vectors
    mean: Vectors

    @property
    def n_lsa(self) -> int:
        return self.components.shape[1] - self.projection.shape[1]

    def terms_of(self, corpus: Corpus, ontology: Ontology | None = None) -> Terms:
        terms = count_unpruned(corpus, self.settings, _lemma, self.language, self.footers)
        return enrich(terms, self.settings, ontology)

    def columns(self, names: Sequence[str]) -> NDArray[np.int64]:
        """Where each term is in the vocabulary, or -1."""
        known = self.vocabulary
        places = [bisect_left(known, name) for name in names]
        found = [name in known[at : at + 1] for name, at in zip(names, places, strict=True)]
        return np.where(found, np.array(places, dtype=np.int64), -1)

    def transform(self, terms: Terms, new_terms: bool = True) -> Vectors:
        """`new_terms` count as rare ones, so that a new subject hangs together."""
        columns = self.columns(terms.names)
        known, new = np.flatnonzero(columns >= 0), np.flatnonzero(columns < 0)
        components = np.zeros((len(columns), self.components.shape[1]), dtype=np.float32)
        idf = np.zeros(len(columns), dtype=np.float32)
        components[known], idf[known] = self.components[columns[known]], self.idf[columns[known]]
        # A term that the user's limits kept out of the library must stay out.
        if new_terms and len(new) and self.vocabulary and _PRUNING.isdisjoint(self.settings):
            idf[new] = self.idf.max()
            signs = _random_signs([terms.names[term] for term in new], self.n_lsa)
            # About the size of a rare word's own components.
            components[new, : self.n_lsa] = signs / len(self.vocabulary) ** 0.5
            vectors = word_vectors([terms.spellings[term] for term in new])
            components[new, self.n_lsa :] = vectors @ self.projection
        weights = _weights(terms, str(value(self.settings, "weighting")), idf)
        return _centred(_unit_blocks(weights @ components, self.n_lsa), self.mean, self.n_lsa)


def extract_terms(
    corpus: Corpus, settings: Mapping[str, Value], ontology: Ontology | None = None
) -> tuple[Terms, Terms]:
    """Under the text settings: the words alone, and the words with the ontology's concepts."""
    words = count_terms(corpus, settings, _lemma)
    return words, enrich(words, settings, ontology)


def fit_embedding(
    terms: Terms, settings: Mapping[str, Value], threads: csr_array, random_state: int = 0
) -> tuple[Embedding, Vectors, csr_array]:
    """With each row's point and each thread's TF-IDF. `threads @ rows` sums a thread's rows."""
    weighting = str(value(settings, "weighting"))
    # Never zero, since a word that every document has still tells them from those with no words.
    idf = inverse_document_frequency(terms.counts[~terms.corpus.repeats], weighting).clip(1e-3)
    if weighting == "sublinear":
        idf **= _IDF_POWER
    weights = _weights(terms, weighting, idf)
    summed = csr_array(threads @ weights)
    sample = unit_rows(summed[:: max(summed.shape[0] // _MAX_ROWS, summed.nnz // _MAX_CELLS) + 1])
    components, projection = _components(sample, terms.spellings, random_state)
    n_lsa = components.shape[1] - projection.shape[1]
    points = _unit_blocks(weights @ components, n_lsa)
    mean = _balanced_mean(points, threads.sum(axis=0) * points.any(axis=1))
    language = max(sorted(set(terms.languages)), key=terms.languages.count, default="en")
    arrays = idf, components.astype(np.float16), projection, mean
    embedding = Embedding(dict(settings), language, terms.names, terms.footers, *arrays)
    return embedding, _centred(points, mean, n_lsa), summed


def shared_terms(weights: csr_array) -> NDArray[np.int64]:
    """The columns that two rows or more have. Any other likens its row to nothing."""
    return np.flatnonzero(np.bincount(weights.indices, minlength=weights.shape[1]) > 1)


def _weights(terms: Terms, weighting: str, idf: Vectors) -> csr_array:
    opening = tfidf(count_openings(terms, _OPENING_WORDS), weighting, idf)
    return unit_rows(tfidf(terms.counts, weighting, idf) + np.float32(_OPENING_WEIGHT) * opening)


def _lemma(word: str) -> str:
    return wordnet().lemma(word)


def _components(weights: csr_array, spellings: Sequence[str], seed: int) -> tuple[Vectors, Vectors]:
    shared, count = shared_terms(weights), min(_LSA_COMPONENTS, max(4, weights.shape[0] // 2))
    # Both halves are mostly products of matrices, which let go of Python's lock.
    with ThreadPoolExecutor(1) as beside:
        decomposition = beside.submit(truncated_svd, unit_rows(weights[:, shared]), count, seed)
        vectors = word_vectors(spellings)
        projection = principal_axes(unit_rows(weights @ vectors), _WORD_VECTOR_COMPONENTS)
        vectors = vectors @ projection
    lsa = decomposition.result()
    components = np.pad(vectors, ((0, 0), (lsa.shape[1], 0)))
    components[shared, : lsa.shape[1]] = lsa
    return components, projection


def _random_signs(names: Sequence[str], width: int) -> Vectors:
    """A row for each name, the same every time."""
    noise = b"".join(shake_128(name.encode()).digest(width) for name in names)
    return np.sign(np.frombuffer(noise, np.int8).reshape(len(names), width), dtype=np.float32)


def _unit_blocks(points: Vectors, n_lsa: int) -> Vectors:
    """In place: each row's LSA, and its word vector, at unit length."""
    for block in np.hsplit(points, [n_lsa]):
        block[:] = unit_rows(block)
    return points


def _balanced_mean(points: Vectors, sample_weight: np.ndarray) -> Vectors:
    """A mean in which a subject that fills most of the library has less than its share.

    Seen from the plain mean, all the other subjects would lie in one direction.
    """
    density = points @ (sample_weight @ points) / max(sample_weight.sum(), 1)
    weights = sample_weight / np.maximum(density, _MIN_DENSITY)
    return (weights @ points) / max(weights.sum(), 1e-6)


def _centred(points: Vectors, mean: Vectors, n_lsa: int) -> Vectors:
    """In place. A block that is at zero says nothing, and stays there."""
    blocks = zip(np.hsplit(points, [n_lsa]), np.hsplit(mean, [n_lsa]), strict=True)
    for (block, middle), weight in zip(blocks, (1, _WORD_VECTOR_WEIGHT), strict=True):
        np.subtract(block, CENTRING * middle, out=block, where=block.any(axis=1, keepdims=True))
        np.multiply(unit_rows(block), weight, out=block)
    return unit_rows(points)
