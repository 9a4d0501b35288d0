"""Makes a label of a folder's name: "libxslt1-dev" gives "libxslt", and "Scans 2023" nothing."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from docgrove.engine.labels.grammar import (
    FIRST_NAMES,
    PLAIN_FOLDERS,
    is_coined,
    is_empty,
    is_unlisted,
)
from docgrove.engine.labels.keywords import Keywords
from docgrove.engine.labels.phrases import MOST_WORDS, Flags
from docgrove.engine.text.languages import CODES
from docgrove.engine.text.words import WORD, is_unspaced

_VERSION = re.compile(r"(?<=[^\W\d]{3})\d+$")
# A last part that names a language or a processor.
_EDITION = re.compile(rf"(?:^|[-_.])(?:{'|'.join(CODES)}|[a-z]+(?:64|86))(?:[-_][A-Za-z]{{2}})?$")
# Newsgroups and Maildir++ write a path with dots: "rec.food.baking". A web address is no path.
_DOTTED_PATH = re.compile(r"\.?(?:[^\W\d_][^\s.]*\.)+(?!com$|org$|net$)([^\W\d_]{3,})")
# An English word is a product's name only if this share of the folder's documents use it.
_ATTESTED = 0.25


class Wording(NamedTuple):
    # As the documents spell it.
    text: str
    # The share of them that use its first word, and whether that names a firm or a product.
    share: float = 0
    is_name: bool = False


@lru_cache(maxsize=20_000)
def folder_name(name: str) -> str:
    """Its words that say what the files are."""
    name = path[1] if (path := _DOTTED_PATH.fullmatch(name)) else name
    words = [word for word in WORD.findall(_EDITION.sub("", name)) if not word[0].isdigit()]
    if words and all(map(is_unspaced, words)):
        return "".join(words)
    words = [word.upper() if word in ("c", "r") else _VERSION.sub("", word) for word in words]
    while words and (len(words[-1]) < 2 or words[-1].lower() in PLAIN_FOLDERS):
        words.pop()
    says_nothing = all(is_empty(word, "en") or word.lower() in FIRST_NAMES for word in words)
    return "" if says_nothing or len(words) > MOST_WORDS else " ".join(words)


def word_usage(word: str, keywords: Keywords, rows: Flags) -> Wording:
    share, form = keywords.usage(word, rows)
    if form is None:
        is_library = word.startswith("lib") and len(word) > 5 and is_unlisted(word)
        bare = word_usage(word[3:], keywords, rows) if is_library else Wording("")
        return bare if bare.share else Wording(word)
    is_name = form.is_name or (is_coined(word) and (word.islower() or form.language == "en"))
    return Wording(form.text if form.text.lower() == word.lower() else word, share, is_name)


def word_folder(words: Sequence[Wording]) -> Wording:
    """Without a prefix or a suffix that the text hardly has: "Flask" of "python-flask"."""
    is_prefix = words[0].text.startswith("lib") or not is_unlisted(words[0].text)
    if is_prefix and words[1:] and words[1].is_name and words[0].share < 0.6 * words[1].share:
        words = words[1:]
    first = words[0]
    if is_unlisted(first.text) and not (first.share or is_unspaced(first.text[0])):
        return Wording("")
    is_name = first.is_name and (first.share >= _ATTESTED or is_unlisted(first.text))
    if is_name and is_unlisted(words[-1].text) and words[-1].share < first.share / 10:
        words = words[:-1]
    return Wording(" ".join(word.text for word in words), first.share, is_name)
