"""The capitals, hyphens and apostrophes of a phrase, which its tokens do not settle."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from docgrove.engine.labels.grammar import ANY_LINK, CLUBS, ELIDED, PREFIXES
from docgrove.engine.ontology.wordnet import Part, wordnet
from docgrove.engine.text.words import fold

_LONGEST_ACRONYM = 5
_SPEAKABLE = re.compile("[AEIOUY]")


def recased(
    words: Sequence[str], usual: Sequence[str], language: str, in_prose: bool, shouted: bool
) -> list[str]:
    """Takes off the capitals that come only from a title, from shouting or from a full stop.

    `usual` is the library's commonest spelling of each word's stem, or "" for a stop word.
    """
    is_name = len(words) > 1 and words[-1][0].isupper() and in_prose
    return [
        word if is_name and word.istitle() and spelling
        else _stop_word(word, is_name or usual[0][:1].isupper()) if not spelling
        else _term(word, spelling, language, shouted)
        for word, spelling in zip(words, usual, strict=True)
    ]  # fmt: skip


def written(words: Sequence[str], language: str) -> str:
    """The words joined: "anti-virus software", "Crohn's disease", "CD-ROM"."""
    if len(words) == 1:
        return words[0]
    if language == "en" and (known := _dictionary_spelling(words)):
        return known
    if language == "en" and (start := _dictionary_spelling(words[:2])):
        words = [start, *words[2:]]
    text = words[0]
    for before, word in pairwise(words):
        is_elided = word == "s" if language == "en" else before in ELIDED
        is_compound = (
            language == "de" and before.isupper() and before not in CLUBS and word.istitle()
        )
        text += (
            "'" if is_elided else "-" if is_compound or before.lower() in PREFIXES else " "
        ) + word
    return text


def capitalised(text: str) -> str:
    """With a capital, unless the first word has its own way: "iPod"."""
    first = re.split("[ -]", text)[0]
    return text[0].upper() + text[1:] if first.islower() else text


def _stop_word(word: str, in_name: bool) -> str:
    return word if (in_name or len(word) == 1) and word.lower() not in ANY_LINK else word.lower()


def _term(word: str, spelling: str, language: str, shouted: bool) -> str:
    if language != "de" and fold(word) == fold(spelling):
        word = spelling
    elif language != "de" and word.istitle() and spelling.islower():
        return word.lower()
    if word.islower() and language == "en":
        return _proper(word)
    if not word.isupper() or not word.isalpha():
        return word
    if not spelling.isupper() and len(word) > 3 and (shouted or len(word) > _LONGEST_ACRONYM):
        return word.lower() if spelling.islower() else word.capitalize()
    return _unshouted(word, shouted) if language == "en" else word


@lru_cache(maxsize=20_000)
def _unshouted(word: str, shouted: bool) -> str:
    """A word that the library mostly writes in capitals: "NASA" and "SOCKS", but not "WARNING"."""
    net = wordnet()
    if len(word) <= (3 if shouted else _LONGEST_ACRONYM):
        return word
    names = [
        name for sense in net.senses(word) for name in net.names(sense) if name.upper() == word
    ]
    if any(net.uses(word)):
        return word if word in names else names[0] if names else word.lower()
    is_long = len(word) > _LONGEST_ACRONYM + 1 and len(_SPEAKABLE.findall(word)) > 1
    return word.capitalize() if is_long else word


@lru_cache(maxsize=20_000)
def _proper(word: str) -> str:
    """With the capital that it has in its only sense: "Linux"."""
    net = wordnet()
    uses = net.uses(word)
    if len(word) < 5 or sum(uses) != 1 or not uses[Part.NOUN]:
        return word
    return word.title() if word.title() in net.names(net.senses(word)[0]) else word


def _dictionary_spelling(words: Sequence[str]) -> str | None:
    net = wordnet()
    for text in (" ".join(words).lower(), "-".join(words).lower()):
        names = [name for sense in net.senses(text) for name in net.names(sense)]
        if same := [name for name in names if name.lower() == text]:
            return " ".join(words) if " ".join(words) in same else same[0]
    return None
