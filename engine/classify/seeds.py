"""A lesson as points in the library's space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.classify.lesson import Lesson
from docgrove.engine.features.space import Space
from docgrove.engine.ontology.related import related_words
from docgrove.engine.text.vectors import Vectors, unit_rows

# The log odds of what cannot be.
NEVER = -1000

# A whole folder may be taught. So many of its documents are enough to compare others with.
_MOST_SEEDS = 200


@dataclass(frozen=True, slots=True)
class Seeds:
    lesson: Lesson
    # A row for each that has a place in the space.
    examples: Vectors
    keywords: Vectors
    # Not blended with their neighbours, which would hide what sets them apart.
    accepted: Vectors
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
    examples, rejected = _rows(space, lesson.examples), _rows(space, lesson.rejected)
    return Seeds(
        lesson, space.vectors[examples], keywords, space.points[examples], space.points[rejected]
    )


def nearness(vectors: Vectors, seeds: Sequence[Seeds]) -> NDArray[np.float32]:
    """Rows by groups: the cosine with the centre of the group's examples and keywords."""
    return vectors @ unit_rows(np.array([each.wanted.sum(axis=0) for each in seeds])).T


def _rows(space: Space, ids: Sequence[int]) -> NDArray[np.int64]:
    """In an order that depends on content alone, with copies counted once."""
    rows = space.rows_held(ids)
    rows = rows[space.vectors[rows].any(axis=1)]
    distinct = rows[np.unique(space.points[rows], axis=0, return_index=True)[1]]
    return distinct[:: len(distinct) // _MOST_SEEDS + 1]


def _keyword(space: Space, keyword: str) -> Vectors:
    """Where no document has the word, its synonyms stand in for it."""
    vector = space.of_words([keyword])
    if vector.any():
        return vector
    # Of a phrase, the library might know only some general word.
    return space.of_words([word for word in related_words(keyword) if word.isalpha()])
