"""The concepts that a word points to: "puck" to sport, "Syrian" to the Middle East."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.ontology.wordnet import Kind, Links, wordnet

# Each step up counts for this much of the one before, until too little is left.
_STEP, _FAINTEST = 0.8, 0.3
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
    senses.update(dict.fromkeys(net.hints(word), _STEP))
    found: dict[int, float] = {}
    for sense, chance in senses.items():
        for synset, nearness in _above(sense).items():
            found[synset] = max(found.get(synset, 0), chance * nearness)
    return found


def is_vague(synset: int) -> bool:
    """Whether it is so general that it says nothing of what a document is about."""
    return bool(_vague()[synset])


@cache
def is_subject(synset: int) -> bool:
    """Whether WordNet files other words under it as their subject, as with law or baseball."""
    return bool(_subjects()[synset])


@cache
def is_region(synset: int) -> bool:
    """Whether it is a part of the world made up of countries, as the Middle East is."""
    net = wordnet()
    return bool(net.instances[synset]) and synset in _regions()


@cache
def _regions() -> set[int]:
    net = wordnet()
    country = next(each for each in net.senses("country") if net.kinds[each] == Kind.LOCATION)
    countries = [each for kind in net.hyponyms(country) for each in net.hyponyms(kind)]
    return {region for each in countries for region in net.region_links.of(each)} - set(countries)


@lru_cache(maxsize=20_000)
def _above(sense: int) -> dict[int, float]:
    net = wordnet()
    nearness = _climb(net.hypernym_links, sense, 1) | _climb(net.region_links, sense, 1)
    for synset in [sense, *net.hypernyms(sense)]:
        for subject in net.subject_links.of(synset):
            start = nearness.get(synset, 0) * _STEP
            nearness = _climb(net.hypernym_links, subject, start) | nearness
    return nearness


def _climb(links: Links, synset: int, nearness: float) -> dict[int, float]:
    if nearness < _FAINTEST or is_vague(synset):
        return {}
    found = {synset: nearness}
    for above in links.of(synset):
        found = _climb(links, above, nearness * _STEP) | found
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
