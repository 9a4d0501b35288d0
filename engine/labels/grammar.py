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
_FILLERS, _STRUCTURE, FIRST_NAMES = (_ANYWHERE[k] for k in ("fillers", "structure", "first_names"))
ANY_LINK, ANY_ARTICLE = frozenset().union(*LINKS.values()), frozenset().union(*ARTICLES.values())
# First parts of words that a hyphen follows.
PREFIXES = frozenset(["anti", "co", "ex", "multi", "neo", "non", "pre", "pseudo", "semi", "wi"])
_AND = {key: word if is_unspaced(word) else f" {word} " for key, word in _LISTS["and"].items()}
JOINER = re.compile("|".join([*_AND.values(), " & "]))
FORMATS = {each: name for name, formats in _LISTS["formats"].items() for each in formats.split()}


def joined(first: str, second: str, language: str) -> str:
    return first + _AND.get(language, " & ") + second


def listed(names: Sequence[str], language: str) -> str:
    """As in "Science, geography and history"."""
    *first, last = names
    return joined(", ".join(first), last, language) if first else last


def from_sender(kind: str, sender: str, language: str) -> str:
    """As in "Acme invoices", or "factures Acme"."""
    return _LISTS["from_sender"].get(language, "{sender} {kind}").format(kind=kind, sender=sender)


def with_language(name: str, language: str) -> str:
    return f"{name} ({_LISTS['languages'].get(language, language)})"


@lru_cache(maxsize=20_000)
def is_unlisted(word: str) -> bool:
    """Whether the English dictionary lacks it."""
    return len(word) > 1 and word not in ANY_LINK | PREFIXES and not any(wordnet().uses(word))


def is_coined(word: str) -> bool:
    """Whether it could be a product's name: no English word, or a short, rare, plain one."""
    is_rare = sum(wordnet().uses(word)) < 5 and (len(word) < 9 or is_unlisted(word))
    return is_rare and not _is_weak(word) and wordnet().lemma(word).lower() == word.lower()


def is_proper_name(words: Sequence[str], language: str, as_name: bool) -> bool:
    """`as_name` is whether sentences give it a capital, which in German shows nothing."""
    net, word = wordnet(), words[0]
    if language != "en" or _is_weak(word) or word.isupper():
        return as_name and language not in ("de", "en")
    if not as_name or len(words) > 1:
        return is_unlisted(word)
    # Places, peoples and the parties to a contract have capitals too. A "git" is too rare for that.
    uses = net.uses(word)
    senses = [each for each in net.senses(word) if uses[Part.NOUN] > 1 or net.instances[each]]
    kinds = {int(net.kinds[each]) for each in senses[:1]}
    return kinds.isdisjoint([Kind.PERSON, Kind.LOCATION]) and uses[Part.ADJECTIVE] < 3


# Phraseness

# Above the first, words can be shown as a keyword. The second is for a last resort.
PRESENTABLE, NEGLIGIBLE = 0.5, 0.02
_BY_LENGTH = (1, 1, 0.75, 0.55)
_BY_CHARACTERS = (0.05, 0.9, 1, 1, 0.7, 0.6, 0.3, 0.2)
# No vowel and no second capital: "mln", "Shr".
_CLIPPED = re.compile(r"[B-DF-HJ-NP-TV-Zb-df-hj-np-tv-z][b-df-hj-np-tv-xz]+(?:ly)?")
# A version, a font change of troff, or a clipped word with a capital.
_CODE = re.compile(rf"v\d.*|.*\d[a-z]+\d.*|f[BIPR].*|(?=[A-Z]){_CLIPPED.pattern}")
# The fields of a form end so: "Kundennummer".
_GERMAN_FIELDS = ("betrag", "datum", "nummer")
_TOWNS = ("city", "town")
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
    if len(words[-1]) < 3 or any(is_empty(word, language) for word in words):
        return 0.3 * brevity
    # German gives every noun a capital.
    if language == "de" and not (words[before_link - 1][0].isupper() and words[-1][0].isupper()):
        return 0.1 * brevity
    # Its adjectives take the ending of their case.
    return brevity * (0.5 if language == "de" and words[0].islower() else 1)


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
    bases = {word.removesuffix(ending) for ending in endings}
    is_field = language == "de" and word.endswith(_GERMAN_FIELDS)
    return is_field or bool(bases & _STRUCTURE or bases & _EMPTY.get(language, frozenset()))


def _is_filler(words: Sequence[str]) -> bool:
    """Whether it is a first name, or holds a date, a form of address, code or a clipped word."""
    names = ({word, word.removesuffix("s")} & FIRST_NAMES for word in map(str.lower, words))
    if (words[0].istitle() or is_unlisted(words[0])) and all(names):
        return True
    return any(word.lower() in _FILLERS or _CODE.fullmatch(word) for word in words)


@lru_cache(maxsize=20_000)
def _is_weak(word: str) -> bool:
    return word.lower() in _WEAK or wordnet().lemma(word) in _WEAK


@lru_cache(maxsize=20_000)
def is_town(text: str) -> bool:
    net = wordnet()
    places = [each for each in net.senses(text)[:1] if text.istitle() and net.instances[each]]
    return any(net.names(up)[0] in _TOWNS for each in places for up in net.ancestors(each))


def _english(words: Sequence[str], before_link: int) -> float:
    *modifiers, head = words[:before_link]
    if len(words) == 1:
        return _alone(head)
    if wordnet().senses(" ".join(words)):
        return 1
    score = 0.5 if is_empty(words[-1], "en") or is_empty(words[0], "en") else 1.0
    score *= 0.5 if all(map(_is_weak, words)) else 1
    # A last letter is mostly an initial or the start of a model's number, but "OS X" is whole.
    if len(words[-1]) == 1 and not words[-2].isupper():
        score *= 0.4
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
        is_people = uses[Part.ADJECTIVE] and int(net.kinds[senses[0]]) == Kind.PERSON
        return score * (0.5 if is_people or uses[Part.ADJECTIVE] >= uses[Part.NOUN] else 1)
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
