"""Finds a title on a first page, by the size of its type."""

import math
import re
from dataclasses import dataclass

import pypdfium2.raw as pdfium
from pypdfium2 import PdfTextPage

from docgrove.importers.pdf.pages import character_at

_LINE = re.compile(r"[^\r\n]+")
_LETTERS = re.compile(r"[^\W\d_]{2}")
# A journal may set its own name, or the kind of article, larger than the title.
_MASTHEAD = re.compile(
    r"arxiv:|(?:the )?(?:\w+ )?(?:journal|proceedings|transactions) o[fn]\b|www\.|https?:"
    r"|(?:(?:original|research|review) )?(?:article|paper)s?$|open access$|draft$|preprint$",
    re.IGNORECASE,
)
_MOST_LINES = 150
_LONGEST_TITLE = 300


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    size: float


def largest_lines(page: PdfTextPage, text: str) -> str:
    """The first run of lines in the largest type, if that is larger than the smallest."""
    matches = list(_LINE.finditer(text))[:_MOST_LINES]
    lines = [_Line(match[0].strip(), _size(page, match)) for match in matches]
    sizes = sorted(line.size for line in lines if line.size)
    if not sizes or sizes[-1] < 1.1 * sizes[(len(sizes) - 1) // 4]:
        return ""
    title: list[str] = []
    for line in lines:
        if line.size > 0.96 * sizes[-1]:
            title.append(line.text)
        elif title:
            break
    whole = " ".join(title).rstrip("*∗†‡¹ ")
    return whole if len(whole) <= _LONGEST_TITLE else ""


def _size(page: PdfTextPage, line: re.Match[str]) -> float:
    """As printed, or 0 for a line that cannot be part of a title."""
    # Measured inside the line, since its first letter may be a drop capital.
    letters = _LETTERS.search(line[0], len(line[0]) // 3) or _LETTERS.search(line[0])
    if letters is None or _MASTHEAD.match(line[0].strip()):
        return 0
    character = character_at(page, line.start() + letters.start() + 1)
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(page, character, matrix)
    return pdfium.FPDFText_GetFontSize(page, character) * math.hypot(matrix.c, matrix.d)
