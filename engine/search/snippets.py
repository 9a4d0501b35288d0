"""Finds a query's phrases in a text, marks them, and picks the passage that shows them best."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from docgrove.engine.records import Snippet, Span
from docgrove.engine.search.query import Phrase
from docgrove.engine.text.words import WORD, fold

MOST_MARKS = 10_000
_LENGTH = 220
_LEAD = 50
# How many hits of each phrase are weighed for the snippet, and how far it stretches to a space.
_HITS_WEIGHED = 300
_LONGEST_WORD = 25
_SPACE = re.compile(r"\s+")
_HEADING = re.compile(r".{1,150}(?<![.,:;!?])\n\n")


def marks(phrases: Iterable[Phrase], text: str) -> list[Span]:
    """The hits in order, with those that overlap joined: up to `MOST_MARKS` of each phrase."""
    folded_text = FoldedText(text)
    joined: list[Span] = []
    for start, end in sorted(
        span for phrase in phrases for span in islice(folded_text.hits(phrase), MOST_MARKS)
    ):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def best_mark(phrases: Sequence[Phrase], text: str) -> int:
    """Where in the text the passage with the most of the phrases starts."""
    hits = _numbered_hits(phrases, text)
    return _best_hit(hits)[0] if hits else 0


def snippet(phrases: Sequence[Phrase], text: str) -> Snippet:
    """One line around the place with the most of the phrases, or else the start of the text."""
    hits = _numbered_hits(phrases, text)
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
    spans = marks(phrases, line) if hits else []
    shifted = tuple((first + len(before), last + len(before)) for first, last in spans)
    return Snippet(before + line + after, shifted)


def _numbered_hits(phrases: Sequence[Phrase], text: str) -> list[tuple[Span, int]]:
    folded_text = FoldedText(text)
    # One phrase has no others to be near, so its first hits do.
    most = _HITS_WEIGHED if len(phrases) > 1 else 3
    return sorted(
        (span, number)
        for number, phrase in enumerate(phrases)
        for span in islice(folded_text.hits(phrase), most)
    )


def _best_hit(hits: Sequence[tuple[Span, int]]) -> Span:
    """The hit that is followed by the most of the other phrases. A rare one counts for more."""
    counts = Counter(number for _, number in hits)
    weights = {number: MOST_MARKS + MOST_MARKS // count for number, count in counts.items()}
    shown = dict.fromkeys(counts, 0)
    best, is_best = hits[0][0], False
    most = score = following = reach = 0
    for span, number in hits if len(counts) > 1 else ():
        while following < len(hits) and hits[following][0][0] < span[0] + _LENGTH - _LEAD:
            other = hits[following][1]
            score += 0 if shown[other] else weights[other]
            shown[other] += 1
            following += 1
        # A hit that the same passage can do without is passed over.
        if is_best := score > most or (score == most and is_best and span[0] < reach):
            reach = reach if score == most else span[0] + _LENGTH - _LEAD
            best, most = span, score
        shown[number] -= 1
        score -= 0 if shown[number] else weights[number]
    return best


# Where a phrase stands in a text, by the index's own idea of a word

_LETTER_OR_DIGIT = "[a-z0-9]"


class FoldedText:
    """A text with a folded copy, in which a regular expression finds likely hits at full speed."""

    def __init__(self, text: str) -> None:
        self.text = text
        # Where a character became several or none, and how far the copy is ahead from there on.
        self._shifts_at = self._shifts = np.zeros(1, np.int64)
        self._folded = text.lower() if text.isascii() else self._fold(text)

    def hits(self, phrase: Phrase) -> Iterator[Span]:
        """Those of the words as typed, then those of each other form."""
        for words, prefix in phrase.ways:
            if (position := self._folded.find(words[0])) >= 0:
                yield from self._hits(words, prefix, position)

    def _hits(self, words: tuple[str, ...], prefix: bool, position: int) -> Iterator[Span]:
        likely = _pattern(words, prefix)
        is_plain = len(words) == 1 and not prefix and self.text.isascii()
        while found := likely.search(self._folded, position):
            start, end = found.span()
            position = start + 1
            if is_plain and not self.text.startswith(("+", "#"), end):
                yield start, end
                continue
            if len(self._shifts) > 1:
                start -= int(self._shifts[self._shifts_at.searchsorted(start, "right") - 1])
            if last := self._end_of(words, prefix, start):
                yield start, last

    def _end_of(self, words: tuple[str, ...], prefix: bool, start: int) -> int | None:
        """Where the phrase ends, if it does start there."""
        text = self.text
        inside_a_word = start and WORD.fullmatch("a" + text[start - 1 : start + 1])
        if inside_a_word or not WORD.match(text, start):
            return None
        end = start
        for number, wanted in enumerate(words, 1):
            if not (found := WORD.search(text, end)):
                return None
            word, end = fold(unicodedata.normalize("NFKC", found.group())), found.end()
            may_go_on = prefix and number == len(words)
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
