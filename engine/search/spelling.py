"""Suggests another spelling of a query, from the library's own words."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping

import numpy as np

from docgrove.engine.ontology.wordnet import wordnet
from docgrove.engine.search.index.layout import Ints
from docgrove.engine.search.index.reading import Segment, Snapshot
from docgrove.engine.search.query import EVERYWHERE
from docgrove.engine.text.words import WORD, words_of

_SHORTEST = 3
# A shorter word that the library has is more likely an abbreviation than a slip.
_SHORTEST_HELD = 5
# From this length on, a word that is not in the dictionary may hold two slips.
_LONG = 7
_MOST_CORRECTIONS = 8
# A word that the library has is taken for a slip only beside one this many times as common.
_FAR_COMMONER = 10


def is_english(word: str) -> bool:
    return any(wordnet().uses(word))


def corrections(words: Iterable[str], snapshot: Snapshot, thorough: bool) -> dict[str, str]:
    """The likely slips among those folded words. Unless `thorough`, first letters are trusted."""
    typed = {word for word in words if word.isalpha() and len(word) >= _SHORTEST}
    # The rarest are the likeliest slips.
    doubted = sorted((snapshot.frequency(EVERYWHERE, word), word) for word in typed)
    return {
        word: correction
        for frequency, word in doubted[:_MOST_CORRECTIONS]
        if (correction := _correction(word, frequency, snapshot, thorough))
    }


def is_plain_slip(word: str, correction: str) -> bool:
    """Any few letters are one slip from something, and a real word may be just what was meant."""
    long_enough = len(word) > _SHORTEST_HELD or (len(word) > _SHORTEST and is_english(correction))
    return long_enough and not is_english(word)


def respelled(text: str, corrected: Mapping[str, str]) -> str:
    def replaced(found: re.Match[str]) -> str:
        word = found.group()
        other = corrected.get("".join(words_of(word)), word)
        return other.capitalize() if word.istitle() and other != word else other

    return WORD.sub(replaced, unicodedata.normalize("NFC", text))


def held_as_typed(text: str, words: Collection[str]) -> str:
    """The query with quotes around those words, which keep them from being corrected."""
    return re.sub(
        r'[^\s()"]+',
        lambda found: f'"{found[0]}"' if set(words_of(found[0])) & set(words) else found[0],
        text,
    )


def _correction(word: str, frequency: int, snapshot: Snapshot, thorough: bool) -> str | None:
    in_dictionary = is_english(word)
    if frequency:
        if in_dictionary or len(word) < _SHORTEST_HELD or frequency * _FAR_COMMONER > snapshot.size:
            return None
        return _nearest(word, word[0], 1, frequency * _FAR_COMMONER, snapshot)
    # The first letter is seldom the wrong one, and trusting it saves reading most of the words.
    found = _nearest(word, word[0], 1, 1, snapshot)
    if found or in_dictionary or not thorough:
        return found
    return _nearest(word, "", 1 if len(word) < _LONG else 2, 1, snapshot)


def _nearest(word: str, start: str, slips: int, least: int, snapshot: Snapshot) -> str | None:
    """The commonest of the closest words. Two letters that changed places are one slip."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    size, widest = len(word.encode()), max(len(letter.encode()) for letter in word)

    def close(segment: Segment, terms: Ints) -> Ints:
        terms = terms[np.abs(segment.sizes(terms) - size) <= slips * widest]
        words = segment.words(terms)
        found = process.extract(word, words, scorer=OSA.distance, score_cutoff=slips, limit=None)
        return terms[[place for other, _, place in found if other != word and other.isalpha()]]

    found = snapshot.vocabulary(EVERYWHERE, start, close)
    return min(
        (other for other, frequency in found.items() if frequency >= least),
        key=lambda other: (OSA.distance(word, other), -found[other], other),
        default=None,
    )
