"""Scores a name by how well the documents that bear it out agree with a group: Cohen's kappa.

Kappa is the F1 of the name as a test for the group, less what chance would give. Phrases, subjects,
folders and senders are all scored so, and can therefore be compared.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from docgrove.engine.labels.grammar import from_sender, joined, with_language
from docgrove.engine.labels.phrases import MOST_WORDS, Flags, Indexes
from docgrove.engine.labels.sampling import Sample, Spread
from docgrove.engine.text.vectors import Vectors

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
    # The share of its parent that has it.
    prevalence: float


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
    # It is from the text.
    is_phrase: bool = False
    # It is a whole noun phrase, and no last resort.
    is_presentable: bool = True
    # Of a folder, or of a name that most of the group mentions, however briefly.
    spread: Spread | None = None
    # Gives whether each sampled row has it.
    holders: Callable[[], Flags] | None = field(default=None, compare=False)


class Agreement:
    """Between the groups of a tree and some features of its documents."""

    def __init__(self, sample: Sample, *views: csr_array) -> None:
        """A view is sampled rows by features, from 0 to 1. All have the same cells above 0."""
        columns = [view.tocsc() for view in views]
        self._sample, self._columns = sample, columns[0]
        totals = [totals_of(sample, view) for view in columns]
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
        parent, whole = self._sample.parents[node], len(self._sizes) - 1
        claimed = self._claimed(features, parent)
        kappas = (
            _SIBLINGS * _kappa(sure, size, claimed, self._sizes[parent])
            + (1 - _SIBLINGS) * _kappa(sure, size, self._claimed(features, whole), self._sizes[-1])
            + FREQUENCY * sure / (size or 1)
        ).mean(axis=0)
        # Rounding errors depend on the order of the rows, and must not break a tie.
        kappas, prevalence = kappas.round(4), claimed.max(axis=0) / (self._sizes[parent] or 1)
        best = _highest(kappas, count)
        columns = (each[best].tolist() for each in (features, kappas, coverage, prevalence))
        return list(map(Match, *columns))

    def holders(self, feature: int) -> Flags:
        """Whether each sampled row has it."""
        span = slice(*self._columns.indptr[feature : feature + 2])
        marked = np.zeros(len(self._sample.rows), np.bool_)
        marked[self._columns.indices[span]] = self._columns.data[span] >= 0.25
        return marked

    def _claimed(self, features: Indexes, among: int) -> NDArray[np.float32]:
        known, totals = self._of(among)
        return totals[:, np.searchsorted(known, features)]

    def _of(self, node: int) -> tuple[Indexes, NDArray[np.float32]]:
        span = slice(*self._starts[node : node + 2])
        return self._features[span], self._totals[:, span]


def _kappa(hits: Vectors, size: float, claimed: Vectors, among: float) -> Vectors:
    # A group that is all there is has nothing to be mistaken for.
    chance = claimed * size / among if size < 0.999 * among else 0
    return 2 * np.maximum(hits - chance, 0) / np.maximum(claimed + size - 2 * chance, 1e-3)


def totals_of(sample: Sample, view: csc_array) -> csr_array:
    """Nodes by features, with sorted indices. Transposing sorts them in linear time."""
    return (view.T @ sample.weights.T.tocsr()).T.tocsr()


def _highest(values: NDArray[np.float32], count: int) -> Indexes:
    """Where the highest positive values are, in order, and on a tie the earliest."""
    least = np.partition(values, -count)[-count] if len(values) > count else 0
    found = np.flatnonzero((values >= least) & (values > 0))
    return found[np.argsort(-values[found], kind="stable")[:count]]


# A group's choices against each other

_COMBINED = 6
# A name covers most of a group from this share on, and a good part of it from this.
MOST, PART = 0.6, 0.25
# A concept gives way to a narrower one, and to a name, that scores this much of what it does.
_NARROWER, _NAME = 0.75, 0.55
# A group belongs to a name that this much of it mentions, and its siblings less often.
_OWNED = 0.75
_PAIR_PRIOR, _UNQUALIFIED = 0.7, 0.7
_JUST_ABOVE, _DEEPEST = 1.03, 5


def rank(choices: Sequence[Choice], sample: Sample, node: int) -> list[Choice]:
    """The best first, with the names that are made of two others."""
    ranked = sorted((_lifted(each, choices) for each in choices), key=lambda each: -each.score)
    owner, pairs = _owner(ranked), [*_pairs(ranked[:_COMBINED], sample.of(node)[0])]
    compounds = [*_qualified(ranked, owner), *_translated([*ranked, *pairs], sample, node), *pairs]
    ranked = [_alone(each, owner) for each in ranked]
    ranked += [each for each in compounds if len(each.text.split()) <= MOST_WORDS]
    return sorted(ranked, key=lambda choice: -choice.score)


def _owner(ranked: Sequence[Choice]) -> Choice | None:
    """The firm or the product that the group belongs to, and most of its siblings do not."""
    # A folder or a sender is surer than a phrase, and the outermost folder is the product's.
    owners = [
        (10 * spread.inside - spread.precision - each.is_phrase, each)
        for each in ranked
        if each.is_name and (spread := each.spread)
        if spread.inside > _OWNED > spread.outside / spread.inside
    ]
    return max(owners, key=lambda pair: pair[0])[1] if owners else None


def _alone(choice: Choice, owner: Choice | None) -> Choice:
    """Marks down a topic without its owner's name, and the folder of a mere part of the group."""
    if choice.is_phrase or choice.path:
        is_bare = owner and not (owner.is_phrase or choice.is_name or choice.is_own)
        return replace(choice, score=_UNQUALIFIED * choice.score) if is_bare else choice
    return replace(choice, score=choice.score * min(1, choice.coverage / MOST))


def _lifted(choice: Choice, others: Sequence[Choice]) -> Choice:
    """Above the vaguer names that it comes near: hockey over sport, Vim over text editors."""
    depth = _DEEPEST
    if choice.is_kind:
        # A kind says more than one word of its documents does.
        vaguer = [(e, _NAME) for e in others if e.is_phrase and e.text.isalnum()]
    elif choice.path:
        depth = len(choice.path)
        above = (e for e in others if e.path and e.path == choice.path[:-1][: len(e.path)])
        vaguer = [(e, _NARROWER) for e in above if MOST * e.coverage <= choice.coverage]
    elif choice.is_name and (choice.spread or choice.coverage >= 1 - MOST):
        vaguer = [(e, _NAME) for e in others if e.path and not (e.is_kind or e.is_own)]
        if choice.spread and choice.spread.precision > 0.5:
            vaguer += [(e, _NARROWER) for e in others if e.is_phrase and not e.is_name]
    else:
        return choice
    near = [e.score * (1 + depth / 100) for e, least in vaguer if least * e.score <= choice.score]
    return replace(choice, score=max([choice.score, *near])) if near else choice


def _qualified(ranked: Sequence[Choice], owner: Choice | None) -> Iterator[Choice]:
    """Kinds and topics, by their owner: "Acme invoices", "Vim buffers"."""
    kinds = [each for each in ranked if each.is_kind][:1]
    best = [e for e in ranked if e.is_presentable and not e.is_kind and not e.is_own][:_COMBINED]
    words = [e for e in best if e.is_phrase and " " not in e.text and e.coverage > PART]
    # With no owner, a keyword tells apart the groups that share a kind.
    pairs = [(kind, word, word.score) for kind in kinds for word in words[:1]]
    if owner and owner.spread:
        if owner.is_phrase:
            best = [each for each in words if each.text.islower() and not each.spread]
        pairs = [(kind, owner, _JUST_ABOVE * max(kind.score, owner.score)) for kind in kinds]
        pairs += [(e, owner, e.score) for e in best if owner.spread.precision < _OWNED]
    for each, name, score in pairs:
        if each.text.lower() in name.text.lower():
            yield replace(name, score=_JUST_ABOVE * score)
        elif name.text.lower()[:5] not in each.text.lower():
            text = from_sender(each.text, name.text, each.language)
            yield replace(each, text=text, score=_JUST_ABOVE * score)


def _translated(ranked: Sequence[Choice], sample: Sample, node: int) -> Iterator[Choice]:
    """A name that the group shares with others, if its language is what sets it apart."""
    language = sample.language(node)
    shared = [(e.spread, e) for e in ranked if e.spread and e.spread.precision < _OWNED]
    if not shared or language == "en":
        return
    name = max(shared, key=lambda s: (s[1].is_name, s[0].inside - s[1].is_phrase / 10))[1]
    speakers = sample.spread(node, sample.language_of == sample.languages.index(language))
    is_sure = speakers.precision > MOST or (name.is_name and not name.is_phrase)
    if speakers.inside > MOST > speakers.outside and (name.is_name or not ranked[0].path):
        # Any word of a language tells its documents from the rest, and so scores too well.
        rivals = [e for e in ranked if is_sure and not (e.is_kind or e.is_own or e.spread)]
        score = _JUST_ABOVE**2 * max(each.score for each in [*rivals, *(e for _, e in shared)])
        yield replace(name, text=with_language(name.text, language), score=score)


def _pairs(ranked: Sequence[Choice], rows: NDArray[np.int32]) -> Iterator[Choice]:
    """For a group that no one name covers: two that few of its documents share."""
    parts = [(e, e.holders()[rows]) for e in ranked if e.holders and MOST > e.coverage > PART]
    for (a, with_a), (b, with_b) in combinations(parts, 2):
        are_apart = (with_a & with_b).sum() < PART * min(with_a.sum(), with_b.sum())
        if are_apart and a.language == b.language:
            # The F1 of the two together, if neither claims much outside the group.
            coverage = a.coverage + b.coverage
            score = (a.score * (1 + a.coverage) + b.score * (1 + b.coverage)) / (1 + coverage)
            text = joined(a.text, b.text, a.language)
            yield Choice(text, a.language, _PAIR_PRIOR * score, coverage)
