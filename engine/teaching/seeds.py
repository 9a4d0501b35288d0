"""A lesson as points in the library's space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.clustering.vectors import Vectors, unit_rows
from engine.grouping.space import Space
from engine.ontology.related import related_words
from engine.teaching.lesson import Lesson

# The log odds of what cannot be.
NEVER = -1000

# A whole folder may be taught. So many of its documents are enough to compare others with.
_MOST_SEEDS = 200
# From a gap in cosines to log odds.
_CORRECTION = 10


@dataclass(frozen=True, slots=True)
class Seeds:
    lesson: Lesson
    # A row for each that has a place in the space.
    examples: Vectors
    keywords: Vectors
    rejected: Vectors

    @property
    def wanted(self) -> Vectors:
        return np.vstack([self.examples, self.keywords])


def seeds_of(space: Space, lessons: Sequence[Lesson]) -> list[Seeds]:
    """Lessons that say nothing, such as a keyword that the library lacks, are left out."""
    seeds = (_seeds(space, lesson) for lesson in lessons)
    return [each for each in seeds if len(each.wanted)]


def _seeds(space: Space, lesson: Lesson) -> Seeds:
    found = [_keyword(space, keyword) for keyword in lesson.keywords]
    keywords = np.vstack([space.vectors[:0], *(vector for vector in found if vector.any())])
    return Seeds(
        lesson, _vectors(space, lesson.examples), keywords, _vectors(space, lesson.rejected)
    )


def nearness(vectors: Vectors, seeds: Sequence[Seeds]) -> NDArray[np.float32]:
    """Rows by groups: the cosine with the centre of the group's examples and keywords."""
    return vectors @ unit_rows(np.array([each.wanted.sum(axis=0) for each in seeds])).T


def corrections(vectors: Vectors, seeds: Sequence[Seeds], usual: NDArray[np.float32]) -> Vectors:
    """Rows by groups: what to add to the log odds of those that are very like a judged document.

    `usual` is each row's cosine with the nearest centre. Only a closer likeness than that counts.
    """
    columns = []
    for each in seeds:
        wanted = np.maximum(_closeness(vectors, each.wanted), usual)
        columns.append(wanted - usual - (_closeness(vectors, each.rejected) - wanted).clip(0) * 2)
    return _CORRECTION * np.array(columns).T


def _closeness(vectors: Vectors, others: Vectors) -> NDArray[np.float32]:
    """Each vector's cosine with the nearest of the others, and at least 0."""
    return (vectors @ others.T).max(axis=1, initial=0)


def _vectors(space: Space, ids: Sequence[int]) -> Vectors:
    vectors = space.vectors[space.rows_held(ids)]
    # Sorted by content, and with copies counted once.
    distinct = np.unique(vectors[vectors.any(axis=1)], axis=0)
    return distinct[:: len(distinct) // _MOST_SEEDS + 1]


def _keyword(space: Space, keyword: str) -> Vectors:
    """Where no document has the word, its synonyms stand in for it."""
    vector = space.of_words([keyword])
    if vector.any():
        return vector
    # Of a phrase, the library might know only some general word.
    return space.of_words([word for word in related_words(keyword) if word.isalpha()])
