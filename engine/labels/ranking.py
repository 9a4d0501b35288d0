"""Ranks a group's candidates: by closeness to its centre, by coverage and by contrast."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from docgrove.engine.labels.aptness import aptness
from docgrove.engine.labels.candidates import Candidate
from docgrove.engine.labels.grammar import joined
from docgrove.engine.labels.keywords import Keywords, Shares
from docgrove.engine.labels.phrases import MOST_WORDS
from docgrove.engine.labels.subjects import catalogue
from docgrove.engine.ontology.wordnet import wordnet

_MOST_CHOICES = 24
_COVERAGE_POWER, _LEAST_COVERAGE = 0.5, 0.01
# WordNet's word for it that a keyword lies under a concept counts fully from this cosine on.
_KINDRED = 0.25
# A word starts to stand for a keyword at the first cosine, and does so fully at the second.
_ALIKE, _SAME = 0.35, 0.75
# A name loses nothing until it is this close to a sibling, relative to the group itself.
_SHARED, _LEAST_CONTRAST = 0.6, 0.5
_PAIRED, _PAIRED_FITNESS = 7, 0.6
# Two names are joined by "and" only if each covers this much, and few documents have both.
_PAIR_SHARE, _OVERLAP, _SUBJECTS_OVERLAP = 0.15, 0.25, 0.55
# A pair is a last resort, unless subgroups or its even halves show that there are two things.
_PAIR, _BROAD_PAIR, _EVEN_PAIR = 0.42, 0.18, 0.45
# Names more alike than this say the same.
_PAIR_COSINE = 0.5
# What is left of a pair that one subject would sum up, and for each half that is no subject.
_KINDRED_PAIR, _PLAIN_HALF = 0.85, 0.92


@dataclass(frozen=True, slots=True)
class Choice:
    text: str
    language: str
    score: float
    synset: int | None = None
    # The path of one of the user's own concepts.
    concept: str | None = None


@dataclass(frozen=True, slots=True)
class Setting:
    """What a group's candidates are measured against. All vectors have unit length."""

    keywords: Keywords
    keyword_vectors: Shares
    centre: Shares
    sibling_centres: Shares
    # Subgroups by sampled rows: the row's share of the whole group.
    parts: Shares
    # 1 for a group that wants a general name, down to 0 for a leaf deep in the tree.
    breadth: float


def rank(candidates: Sequence[Candidate], vectors: Shares, group: Setting) -> list[Choice]:
    """The best first."""
    if not candidates:
        return []
    covered = _covered(candidates, vectors, group)
    merit = _closeness(candidates, vectors, group)
    merit *= [each.fitness * aptness(each, group.breadth) for each in candidates]
    scores = merit * _coverage(covered, group.parts)
    order = np.argsort(-scores, kind="stable")[:_MOST_CHOICES].tolist()
    choices = [
        Choice(candidates[i].text, candidates[i].language, float(scores[i]), candidates[i].synset)
        for i in order
    ]
    best = [index for index in order[:_PAIRED] if candidates[index].fitness >= _PAIRED_FITNESS]
    choices += _pairs(
        [candidates[i] for i in best], vectors[best], merit[best], covered[:, best], group
    )
    return sorted(choices, key=lambda choice: -choice.score)


def _covered(candidates: Sequence[Candidate], vectors: Shares, group: Setting) -> Shares:
    """Sampled rows by candidates: how far the candidate stands for what the row says."""
    keywords = group.keywords
    kinship = vectors @ group.keyword_vectors.T
    # A term stands for its near-synonyms too. A free phrase is near to all that share its words.
    is_word = np.array([each.is_known and _is_one_term(each.text) for each in candidates])
    reach = is_word[:, None] * np.clip((kinship - _ALIKE) / (_SAME - _ALIKE), 0, 1)
    for index, candidate in enumerate(candidates):
        if candidate.reach is not None:
            reach[index] = candidate.reach
        elif candidate.below:
            below = list(candidate.below)
            trust = np.clip(kinship[index, below] / _KINDRED, 0.1, 1)
            reach[index, below] = np.maximum(
                reach[index, below], trust * [*candidate.below.values()]
            )
        for keyword in candidate.spells:
            reach[index, keyword] = 1
    # A keyword that is as common outside the group covers nothing that is the group's own.
    telling = np.maximum(1 - keywords.outside / keywords.inside, 0.1)
    return np.minimum((keywords.uses * telling) @ reach.T, 1)


def _is_one_term(text: str) -> bool:
    return " " not in text or bool(wordnet().sense_shares(text))


def _closeness(candidates: Sequence[Candidate], vectors: Shares, group: Setting) -> Shares:
    """To the group's centre, marked down where a sibling's is nearly as close."""
    own = np.maximum(vectors @ group.centre, 0.01)
    rival = (vectors @ group.sibling_centres.T).max(axis=1, initial=0)
    contrast = np.clip(1 + _SHARED - rival / own, _LEAST_CONTRAST, 1)
    # The vectors know a little of other languages. Of English jargon, salience says more.
    salience = group.keywords.salience.tolist()
    jargon = [
        salience[each.spells[0]] / salience[0] if _is_jargon(each) else 0 for each in candidates
    ]
    guess = np.maximum(0.35 * own.max() + 0.5 * own * contrast, 0.75 * own.max() * np.array(jargon))
    return 0.05 + np.where([each.is_known for each in candidates], own * contrast, guess)


def _is_jargon(candidate: Candidate) -> bool:
    return not candidate.is_known and candidate.language == "en" and candidate.text.isalpha()


def _coverage(covered: Shares, parts: Shares) -> Shares:
    """By the geometric mean over the subgroups, so that a name must speak for all of them."""
    sizes = parts.sum(axis=1)
    shares = (parts @ covered).T / np.maximum(sizes, 1e-9)
    return np.exp(_COVERAGE_POWER * np.log(shares + _LEAST_COVERAGE) @ sizes)


def _pairs(
    candidates: Sequence[Candidate], vectors: Shares, merit: Shares, covered: Shares, group: Setting
) -> Iterator[Choice]:
    """For a group that is about two things: "Cars and motorcycles"."""
    weights = group.parts.sum(axis=0)
    shares, cosines = (weights @ covered).tolist(), (vectors @ vectors.T).tolist()
    both = np.tensordot(weights, np.minimum(covered[:, :, None], covered[:, None]), 1).tolist()
    fitness = _PAIR + _BROAD_PAIR * group.breadth * (len(group.parts) > 1)
    for (i, a), (j, b) in combinations(enumerate(candidates), 2):
        least = min(shares[i], shares[j])
        overlap = _OVERLAP if a.reach is None or b.reach is None else _SUBJECTS_OVERLAP
        if least < _PAIR_SHARE or both[i][j] > overlap * least or cosines[i][j] > _PAIR_COSINE:
            continue
        if _one_holds_other(a.text, b.text):
            continue
        text = joined(a.text, b.text, a.language)
        if a.language == b.language and len(text.split()) <= MOST_WORDS:
            # The sum of two unit vectors is nearer the centre the less alike they are.
            together = (merit[i] + merit[j]) / (2 + 2 * max(0, cosines[i][j])) ** 0.5
            together *= _KINDRED_PAIR if _have_one_parent(a, b, candidates) else 1
            together *= _PLAIN_HALF ** ((a.reach is None) + (b.reach is None))
            coverage = _coverage(np.maximum(covered[:, i], covered[:, j]), group.parts)
            yield Choice(
                text, a.language, float((fitness + _EVEN_PAIR * least) * together * coverage)
            )


def _one_holds_other(a: str, b: str) -> bool:
    """As "sport" does "tennis", so that joining them says nothing more."""
    known = catalogue()
    first, second = known.find(a), known.find(b)
    if first is None or second is None:
        return False
    return bool(known.beneath[first, second] or known.beneath[second, first])


def _have_one_parent(a: Candidate, b: Candidate, candidates: Sequence[Candidate]) -> bool:
    """Whether another candidate says both in a word, as "entertainment" does "film and music"."""
    known = catalogue()
    subjects = {each.text: known.find(each.text) for each in candidates if each.reach is not None}
    rows = [subject for subject in subjects.values() if subject is not None]
    first, second = subjects.get(a.text), subjects.get(b.text)
    if first is None or second is None:
        return False
    return bool((known.beneath[rows, first] & known.beneath[rows, second]).any())
