"""Scores a group's candidates: prior, times similarity to its centroid, times coverage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from docgrove.engine.labels.candidates import Candidate, broader_subjects, find_subject, ramp
from docgrove.engine.labels.grammar import HEADINGS, joined
from docgrove.engine.labels.keywords import Keywords, Node, PhraseCounts, Sample, Shares
from docgrove.engine.labels.phrases import MOST_WORDS
from docgrove.engine.ontology.mentions import count_mentions, with_broader
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.senses import is_subject
from docgrove.engine.ontology.wordnet import Kind, wordnet
from docgrove.engine.text.terms import Terms

_MOST_CHOICES = 24
_COVERAGE_POWER, _LEAST_COVERAGE = 0.5, 0.01
# WordNet's word for it that a keyword lies under a concept counts fully from this cosine on.
_RELATED = 0.25
# A word starts to stand for a keyword at the first cosine, and does so fully at the second.
_ALIKE, _SAME = 0.35, 0.75
# A name loses nothing until it is this close to a sibling, relative to the group itself.
_SHARED, _LEAST_CONTRAST = 0.6, 0.5
_PAIRED, _PAIRED_PRIOR = 7, 0.6
# Two names are joined by "and" only if each covers this much, and few documents have both.
_PAIR_SHARE, _OVERLAP = 0.15, 0.25
# A pair is a last resort, unless subgroups or its even halves show that there are two things.
_PAIR, _BROAD_PAIR, _EVEN_PAIR = 0.38, 0.16, 0.4
# Names more alike than this say the same.
_PAIR_COSINE = 0.5


@dataclass(frozen=True, slots=True)
class Choice:
    text: str
    language: str
    score: float
    synset: int | None = None
    # The path of one of the user's own concepts.
    concept: str | None = None


@dataclass(frozen=True, slots=True)
class GroupContext:
    """What a group's candidates are measured against. All vectors have unit length."""

    keywords: Keywords
    keyword_vectors: Shares
    centroid: Shares
    sibling_centroids: Shares
    # Subgroups by sampled rows: the row's share of the whole group.
    parts: Shares
    # 1 for a group that wants a general name, down to 0 for a leaf deep in the tree.
    breadth: float


def rank(candidates: Sequence[Candidate], vectors: Shares, group: GroupContext) -> list[Choice]:
    """The best first."""
    if not candidates:
        return []
    covered = _covered(candidates, vectors, group)
    relevance = _similarity(candidates, vectors, group)
    relevance *= [each.prior * _kind_prior(each, group.breadth) for each in candidates]
    scores = relevance * _coverage(covered, group.parts)
    order = np.argsort(-scores, kind="stable")[:_MOST_CHOICES].tolist()
    choices = [
        Choice(candidates[i].text, candidates[i].language, float(scores[i]), candidates[i].synset)
        for i in order
    ]
    best = [index for index in order[:_PAIRED] if candidates[index].prior >= _PAIRED_PRIOR]
    choices += _pairs(
        [candidates[i] for i in best], vectors[best], relevance[best], covered[:, best], group
    )
    return sorted(choices, key=lambda choice: -choice.score)


def _covered(candidates: Sequence[Candidate], vectors: Shares, group: GroupContext) -> Shares:
    """Sampled rows by candidates: how far the candidate stands for what the row says."""
    keywords = group.keywords
    cosines = vectors @ group.keyword_vectors.T
    # A term stands for its near-synonyms too. A free phrase is near to all that share its words.
    is_word = np.array([each.is_known and _is_one_term(each.text) for each in candidates])
    covers = is_word[:, None] * ramp(cosines, _ALIKE, _SAME)
    for index, candidate in enumerate(candidates):
        if candidate.covers is not None:
            covers[index] = candidate.covers
        elif candidate.below:
            below = list(candidate.below)
            trust = np.clip(cosines[index, below] / _RELATED, 0.1, 1)
            covers[index, below] = np.maximum(
                covers[index, below], trust * [*candidate.below.values()]
            )
        for keyword in candidate.spells:
            covers[index, keyword] = 1
    # A keyword that is as common outside the group covers nothing that is the group's own.
    specificity = np.maximum(1 - keywords.outside / keywords.inside, 0.1)
    return np.minimum((keywords.uses * specificity) @ covers.T, 1)


def _is_one_term(text: str) -> bool:
    return " " not in text or bool(wordnet().sense_shares(text))


def _similarity(candidates: Sequence[Candidate], vectors: Shares, group: GroupContext) -> Shares:
    """To the group's centroid, marked down where a sibling's is nearly as close."""
    own = np.maximum(vectors @ group.centroid, 0.01)
    rival = (vectors @ group.sibling_centroids.T).max(axis=1, initial=0)
    contrast = np.clip(1 + _SHARED - rival / own, _LEAST_CONTRAST, 1)
    # The vectors know only a little of jargon and of other languages.
    guess = 0.35 * own.max() + 0.5 * own * contrast
    return 0.05 + np.where([each.is_known for each in candidates], own * contrast, guess)


def _coverage(covered: Shares, parts: Shares) -> Shares:
    """By the geometric mean over the subgroups, so that a name must speak for all of them."""
    sizes = parts.sum(axis=1)
    shares = (parts @ covered).T / np.maximum(sizes, 1e-9)
    return np.exp(_COVERAGE_POWER * np.log(shares + _LEAST_COVERAGE) @ sizes)


def _pairs(
    candidates: Sequence[Candidate],
    vectors: Shares,
    relevance: Shares,
    covered: Shares,
    group: GroupContext,
) -> Iterator[Choice]:
    """For a group that is about two things: "Cars and motorcycles"."""
    weights = group.parts.sum(axis=0)
    shares, cosines = (weights @ covered).tolist(), (vectors @ vectors.T).tolist()
    both = np.tensordot(weights, np.minimum(covered[:, :, None], covered[:, None]), 1).tolist()
    prior = _PAIR + _BROAD_PAIR * group.breadth * (len(group.parts) > 1)
    for (i, a), (j, b) in combinations(enumerate(candidates), 2):
        least = min(shares[i], shares[j])
        if least < _PAIR_SHARE or both[i][j] > _OVERLAP * least or cosines[i][j] > _PAIR_COSINE:
            continue
        if _one_holds_other(a.text, b.text):
            continue
        text = joined(a.text, b.text, a.language)
        if a.language == b.language and len(text.split()) <= MOST_WORDS:
            # The sum of two unit vectors is nearer the centroid the less alike they are.
            together = (relevance[i] + relevance[j]) / (2 + 2 * max(0, cosines[i][j])) ** 0.5
            coverage = _coverage(np.maximum(covered[:, i], covered[:, j]), group.parts)
            yield Choice(
                text, a.language, float((prior + _EVEN_PAIR * least) * together * coverage)
            )


def _one_holds_other(a: str, b: str) -> bool:
    """As "sport" does "tennis", so that joining them says nothing more."""
    return find_subject(a) in broader_subjects(b) or find_subject(b) in broader_subjects(a)


# Kinds of name

# The prior of each kind of name, for a broad group and for a narrow one.
_KIND_PRIORS = {
    "heading": (1.6, 1.2),
    "subject": (1.15, 1),
    "common noun": (0.85, 1),
    "phrase": (1, 1.25),
    "other": (1, 1),
}


def _kind_prior(candidate: Candidate, breadth: float) -> float:
    """A broad group favours a subject or a field, and a narrow one a precise phrase."""
    broad, narrow = _KIND_PRIORS[_kind(candidate)]
    return breadth * broad + (1 - breadth) * narrow


def _kind(candidate: Candidate) -> str:
    text, synset = candidate.text, candidate.synset
    if candidate.language != "en":
        return "heading" if text.lower() in HEADINGS.get(candidate.language, ()) else "other"
    if candidate.covers is not None:
        return "subject"
    if " " in text:
        return "phrase"
    senses = wordnet().likely_senses(text) if synset is None else [synset]
    if any(map(is_subject, senses)):
        return "other"
    is_person = senses and wordnet().kinds[senses[0]] == Kind.PERSON
    return "common noun" if text.islower() or is_person else "other"


# The user's own concepts. One that suits a group comes before any other name.

# A concept suits a group if it is this salient beside the best keyword, and twice as common inside.
_LEAST_SALIENCE, _LEAST_LIFT = 0.4, 2
# Of two concepts, the narrower wins if it accounts for this much of the broader.
_NARROWER = 0.8
# Far above what any other name can score.
_PRECEDENCE = 1e6


class OwnConcepts:
    def __init__(self, terms: Terms, ontology: Ontology, sample: Sample) -> None:
        self._ontology = ontology
        uses = with_broader(count_mentions(terms, ontology, sample.rows), ontology)
        uses.data = 1 - 0.5**uses.data
        self._counts = PhraseCounts(uses, np.arange(len(ontology.concepts)), sample)

    def choices(self, nodes: Sequence[Node], index: int, keywords: Keywords) -> list[Choice]:
        """The best first."""
        own = self._counts.keywords(nodes, index)
        is_salient = own.salience >= _LEAST_SALIENCE * keywords.salience.max(initial=0)
        choices = []
        for suited in np.flatnonzero(is_salient & (own.inside > _LEAST_LIFT * own.outside)):
            path = self._ontology.names_to(own.forms[suited][0][1])
            score = _PRECEDENCE * float(own.salience[suited]) / _NARROWER ** len(path)
            choices.append(Choice(path[-1], "", score, concept=" > ".join(path)))
        return sorted(choices, key=lambda choice: -choice.score)
