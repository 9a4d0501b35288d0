"""What counts as a word, and the form under which search knows it."""

import re
import unicodedata
from collections.abc import Iterable

# Scripts written without spaces. Each character is a token, and a word is a run of them.
_UNSPACED = (
    "\u0e01-\u0e30\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9d\U00020000-\U0003134f"
)
# Accents and vowel signs, which `\w` leaves out though they are part of a word.
_ACCENTS = "\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670"
_SIGNS = "\u0900-\u0963\u0981-\u0df3\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u3099\u309a\uff9e\uff9f"
_LETTER = rf"[^\W_{_UNSPACED}¹²³⁰-⁹]"
_SUFFIX = r"(?:(?<=[A-Za-z])(?:\+\+|#)(?![\w+#]))?"

# "C++" and "C#" are words. Any other sign splits, so "INV-2024/0042" is a phrase of three.
WORD = re.compile(
    rf"{_LETTER}+(?:[{_ACCENTS}{_SIGNS}]+{_LETTER}*)*{_SUFFIX}|[{_UNSPACED}][{_SIGNS}]*"
)

_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
ACCENT = re.compile(f"[{_ACCENTS}\u0640]")
# Letters that people type without their stroke, and that Unicode does not decompose.
PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "ı": "i"}
)


def fold(word: str) -> str:
    """The word without case, accents or ligatures: "Müller" and "MULLER" give "muller"."""
    if word.isascii():
        return word.lower()
    bare = ACCENT.sub("", unicodedata.normalize("NFKD", word).casefold())
    return unicodedata.normalize("NFC", bare).translate(PLAIN_LETTERS) or word


def fold_all(words: Iterable[str]) -> list[str]:
    """The same for a vocabulary, in a third of the time."""
    return [word.lower() if word.isascii() else fold(word) for word in words]


def is_unspaced(word: str) -> bool:
    """Whether the token is one character of a script such as Chinese or Japanese."""
    return _IS_UNSPACED.match(word) is not None


def words_of(text: str) -> tuple[str, ...]:
    """As the index has them."""
    words = WORD.findall(unicodedata.normalize("NFC", text))
    return tuple(fold(unicodedata.normalize("NFKC", word)) for word in words)
