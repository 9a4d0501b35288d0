"""Scores a name by how well the documents that bear it out agree with a group: Cohen's kappa.

Kappa is the F1 of the name as a test for the group, less what chance would give. Phrases, subjects,
folders and senders are all scored so, and can therefore be compared.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from docgrove.engine.labels.grammar import from_sender, joined
from docgrove.engine.labels.phrases import MOST_WORDS, Indexes
from docgrove.engine.labels.sampling import Sample

# How much of the comparison is with the siblings. The rest is with the whole library.
_SIBLINGS = 0.7
# What one document's passing use counts for. It is taken off, as chance.
_CHANCE = 0.5
# What is frequent in a group gains this much, and must do where nothing sets the group apart.
FREQUENCY = 0.3


class Match(NamedTuple):
    feature: int
    kappa: float
    # The share of the group that has the feature.
    coverage: float
    # Gives the sampled rows of the group that have it.
    holders: Callable[[], Indexes]


@dataclass(frozen=True, slots=True)
class Choice:
    text: str
    language: str
    score: float
    coverage: float = 0
    # From the top of an ontology down to the concept that it names, if it names one.
    path: tuple[str, ...] = ()
    # It is one of the user's concepts, the group's main kind, or a firm's or a product's name.
    is_own: bool = False
    is_kind: bool = False
    is_name: bool = False
    # It is a whole noun phrase, and no last resort.
    is_presentable: bool = True
    holders: Callable[[], Indexes] | None = field(default=None, compare=False)


class Agreement:
    """Between the groups of a tree and some features of its documents."""

    def __init__(self, sample: Sample, *views: csr_array) -> None:
        """A view is sampled rows by features, from 0 to 1. All have the same cells above 0."""
        self._sample, self._rows = sample, views[0]
        totals = [totals_of(sample, view) for view in views]
        self._starts, self._features = totals[0].indptr, totals[0].indices
        self._totals = np.array([each.data for each in totals])
        self._sizes = sample.weights.sum(axis=1).tolist()

    def best(self, node: int, count: int) -> list[Match]:
        """By their mean kappa over the views, the highest first."""
        features, hits = self._of(node)
        size, rows = self._sizes[node], self._sample.of(node)[0]
        coverage = hits.max(axis=0) / (size or 1)
        sure = np.maximum(hits - _CHANCE * size * (len(rows) - 1) / max(1, len(rows)) ** 2, 0)
        frequent = np.sort(_highest(sure.sum(axis=0), 12 * count))
        features, sure, coverage = features[frequent], sure[:, frequent], coverage[frequent]
        kappas = (
            _SIBLINGS * self._kappa(sure, size, features, self._sample.parents[node])
            + (1 - _SIBLINGS) * self._kappa(sure, size, features, len(self._sizes) - 1)
            + FREQUENCY * sure / (size or 1)
        ).mean(axis=0)
        # Rounding errors depend on the order of the rows, and must not break a tie.
        kappas = kappas.round(4)
        best = _highest(kappas, count)
        found = zip(*(each[best].tolist() for each in (features, kappas, coverage)), strict=True)
        return [
            Match(feature, kappa, share, partial(self._holders, rows, feature))
            for feature, kappa, share in found
        ]

    def _kappa(
        self, hits: NDArray[np.float32], size: float, features: Indexes, among: int
    ) -> NDArray[np.float32]:
        known, totals = self._of(among)
        claimed = totals[:, np.searchsorted(known, features)]
        # A group that is all there is has nothing to be mistaken for.
        chance = claimed * size / self._sizes[among] if size < 0.999 * self._sizes[among] else 0
        return 2 * np.maximum(hits - chance, 0) / np.maximum(claimed + size - 2 * chance, 1e-3)

    def _of(self, node: int) -> tuple[Indexes, NDArray[np.float32]]:
        span = slice(*self._starts[node : node + 2])
        return self._features[span], self._totals[:, span]

    def _holders(self, rows: NDArray[np.int32], feature: int) -> Indexes:
        span = slice(*self._columns.indptr[feature : feature + 2])
        holders = self._columns.indices[span][self._columns.data[span] >= 0.25]
        return np.intersect1d(holders, rows, assume_unique=True)

    @cached_property
    def _columns(self) -> csc_array:
        return self._rows.tocsc()


def totals_of(sample: Sample, view: csr_array) -> csr_array:
    """Nodes by features, with sorted indices. Transposing sorts them in linear time."""
    return (view.T.tocsr() @ sample.weights.T.tocsr()).T.tocsr()


def _highest(values: NDArray[np.float32], count: int) -> Indexes:
    """Where the highest positive values are, in order, and on a tie the earliest."""
    least = np.partition(values, -count)[-count] if len(values) > count else 0
    found = np.flatnonzero((values >= least) & (values > 0))
    return found[np.argsort(-values[found], kind="stable")[:count]]


# A group's choices against each other

_COMBINED = 6
# A name covers most of a group from this share on, and a good part of it from this.
MOST, _PART = 0.6, 0.25
# A concept gives way to a narrower one, and to a name, that scores this much of what it does.
_NARROWER, _NAME = 0.75, 0.55
_PAIR_PRIOR = 0.7
_JUST_ABOVE, _DEEPEST = 1.05, 5


def rank(choices: Sequence[Choice]) -> list[Choice]:
    """The best first, with "Acme invoices" and "Cars and motorcycles" added."""
    concepts = [each for each in choices if each.path]
    ranked = sorted((_lifted(each, concepts) for each in choices), key=lambda each: -each.score)
    compounds = [*_qualified_kinds(ranked), *_pairs(ranked[:_COMBINED])]
    ranked += [each for each in compounds if len(each.text.split()) <= MOST_WORDS]
    return sorted(ranked, key=lambda choice: -choice.score)


def _lifted(choice: Choice, concepts: Sequence[Choice]) -> Choice:
    """Above the broader concepts that it comes near: hockey over sport, Vim over text editors."""
    if choice.path:
        least, depth = _NARROWER, len(choice.path)
        broader = [each for each in concepts if each.path == choice.path[:-1][: len(each.path)]]
        broader = [each for each in broader if MOST * each.coverage <= choice.coverage]
    elif choice.is_name and choice.coverage >= 1 - MOST:
        least, depth = _NAME, _DEEPEST
        broader = [each for each in concepts if not each.is_kind and not each.is_own]
    else:
        return choice
    near = [each.score for each in broader if least * each.score <= choice.score]
    return replace(
        choice, score=max([choice.score, *(score * (1 + depth / 100) for score in near)])
    )


def _qualified_kinds(ranked: Sequence[Choice]) -> Iterator[Choice]:
    """By the sender if there is one. Else by a keyword, for when other groups share the kind."""
    kind = next((each for each in ranked if each.is_kind), None)
    if kind is None:
        return
    stem = kind.text.lower()[:-2]
    others = [each for each in ranked if not each.path and stem not in each.text.lower()]
    if sender := next((each for each in others if each.is_name and each.coverage >= MOST), None):
        text, score = sender.text, max(sender.score, kind.score * sender.coverage)
    elif others and others[0].holders and " " not in others[0].text:
        text, score = others[0].text, others[0].score
        if kind.score >= _NAME * score:
            yield replace(kind, score=_JUST_ABOVE**2 * score)
    else:
        return
    yield replace(kind, text=from_sender(kind.text, text, kind.language), score=_JUST_ABOVE * score)


def _pairs(ranked: Sequence[Choice]) -> Iterator[Choice]:
    """For a group that no one name covers: two that few of its documents share."""
    if not ranked or ranked[0].coverage >= MOST:
        return
    parts = [(each, {*each.holders()}) for each in ranked if each.holders and each.coverage > _PART]
    for (a, with_a), (b, with_b) in combinations(parts, 2):
        are_apart = len(with_a & with_b) < _PART * min(len(with_a), len(with_b))
        if are_apart and a.language == b.language:
            # The F1 of the two together, if neither claims much outside the group.
            coverage = a.coverage + b.coverage
            score = (a.score * (1 + a.coverage) + b.score * (1 + b.coverage)) / (1 + coverage)
            text = joined(a.text, b.text, a.language)
            yield Choice(text, a.language, _PAIR_PRIOR * score, coverage)
