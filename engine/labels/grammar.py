"""The little that labelling needs to know of each language besides its stop words."""

import re

# Stop words that may stand inside a phrase: "Bank of England", "gestion de projet".
_LINKS = {
    "en": "of the de von s",
    "de": "der des für von",
    "fr": "de des du la à d l",
    "es": "de del la",
    "ca": "de del la",
    "it": "di del della dei dell d",
    "pt": "de do da dos das",
    "nl": "van de",
}
LINKS = {language: frozenset(words.split()) for language, words in _LINKS.items()}
ANY_LINK = frozenset().union(*LINKS.values())
# These follow another link, and never stand alone between two words.
SECOND_LINKS = frozenset(["the", "la", "l"])
# Links that an apostrophe follows, and first parts of words that a hyphen follows.
ELIDED = frozenset(["d", "l", "dell"])
PREFIXES = frozenset(["anti", "co", "ex", "multi", "neo", "non", "pre", "pseudo", "semi", "wi"])
# German joins an acronym to a noun, as in "EU-Kommission", but not these to a town.
CLUBS = frozenset(["AC", "AS", "FC", "FK", "SC", "SK", "SV", "TSG", "TSV", "TU"])

# Where no dictionary says which words are nouns, an article before them does.
_ARTICLES = {
    "fr": "le la les l un une des du au aux",
    "es": "el la los las un una del al",
    "ca": "el la els les l un una del",
    "it": "il lo la i gli le l un una del della dei delle nel nella",
    "pt": "o a os as um uma do da dos das no na",
    "nl": "de het een",
}
WITH_ARTICLES = frozenset(_ARTICLES)
ARTICLES = frozenset(" ".join(_ARTICLES.values()).split())

_AND = {
    "en": " and ",
    "de": " und ",
    "fr": " et ",
    "es": " y ",
    "it": " e ",
    "pt": " e ",
    "nl": " en ",
    "sv": " och ",
    "da": " og ",
    "no": " og ",
    "zh": "与",
    "ja": "と",
}
JOINER = re.compile("|".join([*_AND.values(), " & "]))


def joined(first: str, second: str, language: str) -> str:
    return first + _AND.get(language, " & ") + second
