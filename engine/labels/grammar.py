"""What labels know of each language, and phraseness: whether words could stand on a folder."""

import re
import tomllib
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files
from math import log

from docgrove.engine.ontology.senses import is_vague
from docgrove.engine.ontology.wordnet import Kind, Part, wordnet
from docgrove.engine.text.words import is_unspaced

_LISTS = tomllib.loads((files("docgrove.resources") / "label-words.toml").read_text("utf-8"))


def _by_language(name: str) -> dict[str, frozenset[str]]:
    return {language: frozenset(words.split()) for language, words in _LISTS[name].items()}


LINKS, ARTICLES, HEADINGS, _EMPTY = map(_by_language, ["links", "articles", "headings", "empty"])
_WEAK, _CALENDAR = _by_language("weak")["en"], _by_language("calendar")["en"]
ANY_LINK, ANY_ARTICLE = frozenset().union(*LINKS.values()), frozenset().union(*ARTICLES.values())
# First parts of words that a hyphen follows.
PREFIXES = frozenset(["anti", "co", "ex", "multi", "neo", "non", "pre", "pseudo", "semi", "wi"])
_AND = {key: word if is_unspaced(word) else f" {word} " for key, word in _LISTS["and"].items()}
JOINER = re.compile("|".join([*_AND.values(), " & "]))


def joined(first: str, second: str, language: str) -> str:
    return first + _AND.get(language, " & ") + second


# Phraseness

# At or below this, words are not even shown as a keyword.
_NEGLIGIBLE = 0.02
_BY_LENGTH = (1, 1, 0.75, 0.55)
_BY_CHARACTERS = (0.05, 0.9, 1, 1, 0.7, 0.6, 0.3, 0.2)
# No vowel and no second capital: "mln", "Shr".
_CLIPPED = re.compile(r"[B-DF-HJ-NP-TV-Zb-df-hj-np-tv-z][b-df-hj-np-tv-xz]+(?:ly)?")
# From this many uses in WordNet's tagged text on, a word is too common to say much by itself.
_COMMON = 25
_ABSTRACT = (Kind.ATTRIBUTE, Kind.RELATION)
_KATAKANA = re.compile("[ァ-ヿ]{2,}")


def rate_phrase(words: Sequence[str], language: str) -> float:
    """From 0 to 1: how far the words are a noun phrase that names a subject."""
    links = LINKS.get(language, frozenset())
    before_link = next((i for i, word in enumerate(words) if i and word in links), len(words))
    length = sum(word not in links and word not in PREFIXES for word in words)
    brevity = _BY_LENGTH[min(len(_BY_LENGTH), length) - 1]
    if _is_empty("".join(words), language):
        return _NEGLIGIBLE
    if language == "en":
        return brevity * _english(words, before_link)
    if any(_is_empty(word, language) for word in words):
        return 0.3 * brevity
    # German gives every noun a capital.
    if language == "de" and not (words[before_link - 1][0].isupper() and words[-1][0].isupper()):
        return 0.1 * brevity
    return brevity


def rate_unspaced(text: str) -> float:
    """Most Chinese and Japanese terms have two to four characters, or are a borrowed word."""
    if text in _EMPTY["zh"] or text in _EMPTY["ja"]:
        return _NEGLIGIBLE
    length = len(_KATAKANA.sub("..", text))
    return _BY_CHARACTERS[min(length, len(_BY_CHARACTERS)) - 1]


@lru_cache(maxsize=20_000)
def _is_empty(word: str, language: str) -> bool:
    word = word.lower()
    endings = ("", "s") if language == "en" else ("", "s", "es", "e", "n", "en")
    empty = _EMPTY.get(language, frozenset())
    return any(word.removesuffix(ending) in empty for ending in endings)


def _english(words: Sequence[str], before_link: int) -> float:
    *modifiers, head = words[:before_link]
    if len(words) == 1:
        return _alone(head)
    if wordnet().senses(" ".join(words)):
        return 1
    score = 0.5 if _is_empty(words[-1], "en") or _is_empty(words[0], "en") else 1.0
    if not _CALENDAR.isdisjoint(map(str.lower, words)):
        score *= 0.3
    # A last letter is mostly an initial or the start of a model's number, but "OS X" is whole.
    if len(words[-1]) == 1 and not words[-2].isupper():
        score *= 0.4
    if len(words) > 2 and words[-1].istitle() and _is_role(words[0]):
        score *= 0.5
    score *= 0.7 ** sum(not word.isalpha() for word in words)
    if before_link < len(words):
        score *= 0.8
    score *= min(_as_head(head, named=True), _as_head(words[-1], named=True))
    return score * min(map(_as_modifier, modifiers), default=1)


def _is_role(word: str) -> bool:
    """As "Coach" is before a name."""
    net = wordnet()
    likeliest = net.senses(word)[:1]
    return any(net.kinds[each] == Kind.PERSON and not net.instances[each] for each in likeliest)


@lru_cache(maxsize=20_000)
def _alone(word: str) -> float:
    net = wordnet()
    senses, uses, score = net.senses(word), net.uses(word), _as_head(word)
    if word.lower() in _CALENDAR:
        return _NEGLIGIBLE
    if len(word) < 3 and not word.isupper():
        return 0.05
    if not senses or word.isupper():
        # A short word that no dictionary has is mostly an abbreviation.
        return score * (0.4 if len(word) < 3 + (not word.isupper()) else 0.9)
    if net.kinds[senses[0]] in (Kind.TIME, Kind.QUANTITY) and len(senses) < 5:
        return 0.3 * score
    if word.lower() in _WEAK or net.lemma(word) in _WEAK:
        return 0.4 * score
    if not word.islower():
        # "Canadian" wants a noun after it.
        return score * (0.5 if uses[Part.ADJECTIVE] and net.hints(word) else 1)
    if is_vague(senses[0]) or net.kinds[senses[0]] in _ABSTRACT:
        score *= 0.8
    return score * max(0.6, 1 - 0.15 * log(max(1, sum(uses) / _COMMON)))


@lru_cache(maxsize=20_000)
def _as_head(word: str, named: bool = False) -> float:
    """How surely it is a noun. In a phrase, a capital shows that it is part of a name."""
    uses = wordnet().uses(word)
    if not any(uses) or word.isupper():
        return 0.3 if _CLIPPED.fullmatch(word) else 1
    share = uses[Part.NOUN] / sum(uses)
    if word.endswith("ing") and uses[Part.NOUN] > uses[Part.ADJECTIVE]:
        share = max(share, 0.4)
    if word[0].isupper() and (named or (uses[Part.NOUN] and not uses[Part.ADJECTIVE])):
        share = max(share, 0.4)
    return min(1, 0.1 + 1.4 * share)


@lru_cache(maxsize=20_000)
def _as_modifier(word: str) -> float:
    net = wordnet()
    uses = net.uses(word)
    if word.lower() in PREFIXES:
        return 0.9
    if len(word) == 2 and not word.isupper():
        return 0.4
    if not any(uses):
        return 0.3 if _CLIPPED.fullmatch(word) else 0.9 if len(word) > 3 or word.isupper() else 0.4
    if word[0].isupper():
        return 1
    # Before a noun, "raises" is a headline's verb, and "mixing" mostly takes it as an object.
    is_inflected = uses[Part.VERB] and word.endswith(("s", "ing")) and net.lemma(word) != word
    score = min(1, 0.2 + 2 * (uses[Part.NOUN] + uses[Part.ADJECTIVE]) / sum(uses))
    return score * (0.5 if is_inflected else 1)
