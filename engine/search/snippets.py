"""Finds a query's phrases in a text, marks them, and picks the passage that shows them best."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from docgrove.engine.records import Snippet, Span
from docgrove.engine.search.query import Phrase, phrases_to_mark
from docgrove.engine.text.words import WORD, fold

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
    phrases, folded_text = phrases_to_mark(query, widened), _FoldedText(text)
    hits = sorted(
        (span, number)
        for number, phrase in enumerate(phrases)
        for span in islice(folded_text.hits(phrase), _HITS_WEIGHED)
    )
    # A list shows the heading already, so the text below it is used if it has as much to show.
    floor = heading.end() if (heading := _HEADING.match(text)) else 0
    below = [hit for hit in hits if hit[0][0] >= floor]
    if below and {number for _, number in below} == {number for _, number in hits}:
        hits = below
    else:
        floor = 0
    hit_start, hit_end = _best_hit(hits) if hits else (len(text) - len(text.lstrip()),) * 2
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
    folded_text = _FoldedText(text)
    joined: list[Span] = []
    for start, end in sorted(
        span for phrase in phrases for span in islice(folded_text.hits(phrase), MOST_MARKS)
    ):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _best_hit(hits: Sequence[tuple[Span, int]]) -> Span:
    """The hit that is followed by the most of the other phrases. A rare one counts for more."""
    counts = Counter(number for _, number in hits)

    def score(first: int) -> float:
        reach = hits[first][0][0] + _LENGTH - _LEAD
        shown = {hits[first][1]}
        for following in range(first + 1, len(hits)):
            (_, end), number = hits[following]
            if end > reach:
                break
            shown.add(number)
        return sum(1 + 1 / counts[number] for number in sorted(shown))

    return hits[max(range(len(hits)), key=score) if len(counts) > 1 else 0][0]


# Where a phrase stands in a text, by the index's own idea of a word

_LETTER_OR_DIGIT = "[a-z0-9]"


class _FoldedText:
    """A text with a folded copy, in which a regular expression finds likely hits at full speed."""

    def __init__(self, text: str) -> None:
        self.text = text
        # Where a character became several or none, and how far the copy is ahead from there on.
        self._shifts_at = self._shifts = np.zeros(1, np.int64)
        self._folded = text.lower() if text.isascii() else self._fold(text)

    def hits(self, phrase: Phrase) -> Iterator[Span]:
        likely, position = _pattern(phrase.words, phrase.prefix), 0
        while found := likely.search(self._folded, position):
            position = found.start() + 1
            start = found.start()
            if len(self._shifts) > 1:
                start -= int(self._shifts[self._shifts_at.searchsorted(start, "right") - 1])
            if end := self._end_of(phrase, start):
                yield start, end

    def _end_of(self, phrase: Phrase, start: int) -> int | None:
        """Where the phrase ends, if it does start there."""
        text = self.text
        inside_a_word = start and WORD.fullmatch("a" + text[start - 1 : start + 1])
        if inside_a_word or not WORD.match(text, start):
            return None
        end = start
        for number, wanted in enumerate(phrase.words, 1):
            if not (found := WORD.search(text, end)):
                return None
            word, end = fold(unicodedata.normalize("NFKC", found.group())), found.end()
            may_go_on = phrase.prefix and number == len(phrase.words)
            if word != wanted and not (may_go_on and word.startswith(wanted)):
                return None
        return end

    def _fold(self, text: str) -> str:
        """Each kind of character is folded once, and the text is then looked up in a table."""
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        present = np.zeros(int(codes.max()) + 1, np.bool_)
        present[codes] = True
        table, growth = np.zeros(len(present), "<u4"), np.zeros(len(present), np.int8)
        uneven = {}
        for code in np.flatnonzero(present).tolist():
            folded = _fold_character(chr(code))
            table[code], growth[code] = ord(folded) if len(folded) == 1 else code, len(folded) - 1
            if len(folded) != 1:
                uneven[chr(code)] = folded
        copy = table[codes].tobytes().decode("utf-32-le")
        if uneven:
            places = np.flatnonzero(growth[codes])
            shifts = np.cumsum(growth[codes[places]], dtype=np.int64)
            self._shifts_at, self._shifts = np.r_[0, places + 1 + shifts], np.r_[0, shifts]
            for character, folded in uneven.items():
                copy = copy.replace(character, folded)
        return copy


@cache
def _fold_character(character: str) -> str:
    if character.isascii():
        return character.lower()
    if not (WORD.match(character) or WORD.fullmatch("a" + character)):
        return " "
    # After a letter, so that an accent on its own folds to nothing.
    return fold("a" + character)[1:]


@lru_cache(maxsize=256)
def _pattern(words: tuple[str, ...], prefix: bool) -> re.Pattern[str]:
    first, *others = map(re.escape, words)
    # Looking back from after the word leaves a literal in front, which `re` scans for quickly.
    start = f"(?<!{_LETTER_OR_DIGIT}{first})" if words[0].isascii() else ""
    end = f"(?!{_LETTER_OR_DIGIT})" if words[-1].isascii() and not prefix else ""
    return re.compile(first + start + "".join(rf"[\W_]*{word}" for word in others) + end)
