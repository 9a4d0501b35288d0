"""Word senses: which one a context means, and the broader concepts that a word points to."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.ontology.wordnet import Kind, Links, wordnet
from docgrove.engine.text.vectors import unit_rows, word_vectors

_MOST_SENSES = 8
_MOST_JARGON = 30
# How much a sense's usual frequency counts beside its fit to the context.
_PRIOR_WEIGHT = 0.2


def choose_senses(
    words: Sequence[str], contexts: NDArray[np.float32]
) -> list[tuple[int, float] | None]:
    """For each word, the sense whose neighbours are closest to its context, and how close.

    This is Lesk's method with word vectors in place of word overlap.
    A context is a unit vector among the word vectors. A word that is no noun gives None.
    """
    options = [list(senses_as_spelt(word).items())[:_MOST_SENSES] for word in words]
    neighbours = [
        _signature(word, sense)
        for word, senses in zip(words, options, strict=True)
        for sense, _ in senses
    ]
    owners = np.repeat(np.arange(len(words)), [len(senses) for senses in options])
    fits = iter(np.sum(unit_rows(word_vectors(neighbours)) * contexts[owners], axis=1).tolist())
    chosen: list[tuple[int, float] | None] = []
    for word, senses in zip(words, options, strict=True):
        scored = [(next(fits), _prior(word, sense, share), sense) for sense, share in senses]
        best = max(scored, key=lambda each: each[0] + each[1], default=None)
        chosen.append((best[2], best[0]) if best else None)
    return chosen


def senses_as_spelt(word: str) -> Mapping[int, float]:
    """Its senses' shares. A word that keeps its capital is a name: "Apple" is no fruit."""
    net = wordnet()
    shares = net.sense_shares(word)
    if word.islower():
        return shares
    forms = (word.lower(), net.lemma(word))
    return {
        sense: share
        for sense, share in shares.items()
        if any(name.lower() in forms and not name.islower() for name in net.names(sense))
    }


def concept_path(synset: int) -> tuple[str, ...]:
    """The names from general to specific, starting at the last of WordNet's top levels."""
    net = wordnet()
    path = net.path(synset)
    start = max(step for step, each in enumerate(path) if net.kinds[each] == Kind.TOP)
    return tuple(dict.fromkeys(net.names(each)[0] for each in path[start:]))


def _prior(word: str, sense: int, share: float) -> float:
    """A sense that usually goes by another name is unlikely: a "gun" is seldom a gunman."""
    net = wordnet()
    is_usual_name = net.lemma(word) in net.names(sense)[0].lower().split()
    return _PRIOR_WEIGHT * (share**0.5 + 0.5 * is_usual_name)


def _signature(word: str, sense: int) -> str:
    net = wordnet()
    around = net.hypernyms(sense) + net.subject_links.of(sense) + net.region_links.of(sense)
    around += [above for each in net.hypernyms(sense) for above in net.hypernyms(each)]
    jargon = net.jargon(sense)
    around += jargon[:: len(jargon) // _MOST_JARGON + 1]
    names = net.names(sense)[:4] + [net.names(each)[0] for each in around]
    # The word itself would fit its context in every sense.
    lemma = net.lemma(word).lower()
    return " ".join(name for name in names if not name.lower().startswith(lemma)).replace(
        f" {lemma}", ""
    )


# Broader concepts: "puck" points to sport, and "Syrian" to the Middle East

# Each step up counts for this much of the one before, until too little is left.
_DECAY, _MIN_WEIGHT = 0.8, 0.3
_UNLIKELY_SENSE = 0.08
# A concept with more than this many beneath it is one of WordNet's top levels, such as "activity".
_MOST_BENEATH = 800
_DEEPEST = 20


@lru_cache(maxsize=20_000)
def broader_concepts(word: str) -> dict[int, float]:
    """Its senses and the synsets near above them, each with how surely, from 0 to 1."""
    net = wordnet()
    # The tagged text that the shares come from is old and small, so rarer senses get a lift.
    senses = {
        sense: share**0.5
        for sense, share in net.sense_shares(word).items()
        if share >= _UNLIKELY_SENSE
    }
    senses.update(dict.fromkeys(net.hints(word), _DECAY))
    found: dict[int, float] = {}
    for sense, chance in senses.items():
        for synset, weight in _above(sense).items():
            found[synset] = max(found.get(synset, 0), chance * weight)
    return found


def is_vague(synset: int) -> bool:
    """Whether it is so general that it says nothing of what a document is about."""
    return bool(_vague()[synset])


def is_subject(synset: int) -> bool:
    """Whether WordNet files other words under it as their subject, as with law or baseball."""
    return bool(_subjects()[synset])


@lru_cache(maxsize=20_000)
def _above(sense: int) -> dict[int, float]:
    net = wordnet()
    weight = _climb(net.hypernym_links, sense, 1) | _climb(net.region_links, sense, 1)
    for synset in [sense, *net.hypernyms(sense)]:
        for subject in net.subject_links.of(synset):
            start = weight.get(synset, 0) * _DECAY
            weight = _climb(net.hypernym_links, subject, start) | weight
    return weight


def _climb(links: Links, synset: int, weight: float) -> dict[int, float]:
    if weight < _MIN_WEIGHT or is_vague(synset):
        return {}
    found = {synset: weight}
    for above in links.of(synset):
        found = _climb(links, above, weight * _DECAY) | found
    return found


@cache
def _vague() -> NDArray[np.bool_]:
    net = wordnet()
    links = net.hypernym_links
    children = np.repeat(np.arange(len(net)), np.diff(links.starts))
    beneath: NDArray[Any] = np.zeros(len(net))
    for _ in range(_DEEPEST):
        beneath = np.bincount(links.targets, beneath[children] + 1, len(net))
    return (beneath > _MOST_BENEATH) | (net.kinds == Kind.TOP)


@cache
def _subjects() -> NDArray[np.bool_]:
    net = wordnet()
    return np.bincount(net.subject_links.targets, minlength=len(net)) > 0
