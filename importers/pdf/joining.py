"""Joins pages into one text: mends split words and marks running heads."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from importers.characters import clean
from importers.document import Span

# PDFium joins the lines itself, and leaves U+FFFE or U+0002 in place of the hyphen.
_SPLIT = re.compile(r"[\ufffe\x02]|[-\xad\u2010]\r?\n")
_WORD_BEFORE = re.compile(r"[^\W\d_]+$")
_WORD = re.compile(r"[^\W\d_]+")
_HYPHEN = re.compile(r"-(?=[^\W\d_])")
_LONGEST_WORD = 40
# TeX's older fonts set an accent as a character of its own, before the letter.
_ACCENTS = {
    "¨": "\u0308",
    "´": "\u0301",
    "ˆ": "\u0302",
    "˜": "\u0303",
    "ˇ": "\u030c",
    "¸": "\u0327",
}
_LOOSE_ACCENT = re.compile(r"¨[aeiouıAOU]|´[aeiouıE]|ˆ[aeiouı]|˜[nao]|ˇ[cszreCSZ]|¸c")
_NUMBERS = re.compile(r"[\d\s]+")
_EDGE_LINES = 3


def joined(pages: Sequence[str]) -> tuple[str, list[Span]]:
    """The clean text, and where its running heads and page numbers are."""
    compounds = {pair for page in pages for pair in _compounds(page)}
    pages = [clean(_mended(page, compounds)).strip() for page in pages]
    edges = [
        [(span, _NUMBERS.sub("", page[slice(*span)])) for span in _edges(page)] for page in pages
    ]
    uses = Counter(line for page in edges for line in {line for _, line in page})
    # Heads may alternate between left and right pages, and change with each chapter.
    enough = 2 if len(pages) < 7 else 3
    heads, offset = [], 0
    for page, lines in zip(pages, edges, strict=True):
        repeated = [(start, end) for (start, end), line in lines if uses[line] >= enough]
        # On slides and forms, the lines at the edge are all that there is.
        if 2 * sum(end - start for start, end in repeated) < len(page):
            heads += [(offset + start, offset + end) for start, end in repeated]
        offset += len(page) + 2
    return "\n\n".join(pages), heads


def _halves(text: str, hyphen: re.Match[str]) -> tuple[str, str] | None:
    before = _WORD_BEFORE.search(text, max(0, hyphen.start() - _LONGEST_WORD), hyphen.start())
    after = _WORD.match(text, hyphen.end())
    return (before[0], after[0]) if before and after else None


def _compounds(page: str) -> Iterator[str]:
    for hyphen in _HYPHEN.finditer(page):
        if halves := _halves(page, hyphen):
            yield "-".join(halves).lower()


def _mended(page: str, compounds: set[str]) -> str:
    def mend(hyphen: re.Match[str]) -> str:
        """The hyphen stays in a name, and in a word that has it elsewhere in the document."""
        halves = _halves(page, hyphen)
        if halves is None:
            return hyphen[0] if "\n" in hyphen[0] else "-"
        is_name = halves[1][0].isupper() != halves[0][-1].isupper()
        return "-" if is_name or "-".join(halves).lower() in compounds else ""

    text = _SPLIT.sub(mend, page)
    return _LOOSE_ACCENT.sub(lambda pair: pair[0][1].replace("ı", "i") + _ACCENTS[pair[0][0]], text)


def _edges(page: str) -> set[Span]:
    """The first and last lines."""
    spans, start, end = set(), 0, len(page)
    for line in page.split("\n", _EDGE_LINES)[:_EDGE_LINES]:
        spans.add((start, start + len(line)))
        start += len(line) + 1
    for line in page.rsplit("\n", _EDGE_LINES)[: -_EDGE_LINES - 1 : -1]:
        spans.add((end - len(line), end))
        end -= len(line) + 1
    return spans
