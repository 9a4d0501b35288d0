"""Cuts a text into parts that are small enough to lay out without a pause."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from docgrove.engine.records import Span
from docgrove.gui.offsets import qt_spans

PART_LENGTH = 20_000

# A line that a mail program or an editor wrapped, in the middle of a sentence. The next starts
# with a word, or with a number that neither counts a list nor dates a log.
_WRAPPED_LINE = re.compile(
    r"^([^>\n][^\n]{48,88}[^\n.!?:])\n(?=[^\W\d_]|(?<=[a-z,]\n)\d+(?:[.,]\d+)* [a-z])", re.MULTILINE
)
_QUOTATION = re.compile(r"(?:^>.*\n?)+", re.MULTILINE)

# The same inside a quotation, where the next line repeats the marks.
_WRAPPED_QUOTATION = re.compile(r"^(>[> ]*+)([^\n]{44,88}(?:\n\1[^\W_][^\n]*)+)", re.MULTILINE)
_LONGEST_MESSAGE = 200_000


def join_quoted_lines(message: str) -> str:
    """They were wrapped for a wider pane than the preview, and would come out ragged."""
    if len(message) > _LONGEST_MESSAGE:
        return message
    return _WRAPPED_QUOTATION.sub(lambda run: run[1] + run[2].replace(f"\n{run[1]}", " "), message)


@dataclass(frozen=True)
class Part:
    """Its spans are in Qt's units."""

    text: str
    hits: list[Span]
    quotations: list[Span]
    # How many hits the parts before it hold.
    first_hit: int


class Passages:
    def __init__(self, text: str, hits: Sequence[Span] = ()) -> None:
        self._text = text
        self.hits = hits
        self._starts = [0]
        while len(text) - (start := self._starts[-1]) > PART_LENGTH:
            half, end = start + PART_LENGTH // 2, start + PART_LENGTH
            self._starts.append(
                text.rfind("\n", half, end) + 1 or text.rfind(" ", half, end) + 1 or end
            )

    def __len__(self) -> int:
        return len(self._starts)

    def part_of(self, hit: int) -> int:
        return bisect_right(self._starts, self.hits[hit][0]) - 1

    def part(self, number: int) -> Part:
        start = self._starts[number]
        end = self._starts[number + 1] if number + 1 < len(self) else len(self._text)
        # A space takes the place of the line end, so the offsets of the hits still hold.
        text = _WRAPPED_LINE.sub(r"\1 ", self._text[start:end].replace("\r\n", " \n"))
        first, last = (bisect_left(self.hits, (offset, 0)) for offset in (start, end))
        hits = [(left - start, min(right, end) - start) for left, right in self.hits[first:last]]
        quotations = [match.span() for match in _QUOTATION.finditer(text)]
        return Part(text, qt_spans(text, hits), qt_spans(text, quotations), first)
