"""What labels know of each language, and phraseness: whether words could stand on a folder."""

import re
import tomllib
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files

from docgrove.engine.ontology.wordnet import Kind, Part, wordnet
from docgrove.engine.text.words import is_unspaced

_LISTS = tomllib.loads((files("docgrove.resources") / "label-words.toml").read_text("utf-8"))


def _by_language(name: str) -> dict[str, frozenset[str]]:
    return {language: frozenset(words.split()) for language, words in _LISTS[name].items()}


LINKS, ARTICLES, _EMPTY = map(_by_language, ["links", "articles", "empty"])
_WEAK = _by_language("weak")["en"]
_ANYWHERE = _by_language("anywhere")
LEGAL_FORMS, MAILBOXES = _ANYWHERE["legal_forms"], _ANYWHERE["mailboxes"]
PLAIN_FOLDERS, PLAIN_LISTS = _ANYWHERE["folders"] | MAILBOXES, _ANYWHERE["lists"]
_FILLERS, _STRUCTURE = _ANYWHERE["fillers"], _ANYWHERE["structure"]
ANY_LINK, ANY_ARTICLE = frozenset().union(*LINKS.values()), frozenset().union(*ARTICLES.values())
# First parts of words that a hyphen follows.
PREFIXES = frozenset(["anti", "co", "ex", "multi", "neo", "non", "pre", "pseudo", "semi", "wi"])
_AND = {key: word if is_unspaced(word) else f" {word} " for key, word in _LISTS["and"].items()}
JOINER = re.compile("|".join([*_AND.values(), " & "]))


def joined(first: str, second: str, language: str) -> str:
    return first + _AND.get(language, " & ") + second


def from_sender(kind: str, sender: str, language: str) -> str:
    """As in "Acme invoices", or "factures Acme"."""
    return _LISTS["from_sender"].get(language, "{sender} {kind}").format(kind=kind, sender=sender)


def with_language(name: str, language: str) -> str:
    return f"{name} ({_LISTS['languages'].get(language, language)})"


def format_name(format_: str) -> str:
    """What files of that format are called, if that says anything."""
    return next((name for name, each in _LISTS["formats"].items() if format_ in each.split()), "")


def is_unlisted(word: str) -> bool:
    """Whether the English dictionary lacks it."""
    return len(word) > 1 and word not in ANY_LINK | PREFIXES and not any(wordnet().uses(word))


def is_proper_name(words: Sequence[str], language: str, as_name: bool) -> bool:
    """`as_name` is whether sentences give it a capital, which in German shows nothing."""
    if language != "en":
        return as_name and language != "de"
    if _is_weak(words[0]) or words[0].isupper():
        return False
    # Towns, countries and the parties to a contract have capitals too.
    is_product = as_name and len(words) == 1 and _kind(words[0]) not in (Kind.PERSON, Kind.LOCATION)
    return is_unlisted(words[0]) or (
        is_product and not wordnet().uses(words[0])[Part.ADJECTIVE] > 2
    )


def is_coined(word: str) -> bool:
    """Whether it could be a product's name: no English word, or a rare one in its plain form."""
    net = wordnet()
    return (
        sum(net.uses(word)) <= 4 and net.lemma(word).lower() == word.lower() and not _is_weak(word)
    )


def _kind(word: str) -> int | None:
    """Of its likeliest sense, unless that is a rare word's: a "git" is seldom a person."""
    net = wordnet()
    is_known = net.uses(word)[Part.NOUN] > 1
    return next((int(net.kinds[s]) for s in net.senses(word) if is_known or net.instances[s]), None)


# Phraseness

# Above the first, words can be shown as a keyword. The second is for a last resort.
PRESENTABLE, NEGLIGIBLE = 0.5, 0.02
_BY_LENGTH = (1, 1, 0.75, 0.55)
_BY_CHARACTERS = (0.05, 0.9, 1, 1, 0.7, 0.6, 0.3, 0.2)
# No vowel and no second capital: "mln", "Shr".
_CLIPPED = re.compile(r"[B-DF-HJ-NP-TV-Zb-df-hj-np-tv-z][b-df-hj-np-tv-xz]+(?:ly)?")
_VERSION = re.compile(r"f[BIPR].*|v\d.*|.*\d[a-z]+\d.*")
# The fields of a form end so: "Kundennummer".
_GERMAN_FIELDS = ("betrag", "datum", "nummer")
_TOWNS = frozenset(["city", "town"])
_KATAKANA = re.compile("[ァ-ヿ]{2,}")


def rate_phrase(words: Sequence[str], language: str) -> float:
    """From 0 to 1: how far the words are a noun phrase that names a subject."""
    links = LINKS.get(language, frozenset())
    before_link = next((i for i, word in enumerate(words) if i and word in links), len(words))
    length = sum(word not in links and word not in PREFIXES for word in words)
    brevity = _BY_LENGTH[min(len(_BY_LENGTH), length) - 1]
    if is_empty("".join(words), language) or _is_filler(words):
        return NEGLIGIBLE
    if language == "en":
        return brevity * _english(words, before_link)
    if len(words[-1]) < 3:
        return 0.3 * brevity
    if any(is_empty(word, language) for word in words):
        return 0.3 * brevity
    # German gives every noun a capital.
    if language == "de" and not (words[before_link - 1][0].isupper() and words[-1][0].isupper()):
        return 0.1 * brevity
    return brevity


def rate_unspaced(text: str) -> float:
    """Most Chinese and Japanese terms have two to four characters, or are a borrowed word."""
    if text in _EMPTY["zh"] or text in _EMPTY["ja"] or text in _STRUCTURE:
        return NEGLIGIBLE
    length = len(_KATAKANA.sub("..", text))
    return _BY_CHARACTERS[min(length, len(_BY_CHARACTERS)) - 1]


@lru_cache(maxsize=20_000)
def is_empty(word: str, language: str) -> bool:
    word = word.lower().rstrip("0123456789")
    endings = ("", "s") if language == "en" else ("", "s", "es", "e", "n", "en")
    empty = _EMPTY.get(language, frozenset())
    if language == "de" and word.endswith(_GERMAN_FIELDS):
        return True
    bases = {word.removesuffix(ending) for ending in endings}
    return not (bases.isdisjoint(empty) and bases.isdisjoint(_STRUCTURE))


def _is_filler(words: Sequence[str]) -> bool:
    """Whether it is a first name, or holds a date, a form of address or a clipped word."""
    if (words[0].istitle() or is_unlisted(words[0])) and all(map(is_first_name, words)):
        return True
    return any(
        word.lower() in _FILLERS
        or _VERSION.fullmatch(word)
        or (word.istitle() and _CLIPPED.fullmatch(word))
        for word in words
    )


def is_first_name(word: str) -> bool:
    return not _ANYWHERE["first_names"].isdisjoint([word.lower(), word.lower().removesuffix("s")])


def _is_weak(word: str) -> bool:
    return word.lower() in _WEAK or wordnet().lemma(word) in _WEAK


@lru_cache(maxsize=20_000)
def is_town(text: str) -> bool:
    net = wordnet()
    places = [each for each in net.senses(text)[:1] if text.istitle() and net.instances[each]]
    return any(net.names(above)[0] in _TOWNS for each in places for above in net.ancestors(each))


def _english(words: Sequence[str], before_link: int) -> float:
    *modifiers, head = words[:before_link]
    if len(words) == 1:
        return _alone(head)
    if wordnet().senses(" ".join(words)):
        return 1
    score = 0.5 if is_empty(words[-1], "en") or is_empty(words[0], "en") else 1.0
    # A last letter is mostly an initial or the start of a model's number, but "OS X" is whole.
    if len(words[-1]) == 1 and not words[-2].isupper():
        score *= 0.4
    # As "Coach" is before a name.
    if len(words) > 2 and words[-1].istitle() and _kind(words[0]) == Kind.PERSON:
        score *= 0.5
    score *= 0.7 ** sum(not word.isalpha() for word in words)
    if before_link < len(words):
        score *= 0.8
    score *= min(_as_head(head, named=True), _as_head(words[-1], named=True))
    return score * min(map(_as_modifier, modifiers), default=1)


@lru_cache(maxsize=20_000)
def _alone(word: str) -> float:
    net = wordnet()
    senses, uses, score = net.senses(word), net.uses(word), _as_head(word)
    if len(word) < 3 and not word.isupper():
        return 0.05
    if _is_weak(word):
        return 0.4 * score
    if not senses or word.isupper():
        # An acronym says little to whoever does not know it.
        return score * (1 if not word.isupper() else 0.7 if len(word) > 2 else 0.4)
    if int(net.kinds[senses[0]]) in (Kind.TIME, Kind.QUANTITY) and len(senses) < 5:
        return 0.3 * score
    if not word.islower():
        # "Canadian" wants a noun after it.
        return score * (0.5 if uses[Part.ADJECTIVE] >= uses[Part.NOUN] else 1)
    # A word of many senses says little by itself: "period", "field".
    return score * max(0.7, 1.08 - 0.04 * max(2, len(senses)))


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
