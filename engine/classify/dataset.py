"""What a classifier learns from: the user's examples, and the library's features."""

from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from docgrove.engine.features.centroids import Labels, Rows, membership, renumber
from docgrove.engine.features.space import Space
from docgrove.engine.features.threads import find_threads
from docgrove.engine.ontology.related import related_words
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import Vectors, tfidf, unit_rows

# Those documents, with all their zones.
Load = Callable[[Collection[int]], Corpus]

# The log odds of what cannot be.
NEVER = -1000
# A whole folder may be taught. So many of its documents are enough to compare others with.
_MOST_SEEDS = 200
# Who wrote a document counts as a word that is used this often in it.
_AUTHOR_USES = 8
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True, slots=True)
class Examples:
    """What the user has said about one of their groups."""

    group: int
    documents: tuple[int, ...] = ()
    keywords: tuple[str, ...] = ()
    rejected: tuple[int, ...] = ()
    name: str = ""


@dataclass(frozen=True, slots=True)
class Seeds:
    """The same as rows in the library's space."""

    examples: Examples
    # The documents, then the keywords.
    vectors: Vectors
    keywords: Vectors
    # How many of the documents differ.
    n_documents: int


def in_batches(load: Load, ids: Sequence[int]) -> Iterator[Corpus]:
    """So that memory does not grow with their number."""
    return (load(ids[at : at + _ROWS_AT_ONCE]) for at in range(0, len(ids), _ROWS_AT_ONCE))


def embed_examples(space: Space, groups: Sequence[Examples]) -> list[Seeds]:
    """Those that say nothing, such as a keyword that the library lacks, are left out."""
    seeds = []
    for examples in groups:
        found = (_embed_keyword(space, keyword) for keyword in examples.keywords)
        keywords = np.vstack([space.vectors[:0], *(vector for vector in found if vector.any())])
        rows = _distinct_rows(space, examples.documents)
        vectors = np.vstack([space.vectors[rows], keywords])
        seeds.append(Seeds(examples, vectors, keywords, len(rows)))
    return [each for each in seeds if len(each.vectors)]


def _distinct_rows(space: Space, ids: Sequence[int]) -> Rows:
    """In an order that depends on content alone, with copies counted once."""
    rows = space.rows_held(ids)
    rows = rows[space.vectors[rows].any(axis=1)]
    distinct = rows[np.unique(space.points[rows], axis=0, return_index=True)[1]]
    return distinct[:: len(distinct) // _MOST_SEEDS + 1]


def _embed_keyword(space: Space, keyword: str) -> Vectors:
    """Where no document has the word, its synonyms stand in for it."""
    if (vector := space.of_words([keyword])).any():
        return vector
    # Of a phrase, the library might know only some general word.
    return space.of_words([word for word in related_words(keyword) if word.isalpha()])


class Dataset:
    """A row for each thread or set of copies, which moves as one, and a class for each group."""

    def __init__(self, space: Space, terms: Terms) -> None:
        self.space, self.counts, self.threads = space, terms.counts, find_threads(terms)
        self.ids, self.sizes, members = terms.corpus.ids, self.threads.sizes, self.threads.members
        rows = space.rows(self.ids.tolist())
        self.vectors = unit_rows(members @ space.vectors[rows])
        self.points = unit_rows(members @ space.points[rows])
        weights = members @ tfidf(hstack([terms.counts, _AUTHOR_USES * _authors(terms)], "csr"))
        # Of the words and authors that several rows share.
        self.tfidf = weights[:, np.bincount(weights.indices, minlength=weights.shape[1]) > 1]
        self._teach(())

    def taught(self, seeds: Sequence[Seeds]) -> Self:
        """The same rows, which are slow to make, with those classes."""
        data = copy(self)
        data._teach(seeds)
        return data

    def _teach(self, seeds: Sequence[Seeds]) -> None:
        self.seeds = seeds
        # Each example's class, and -1 for the other rows.
        self.y: Labels = np.full(len(self), -1)
        # Rows by classes: log odds that rule out what was rejected, and the cosine with the seeds.
        self.barred = np.zeros((len(self), len(seeds)), dtype=np.float32)
        sums = np.vstack([self.vectors[:0], *(each.vectors.sum(axis=0) for each in seeds)])
        self.to_seeds = self.vectors @ unit_rows(sums).T
        for label, each in enumerate(seeds):
            self.y[self.rows(each.examples.documents)] = label
            self.barred[self.rows(each.examples.rejected), label] = NEVER

    def __len__(self) -> int:
        return len(self.sizes)

    def rows(self, ids: Collection[int]) -> Rows:
        return np.unique(self.threads.of_row[np.isin(self.ids, list(ids))])

    def rows_of(self, ids: Labels) -> Rows:
        """One for each id, in their order."""
        order = np.argsort(self.ids)
        return self.threads.of_row[order[np.searchsorted(self.ids[order], ids)]]

    def predict(self, scores: Vectors) -> Labels:
        """An example keeps its class, whatever it scores."""
        return np.where(self.y >= 0, self.y, scores.argmax(axis=1))


def _authors(terms: Terms) -> csr_array:
    addresses = np.array([details.sender for details in terms.corpus.details])
    return csr_array(membership(np.where(addresses == "", -1, renumber(addresses))).T)
