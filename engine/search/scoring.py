"""Finds and ranks the documents that match a query, by BM25F (Robertson and Zaragoza 2009)."""

from collections.abc import Callable, Collection
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.search.index.layout import Field, Ints
from docgrove.engine.search.index.reading import Snapshot
from docgrove.engine.search.query import AllOf, AnyOf, Dated, Filter, Node, Not, Phrase

# One for each row of the index. A miss is minus infinity, so that it survives any sum.
Scores = NDArray[np.float64]
Members = Callable[[Filter], Collection[int]]
MISS = -np.inf

_WEIGHTS = {
    Field.TITLE: 4.0,
    Field.NAME: 2.0,
    Field.AUTHORS: 1.5,
    Field.BODY: 1.0,
    Field.RECIPIENTS: 0.5,
    Field.FORMAT: 0.0,
}
_FIELD_WEIGHTS = np.array([_WEIGHTS[field] for field in Field])
# Counted apart as well, or a few mentions in a short text would outdo the title.
_TITLE_BONUS = 0.25
# BM25's usual saturation and length normalisation.
_K1, _B = 1.2, 0.75
# What two words gain by standing side by side as they were typed, and how many pairs are tried.
_BIGRAM_WEIGHT = 0.5
_MOST_BIGRAMS = 8


class Scorer:
    """Serves one search, and looks each phrase up once however often the query is reworded."""

    def __init__(
        self, snapshot: Snapshot, within: Collection[int] | None, members: Members
    ) -> None:
        self._snapshot = snapshot
        self._catalogue = catalogue = snapshot.catalogue
        self._members = cache(members)
        self._allowed = catalogue.live & (True if within is None else catalogue.among(within))
        self._phrases: dict[tuple[object, ...], tuple[Ints, Scores]] = {}
        # Why a filter could not be used.
        self.message: str | None = None

    def matches(self, node: Node) -> NDArray[np.bool_]:
        return (self._scores(node) > MISS) & self._allowed

    def scores(self, node: Node) -> Scores:
        scores = np.where(self._allowed, self._scores(node), MISS)
        if isinstance(node, AllOf) and np.count_nonzero(scores > MISS) > 1:
            for pair in _bigrams(node)[:_MOST_BIGRAMS]:
                rows, gains = self._phrase(pair)
                scores[rows] += _BIGRAM_WEIGHT * gains
        return scores

    def best(self, scores: Scores, limit: int) -> tuple[int, ...]:
        """The ids of the best hits. Of two that score the same, the newer comes first."""
        rows = np.flatnonzero(scores > MISS)
        if 0 < limit < len(rows):
            rows = rows[scores[rows] >= np.partition(scores[rows], -limit)[-limit]]
        ids = self._catalogue.ids[rows]
        order = np.lexsort((ids, -self._catalogue.days[rows], -scores[rows]))
        return tuple(ids[order[:limit]].tolist())

    def _scores(self, node: Node) -> Scores:
        scores = np.full(len(self._allowed), MISS)
        match node:
            case Phrase():
                rows, found = self._phrase(node)
                scores[rows] = found
            case Dated(first, last):
                scores[(self._catalogue.days >= first) & (self._catalogue.days <= last)] = 0
            case Filter():
                try:
                    scores[self._catalogue.among(self._members(node))] = 0
                except WrongCall as error:
                    self.message = str(error)
            case Not(part):
                scores[self._scores(part) == MISS] = 0
            case AllOf(parts):
                scores[:] = 0
                for part in parts:
                    scores += self._scores(part)
            case AnyOf(parts):
                for more in map(self._scores, parts):
                    scores = np.maximum(np.maximum(scores, more), scores + more)
        return scores

    def _phrase(self, phrase: Phrase) -> tuple[Ints, Scores]:
        key = phrase.fields, phrase.words, phrase.prefix
        if key not in self._phrases:
            counts = self._snapshot.occurrences(*key)
            rows = np.flatnonzero(counts.any(axis=0) & self._catalogue.live)
            lengths = self._catalogue.relative_lengths[:, rows]
            norm = 1 - _B + _B * lengths
            frequencies = _FIELD_WEIGHTS[:, None] * counts[:, rows] / norm
            tf = _saturated(frequencies.sum(axis=0))
            tf += _TITLE_BONUS * _saturated(frequencies[Field.TITLE])
            idf = np.log(1 + (self._snapshot.size - len(rows) + 0.5) / (len(rows) + 0.5))
            self._phrases[key] = rows, idf * tf
        return self._phrases[key]


def _saturated(frequencies: Scores) -> Scores:
    return frequencies / (frequencies + _K1)


def _bigrams(node: AllOf) -> list[Phrase]:
    return [
        Phrase(first.words + second.words, first.fields, second.prefix)
        for first, second in pairwise(node.parts)
        if isinstance(first, Phrase) and isinstance(second, Phrase)
        if first.fields == second.fields and not first.prefix
    ]
