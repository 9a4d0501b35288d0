"""Ranks the hits of a query: by BM25F, then the best of them by passage and by meaning."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.search.index.layout import Field, Ints
from docgrove.engine.search.keywords import Keywords
from docgrove.engine.search.query import AllOf, Phrase
from docgrove.engine.search.scoring import MISS, Scorer, Scores, Term, length_norm, saturated

# A unit vector for each row of the index, or None while there are none.
Points = Callable[[], NDArray[np.float32] | None]

# So many of the best documents are scored again, by where the words stand in them.
_RESCORED = 200
# In words: a passage, and a stretch about as long as a sentence.
_PASSAGE, _SENTENCE = 200, 20
# Beside the best passage's score: the weight of the whole document's, that of the words that share
# a sentence, and that of two words that stand as they were typed.
_SUPPORT = 0.25
# Pseudo-relevance feedback (Rocchio 1971): how many of the best hits stand for the query's meaning,
# what the cosine with them weighs, and the share of the best score that needs no word at all.
_FEEDBACK_HITS = 3
_FEEDBACK_WEIGHT = 4.0
_WORDLESS = 0.1
# A document that lacks words is listed for this share of the best score, or for this cosine.
_LEAST_SHARE = 0.3
_LEAST_COSINE = 0.5
_MOST_PARTIAL = 100


@dataclass(frozen=True, slots=True)
class Ranking:
    scores: Scores
    # Whether it lists documents that lack some of the words.
    is_partial: bool = False


def rank(keywords: Keywords, scorer: Scorer, points: Points, few: float) -> Ranking:
    """A few keywords give the documents that have them all, unless those are `few` and poor."""
    scores = scorer.scores(keywords.root)
    if not keywords.phrases:
        return Ranking(scores)
    if not keywords.is_sentence:
        ranked, together = _with_all_words(keywords, scorer, scores)
        if together or len(keywords.loose) < 2 or np.count_nonzero(scores > MISS) >= few:
            return Ranking(ranked)
    return Ranking(_with_some_words(keywords, scorer, scores > MISS, points), is_partial=True)


def _with_all_words(keywords: Keywords, scorer: Scorer, scores: Scores) -> tuple[Scores, bool]:
    """Also says whether any has them in one passage. Those come first, then the forms as typed."""
    terms = [scorer.term(phrase) for phrase in keywords.phrases]
    as_typed = np.zeros(len(scores))
    for term in terms:
        as_typed[term.rows] += term.is_as_typed
    # More than any score can come to.
    step = 4 * sum(term.idf for term in terms) + scores.max(initial=0) + 1
    tiers = step * (as_typed == len(terms))
    if len(keywords.in_order) == 1:
        return scores + tiers, True
    rows = np.sort(scorer.best(scores + tiers, _RESCORED))
    rescored, together = _by_passage(keywords, scorer, rows, scores[rows])
    # Whatever was not scored again stays behind all that was.
    scores = scores + tiers
    scores[rows] = rescored + tiers[rows] + step * (2 + 2 * together)
    return scores, bool(together.any())


def _with_some_words(
    keywords: Keywords, scorer: Scorer, has_all: NDArray[np.bool_], points: Points
) -> Scores:
    allowed = scorer.matches(AllOf(keywords.conditions))
    scores, coverage = np.zeros((2, len(allowed)))
    for term in map(scorer.term, keywords.phrases):
        scores[term.rows] += term.scores
        coverage[term.rows] += term.idf
    has_some = np.zeros_like(allowed)
    for phrase in keywords.loose:
        has_some[scorer.term(phrase).rows] = True
    # Its length holds a long document's score down, so the words that it has speak for it too.
    rows = np.sort(scorer.best(np.where(allowed & has_some, scores + coverage, MISS), _RESCORED))
    if not len(rows):
        return np.full(len(allowed), MISS)
    scores[rows] = _by_passage(keywords, scorer, rows, scores[rows])[0]
    scores = np.where(allowed, scores / scores[rows].max(), 0)

    cosines = np.zeros(len(scores))
    if (vectors := points()) is not None:
        best = rows[np.argsort(-scores[rows], kind="stable")[:_FEEDBACK_HITS]]
        weights = (scores[best] ** 3).astype(np.float32)
        cosines = vectors @ (weights / weights.sum() @ vectors[best])
    is_near = scores >= _LEAST_SHARE if keywords.is_sentence else has_some
    is_near = (is_near | (cosines >= _LEAST_COSINE)) & allowed & ~has_all
    # As a factor, so that a wrong best hit does not lift its neighbours over better matches.
    scores = (scores + _WORDLESS) * (1 + _FEEDBACK_WEIGHT * np.maximum(cosines, 0))
    is_listed = has_all.copy()
    is_listed[scorer.best(np.where(is_near, scores, MISS), _MOST_PARTIAL)] = True
    return np.where(is_listed, scores, MISS)


def _by_passage(
    keywords: Keywords, scorer: Scorer, rows: Ints, whole: Scores
) -> tuple[Scores, NDArray[np.bool_]]:
    """For those rows: a new score, and whether one passage has all the phrases.

    A passage starts at any hit (Kaszkiel and Zobel 2001). The title and the other fields count as
    a part of each.
    """
    catalogue = scorer.snapshot.catalogue
    wanted = np.zeros((len(Field), len(catalogue.ids)), np.bool_)
    wanted[:, rows] = True
    hits = {
        phrase: _Hits(scorer.term(phrase), rows, wanted)
        for phrase in dict.fromkeys(keywords.in_order)
    }
    sought = [hits[phrase] for phrase in keywords.phrases]
    openings = np.arange(len(rows)) << 32
    starts = np.sort(np.concatenate([openings, *(each.in_text for each in sought)]))
    owners, firsts = starts >> 32, starts.searchsorted(openings)
    lengths = np.minimum(catalogue.lengths[Field.BODY, rows], _PASSAGE)
    norms = length_norm(lengths / min(catalogue.usual_lengths[Field.BODY], _PASSAGE))

    passages, sentences = np.zeros((2, len(starts)))
    has_all = np.ones(len(starts), np.bool_)
    for each in sought:
        term, before = each.term, each.in_text.searchsorted(starts)
        counts = each.in_text.searchsorted(starts + _PASSAGE) - before
        frequencies = counts * (each.weights() / norms)[owners] + each.of(term.elsewhere)[owners]
        passages += term.idf * (saturated(frequencies) + each.of(term.bonus)[owners])
        sentences += term.idf * (each.in_text.searchsorted(starts + _SENTENCE) > before)
        has_all &= frequencies > 0

    if not len(rows):
        return whole, has_all
    support = whole + np.maximum.reduceat(sentences, firsts)
    for first, second in pairwise(keywords.in_order):
        support += _side_by_side(first, hits[first], hits[second], len(rows))
    scores = np.maximum.reduceat(passages, firsts) + _SUPPORT * support
    return scores, np.logical_or.reduceat(has_all, firsts)


class _Hits:
    """Where a term stands in some rows, which are numbered afresh from zero."""

    def __init__(self, term: Term, rows: Ints, wanted: NDArray[np.bool_]) -> None:
        self.term = term
        self.positions = np.sort(term.occurrences.positions(wanted.ravel()))
        fields, in_rows = np.divmod(self.positions >> 32, wanted.shape[1])
        self.owners = rows.searchsorted(in_rows)
        self.in_text = (self.owners << 32 | self.positions & 0xFFFFFFFF)[fields == Field.BODY]
        self._columns, self._held = _locate(rows, term)

    def of(self, values: Scores) -> Scores:
        """One of the term's arrays, for these rows."""
        found = np.zeros(len(self._held))
        found[self._held] = values[self._columns[self._held]]
        return found

    def weights(self) -> Scores:
        """What a hit in each row's text counts for, on average over its forms."""
        counts = np.bincount(self.in_text >> 32, minlength=len(self._held))
        return self.of(self.term.in_text) / np.maximum(counts, 1)


def _locate(rows: Ints, term: Term) -> tuple[Ints, NDArray[np.bool_]]:
    """Where each row is among the term's, and whether it is there at all."""
    columns = term.rows.searchsorted(rows)
    return columns, np.append(term.rows, -1)[columns] == rows


def _side_by_side(phrase: Phrase, first: _Hits, second: _Hits, rows: int) -> Scores:
    following = first.positions + len(phrase.words)
    is_followed = np.append(second.positions, -1)[second.positions.searchsorted(following)]
    counts = np.bincount(first.owners[is_followed == following], minlength=rows)
    return (first.term.idf + second.term.idf) / 2 * saturated(counts.astype(np.float64))


def lacking(phrases: Sequence[Phrase], scorer: Scorer, rows: Ints) -> list[tuple[str, ...]]:
    """For each row, the loose words that it has in no form."""
    absent = [~_locate(rows, scorer.term(phrase))[1] for phrase in phrases]
    return [
        tuple(phrase.loose for phrase, lacks in zip(phrases, absent, strict=True) if lacks[place])
        for place in range(len(rows))
    ]
