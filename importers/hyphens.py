"""Mends words that were split at the end of a line."""

import re
from collections.abc import Iterable, Iterator

# PDFium joins the lines itself, and leaves U+FFFE or U+0002 in place of the hyphen.
_SPLIT = re.compile(r"[-\xad\u2010\ufffe\x02](?:(?<=[\ufffe\x02])| ?\r?\n[ \t]*+)")
_WORD_BEFORE = re.compile(r"(?<![^\W\d_])[^\W\d_]++\Z")
_WORD = re.compile(r"[^\W\d_]+")
_HYPHEN = re.compile(r"-(?=[^\W\d_])")
_LONGEST_WORD = 40
_KEEP_THEIR_HYPHEN = frozenset({"half", "self", "well"})
# As in "pre- and post-war".
_CONJUNCTIONS = frozenset({"and", "und", "oder", "och"})


def compounds(texts: Iterable[str]) -> set[str]:
    """The words that have a hyphen even in the middle of a line."""
    return {pair for text in texts for pair in _compounds(text)}


def mended(text: str, known: set[str] | None = None) -> str:
    """The hyphen stays in a name, and in the `known` compounds: by default, those of `text`."""
    if not _SPLIT.search(text):
        return text
    hyphenated = compounds([text]) if known is None else known

    def mend(hyphen: re.Match[str]) -> str:
        halves = _halves(text, hyphen)
        if halves is None:
            return hyphen[0] if "\n" in hyphen[0] else "-"
        first, second = halves
        if second in _CONJUNCTIONS:
            return "- "
        is_name = second[0].isupper() != first[-1].isupper()
        is_compound = first.lower() in _KEEP_THEIR_HYPHEN or "-".join(halves).lower() in hyphenated
        return "-" if is_name or is_compound else ""

    return _SPLIT.sub(mend, text)


def _halves(text: str, hyphen: re.Match[str]) -> tuple[str, str] | None:
    after = _WORD.match(text, hyphen.end())
    start = max(0, hyphen.start() - _LONGEST_WORD)
    before = after and _WORD_BEFORE.search(text, start, hyphen.start())
    return (before[0], after[0]) if before and after else None


def _compounds(text: str) -> Iterator[str]:
    for hyphen in _HYPHEN.finditer(text):
        if halves := _halves(text, hyphen):
            yield "-".join(halves).lower()
