"""Joins pages into one text: mends split words and marks running heads."""

import re
from collections import Counter
from collections.abc import Sequence

from docgrove.importers.characters import clean
from docgrove.importers.document import Span
from docgrove.importers.hyphens import compounds, mended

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
    known = compounds(pages)
    pages = [clean(_accented(mended(page, known))).strip() for page in pages]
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


def _accented(page: str) -> str:
    if page.isascii():
        return page
    return _LOOSE_ACCENT.sub(lambda pair: pair[0][1].replace("ı", "i") + _ACCENTS[pair[0][0]], page)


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
