"""Finds where a phrase stands in a text, by the index's own idea of a word."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np

from docgrove.engine.records import Span
from docgrove.engine.search.query import Phrase
from docgrove.engine.text.words import WORD, fold

_LETTER_OR_DIGIT = "[a-z0-9]"


class Searchable:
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
