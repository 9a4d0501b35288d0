"""Ranks a group's candidates: by closeness to its centre, by coverage and by contrast."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.labels.candidates import Candidate
from engine.labels.grammar import joined
from engine.labels.keywords import Keywords, Shares
from engine.labels.phrases import MOST_WORDS
from engine.ontology.broader import is_region, is_subject
from engine.ontology.wordnet import Kind, wordnet

_COVERAGE_POWER = 0.35
_PAIRED = 6
# Two names are joined by "and" only where few documents are about both.
_OVERLAP = 0.15
_PAIR_FITNESS = 0.8


@dataclass(frozen=True, slots=True)
class Choice:
    text: str
    language: str
    score: float
    synset: int | None = None
    # The path of one of the user's own concepts.
    concept: str | None = None


def rank(
    candidates: Sequence[Candidate],
    closeness: Shares,
    kinship: Shares,
    keywords: Keywords,
    parts: Shares,
    breadth: float,
) -> list[Choice]:
    """The best first. `parts` weighs the sampled rows of each subgroup, and sums to 1."""
    reach = np.zeros((len(keywords.inside), len(candidates)), dtype=np.float32)
    for column, candidate in enumerate(candidates):
        for keyword, nearness in candidate.covers.items():
            reach[keyword, column] = nearness
    reach = np.where(reach < 1, reach * np.clip(kinship / 0.2, 0.1, 1), 1)
    # A keyword that is as common outside the group covers nothing that is the group's own.
    telling = np.maximum(1 - keywords.outside / keywords.inside, 0.1)
    covered = np.minimum((keywords.uses * telling) @ reach, 1)
    merit = closeness * [each.fitness * _aptness(each, breadth) for each in candidates]
    power = _COVERAGE_POWER
    scores = merit * _coverage(covered, parts) ** power
    order = np.argsort(-scores, kind="stable").tolist()
    choices = [
        Choice(candidates[i].text, candidates[i].language, float(scores[i]), candidates[i].synset)
        for i in order
    ]
    weights = parts.sum(axis=0)
    first = order[0] if order else 0
    for second in order[1:_PAIRED]:
        a, b = candidates[first], candidates[second]
        both = covered[:, [first, second]]
        shares = weights @ both
        if (
            weights @ both.min(axis=1) > _OVERLAP * shares.min()
            or shares[1] < 0.5 * shares[0]
            or shares.min() < 0.1
        ):
            continue
        text = joined(a.text, b.text, a.language)
        if len(text.split()) <= MOST_WORDS:
            coverage = _coverage(both.max(axis=1, keepdims=True), parts)[0]
            score = _PAIR_FITNESS * (merit[first] + merit[second]) / 2 * coverage**power
            choices.append(Choice(text, a.language, float(score)))
    return sorted(choices, key=lambda choice: -choice.score)


def _coverage(covered: Shares, parts: Shares) -> Shares:
    """The share of the rows covered, marked down where it is uneven among the subgroups."""
    sizes = parts.sum(axis=1)
    return (np.sqrt(sizes) @ np.sqrt(parts @ covered)) ** 2


def _aptness(candidate: Candidate, breadth: float) -> float:
    """A broad group is best named by a subject, and a narrow one by a precise phrase."""
    broad, narrow = (
        _aptnesses(candidate.text, candidate.synset) if candidate.language == "en" else (1, 1)
    )
    return breadth * broad + (1 - breadth) * narrow


@lru_cache(maxsize=50_000)
def _aptnesses(text: str, synset: int | None) -> tuple[float, float]:
    net = wordnet()
    likely = [sense for sense, share in net.sense_shares(text).items() if share >= 0.15]
    senses = likely if synset is None else [synset]
    narrow = 1.15 if " " in text else 1
    if synset is not None and is_region(synset):
        return 1.6, narrow
    if any(map(is_subject, senses)):
        return 1.2, narrow
    if senses and net.kinds[senses[0]] == Kind.PERSON:
        return 0.8, 0.9 * narrow
    if not text.islower():
        return 0.9, narrow
    return (1 if senses or " " not in text else 0.9), narrow
