"""Whether a person would write some words on a folder: a noun phrase that names a subject."""

import re
from collections.abc import Sequence
from functools import lru_cache

from engine.labels.empty_words import EMPTY, WEAK
from engine.labels.grammar import LINKS
from engine.ontology.broader import is_vague
from engine.ontology.wordnet import Kind, Part, wordnet

# At or below this, words may stand in a list of keywords at most.
UNFIT = 0.02
_BY_LENGTH = (1, 1, 0.8, 0.6)
_GERMAN_ADJECTIVE = re.compile(r"(?:isch|lich|ig|al|iv)e[mnrs]?$")


def rate(words: Sequence[str], language: str) -> float:
    """From 0 to 1."""
    links = LINKS.get(language, frozenset())
    before_link = next((i for i, word in enumerate(words) if i and word in links), len(words))
    brevity = _BY_LENGTH[min(len(_BY_LENGTH), sum(word not in links for word in words)) - 1]
    if len(words) == 1 and _is_empty(words[0], language):
        return UNFIT
    if language == "en":
        return brevity * _english(words, before_link)
    if any(_is_empty(word, language) for word in words):
        return 0.3 * brevity
    if language == "de":
        return brevity * min(_german_noun(words[before_link - 1]), _german_noun(words[-1]))
    return brevity


def _is_empty(word: str, language: str) -> bool:
    word = word.lower()
    endings = ("", "s") if language == "en" else ("", "s", "es", "e", "n", "en")
    empty = EMPTY.get(language, frozenset())
    return any(word.removesuffix(ending) in empty for ending in endings)


def _german_noun(word: str) -> float:
    if not word[0].isupper():
        return 0.1
    return 0.5 if _GERMAN_ADJECTIVE.search(word) else 1


def _english(words: Sequence[str], before_link: int) -> float:
    *modifiers, head = words[:before_link]
    if len(words) == 1:
        return _alone(head)
    if wordnet().senses(" ".join(words)):
        return 1
    fitness = 0.5 if _is_empty(words[-1], "en") or _is_empty(words[0], "en") else 1
    fitness *= min(_as_head(head, named=True), _as_head(words[-1], named=True))
    return fitness * min(map(_as_modifier, modifiers), default=1)


@lru_cache(maxsize=50_000)
def _alone(word: str) -> float:
    net = wordnet()
    senses = net.senses(word)
    if not senses or word.isupper():
        # A short word that no dictionary has is mostly an abbreviation, such as "mln".
        return _as_head(word) * (0.4 if len(word) < 4 and not word.isupper() else 0.9)
    if net.kinds[senses[0]] in (Kind.TIME, Kind.QUANTITY) and len(senses) < 5:
        return 0.3 * _as_head(word)
    if word.lower() in WEAK or net.lemma(word) in WEAK:
        return 0.5 * _as_head(word)
    return _as_head(word) * (0.9 if is_vague(senses[0]) else 1)


@lru_cache(maxsize=50_000)
def _as_head(word: str, named: bool = False) -> float:
    """How surely it is a noun. In a phrase, a capital shows that it is part of a name."""
    uses = wordnet().uses(word)
    if not any(uses) or word.isupper():
        return 1
    share = uses[Part.NOUN] / sum(uses)
    if word.endswith("ing") and uses[Part.NOUN] > uses[Part.ADJECTIVE]:
        share = max(share, 0.4)
    if word[0].isupper() and (named or not uses[Part.ADJECTIVE]):
        share = max(share, 0.4)
    return min(1, 0.1 + 1.4 * share)


@lru_cache(maxsize=50_000)
def _as_modifier(word: str) -> float:
    uses = wordnet().uses(word)
    if word[0].isupper():
        return 1
    if not any(uses):
        return 0.9 if len(word) > 3 else 0.4
    return min(1, 0.2 + 2 * (uses[Part.NOUN] + uses[Part.ADJECTIVE]) / sum(uses))
