"""The library as sorting sees it: one row for a thread or a set of copies, which moves as one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from docgrove.engine.classify.lesson import Lesson
from docgrove.engine.classify.seeds import NEVER
from docgrove.engine.features.centroids import membership, renumber
from docgrove.engine.features.space import Space
from docgrove.engine.features.threads import find_threads
from docgrove.engine.text.corpus import Details
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import Vectors, tfidf, unit_rows

# Who wrote a document counts as a word that is used this often in it.
_AUTHOR_USES = 8


@dataclass(frozen=True, slots=True)
class FamilyTable:
    # For each document, its id and its family's row.
    ids: NDArray[np.int64]
    of_document: NDArray[np.int64]
    # The number of distinct texts in each.
    sizes: NDArray[np.float32]
    vectors: Vectors
    points: Vectors
    counts: csr_array
    # Of the words and authors that several families share.
    weights: csr_array

    def __len__(self) -> int:
        return len(self.sizes)

    def rows(self, ids: Collection[int]) -> NDArray[np.int64]:
        return np.unique(self.of_document[np.isin(self.ids, list(ids))])

    def given(self, lessons: Sequence[Lesson]) -> NDArray[np.int64]:
        """For each row, the position of the lesson that has it as an example, or -1."""
        given = np.full(len(self), -1)
        for position, lesson in enumerate(lessons):
            given[self.rows(lesson.examples)] = position
        return given

    def barred(self, lessons: Sequence[Lesson]) -> NDArray[np.float32]:
        """Rows by lessons: log odds that rule out what was rejected, and 0 elsewhere."""
        odds = np.zeros((len(self), len(lessons)), dtype=np.float32)
        for position, lesson in enumerate(lessons):
            odds[self.rows(lesson.rejected), position] = NEVER
        return odds


def gather(space: Space, terms: Terms) -> FamilyTable:
    corpus, rows = terms.corpus, space.rows(terms.corpus.ids.tolist())
    families = find_threads(terms)
    summing = families.members
    counts = hstack([terms.counts, _AUTHOR_USES * _authors(corpus.details)], format="csr")
    weights = summing @ tfidf(counts)
    shared = np.flatnonzero(np.bincount(weights.indices, minlength=weights.shape[1]) > 1)
    return FamilyTable(
        corpus.ids,
        families.of_row,
        families.sizes,
        unit_rows(summing @ space.vectors[rows]),
        unit_rows(summing @ space.points[rows]),
        summing @ terms.counts,
        weights[:, shared],
    )


def _authors(details: Collection[Details]) -> csr_array:
    addresses = np.array([each.author.rpartition("<")[2].casefold() for each in details])
    authors = csr_array(membership(renumber(addresses)).T * (addresses != "")[:, None])
    authors.eliminate_zeros()
    return authors
