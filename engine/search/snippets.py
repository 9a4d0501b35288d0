"""Marks the hits in a text, and picks the passage that shows them best."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from docgrove.engine.records import Snippet, Span
from docgrove.engine.search.hits import Searchable
from docgrove.engine.search.parsing import phrases_to_mark
from docgrove.engine.search.query import Phrase

MOST_MARKS = 10_000
_LENGTH = 220
_LEAD = 50
# How many hits of each phrase are weighed for the snippet, and how far it stretches to a space.
_HITS_WEIGHED = 30
_LONGEST_WORD = 25
_SPACE = re.compile(r"\s+")
_HEADING = re.compile(r".{1,150}(?<![.,:;!?])\n\n")


def marks(query: str, text: str, widened: Sequence[str] = ()) -> list[Span]:
    """The hits in order, with those that overlap joined: up to `MOST_MARKS` of each phrase."""
    return _marks(phrases_to_mark(query, widened), text)


def snippet(query: str, text: str, widened: Sequence[str] = ()) -> Snippet:
    """One line around the place with the most of the query, or else the start of the text."""
    phrases, searchable = phrases_to_mark(query, widened), Searchable(text)
    hits = sorted(
        (span, number)
        for number, phrase in enumerate(phrases)
        for span in islice(searchable.hits(phrase), _HITS_WEIGHED)
    )
    # A list shows the heading already, so the text below it is used if it has as much to show.
    floor = heading.end() if (heading := _HEADING.match(text)) else 0
    below = [hit for hit in hits if hit[0][0] >= floor]
    if below and {number for _, number in below} == {number for _, number in hits}:
        hits = below
    else:
        floor = 0
    hit_start, hit_end = _richest(hits) if hits else (len(text) - len(text.lstrip()),) * 2
    start = max(hit_start - _LEAD, floor)
    if start > floor and (space := _SPACE.search(text, start, hit_start)):
        start = space.end()
    end = max(start + _LENGTH, hit_end)
    if space := _SPACE.search(text, end, end + _LONGEST_WORD):
        end = space.start()
    elif end + _LONGEST_WORD >= len(text):
        end = len(text)
    line = " ".join(text[start:end].split())
    before = "… " if hits and start > floor else ""
    after = " …" if text[end : end + _LENGTH].strip() else ""
    spans = _marks(phrases, line) if hits else []
    shifted = tuple((first + len(before), last + len(before)) for first, last in spans)
    return Snippet(before + line + after, shifted)


def _marks(phrases: Iterable[Phrase], text: str) -> list[Span]:
    searchable = Searchable(text)
    joined: list[Span] = []
    for start, end in sorted(
        span for phrase in phrases for span in islice(searchable.hits(phrase), MOST_MARKS)
    ):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _richest(hits: Sequence[tuple[Span, int]]) -> Span:
    """The hit that is followed by the most of the other phrases. A rare one counts for more."""
    counts = Counter(number for _, number in hits)

    def worth(first: int) -> float:
        reach = hits[first][0][0] + _LENGTH - _LEAD
        shown = {hits[first][1]}
        for following in range(first + 1, len(hits)):
            (_, end), number = hits[following]
            if end > reach:
                break
            shown.add(number)
        return sum(1 + 1 / counts[number] for number in sorted(shown))

    return hits[max(range(len(hits)), key=worth) if len(counts) > 1 else 0][0]
