"""Finds and scores the documents that match a query, by BM25F (Robertson and Zaragoza 2009)."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.search.index.layout import Field, Ints
from docgrove.engine.search.index.reading import Occurrences, Snapshot
from docgrove.engine.search.names import Names
from docgrove.engine.search.query import (
    EVERYWHERE,
    AllOf,
    AnyOf,
    Dated,
    Filter,
    Node,
    Not,
    Phrase,
)
from docgrove.engine.text.languages import CODES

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
# What another form of a word counts for, and a folder's name against the file's own.
_FORM_WEIGHT = 0.5


@dataclass(frozen=True, slots=True)
class Term:
    """A phrase with all its forms. The arrays run beside `rows`, the documents that have it."""

    rows: Ints
    is_as_typed: NDArray[np.bool_]
    # The weighted count in the text, and the other fields' part of BM25F's frequency.
    in_text: Scores
    elsewhere: Scores
    bonus: Scores
    idf: float
    scores: Scores
    occurrences: Occurrences


def saturated(frequencies: Scores) -> Scores:
    return frequencies / (frequencies + _K1)


def length_norm(relative_lengths: Scores) -> Scores:
    return 1 - _B + _B * relative_lengths


class Scorer:
    """Serves one search, and looks each phrase up once however often the query is reworded."""

    def __init__(
        self, snapshot: Snapshot, names: Names, within: Collection[int] | None, members: Members
    ) -> None:
        self.snapshot = snapshot
        self._catalogue = catalogue = snapshot.catalogue
        self._names = names
        self._members = cache(members)
        self._allowed = catalogue.live & (True if within is None else catalogue.among(within))
        self._terms: dict[Phrase, Term] = {}
        # Why a filter could not be used.
        self.message: str | None = None

    def matches(self, node: Node) -> NDArray[np.bool_]:
        return (self._scores(node) > MISS) & self._allowed

    def scores(self, node: Node) -> Scores:
        return np.where(self._allowed, self._scores(node), MISS)

    def best(self, scores: Scores, limit: int) -> Ints:
        """The rows of the best hits. Of two that score the same, the newer comes first."""
        rows = np.flatnonzero(scores > MISS)
        if 0 < limit < len(rows):
            rows = rows[scores[rows] >= np.partition(scores[rows], -limit)[-limit]]
        catalogue = self._catalogue
        return rows[np.lexsort((catalogue.ids[rows], -catalogue.days[rows], -scores[rows]))[:limit]]

    def term(self, phrase: Phrase) -> Term:
        if (term := self._terms.get(phrase)) is None:
            term = self._terms[phrase] = self._looked_up(phrase)
        return term

    def is_absent(self, phrase: Phrase) -> bool:
        """Whether no document of the library has it in any form."""
        return not len(self.term(phrase).rows)

    def _scores(self, node: Node) -> Scores:
        scores = np.full(len(self._allowed), MISS)
        match node:
            case Phrase():
                term = self.term(node)
                scores[term.rows] = term.scores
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

    def _looked_up(self, phrase: Phrase) -> Term:
        catalogue, size = self._catalogue, len(self._allowed)
        typed = self.snapshot.phrase(phrase.fields, phrase.words, phrase.prefix)
        others = self._other_forms(phrase)
        named = self._named(phrase)
        named_as_typed = self._named(replace(phrase, forms=())) if len(named) else named

        places = np.concatenate([typed.places, others.places, Field.NAME * size + named])
        lesser = _FORM_WEIGHT * np.concatenate([others.counts, np.ones(len(named))])
        counts = np.concatenate([typed.counts, lesser])
        fields, in_rows = np.divmod(places, max(size, 1))
        as_typed, held = np.zeros((2, size), np.bool_)
        held[in_rows] = as_typed[in_rows[: len(typed.counts)]] = as_typed[named_as_typed] = True
        rows = np.flatnonzero(held)
        columns = np.empty(size, np.int64)
        columns[rows] = np.arange(len(rows))
        table = np.bincount(fields * len(rows) + columns[in_rows], counts, len(Field) * len(rows))
        live = catalogue.live[rows]
        table, rows = table.reshape(len(Field), -1)[:, live], rows[live]

        norms = length_norm(catalogue.lengths[:, rows] / catalogue.usual_lengths[:, None])
        frequencies = _FIELD_WEIGHTS[:, None] * table / norms
        total, bonus = frequencies.sum(axis=0), _TITLE_BONUS * saturated(frequencies[Field.TITLE])
        idf = float(np.log(1 + (self.snapshot.size - len(rows) + 0.5) / (len(rows) + 0.5)))
        return Term(
            rows=rows,
            is_as_typed=as_typed[rows],
            in_text=table[Field.BODY],
            elsewhere=total - frequencies[Field.BODY],
            bonus=bonus,
            idf=idf,
            scores=idf * (saturated(total) + bonus),
            occurrences=Occurrences.joined([typed, others]),
        )

    def _other_forms(self, phrase: Phrase) -> Occurrences:
        # Forms that differ only in their last word are looked up together.
        endings = defaultdict(list)
        for form in phrase.forms:
            endings[form.language, form.words[:-1]].append(form.words[-1])
        parts = []
        for (language, before), words in endings.items():
            if before:
                found = [self.snapshot.phrase(phrase.fields, (*before, word)) for word in words]
            else:
                found = [self.snapshot.any_of(phrase.fields, words)]
            if language:
                allowed = np.tile(self._catalogue.languages == CODES.index(language), len(Field))
                found = [each.only(allowed) for each in found]
            parts += found
        return Occurrences.joined(parts)

    def _named(self, phrase: Phrase) -> Ints:
        ids = self._names.documents(phrase) if phrase.fields == EVERYWHERE else ()
        return np.flatnonzero(self._catalogue.among(ids)) if ids else np.empty(0, np.int64)
