"""Suggests another spelling of a query, from the library's own words."""

import re
import unicodedata

import numpy as np

from docgrove.engine.ontology.wordnet import wordnet
from docgrove.engine.search.index.layout import Ints
from docgrove.engine.search.index.reading import Segment, Snapshot
from docgrove.engine.search.query import EVERYWHERE, Node, sought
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


def respelled(text: str, root: Node, snapshot: Snapshot, trust_dictionary: bool) -> str | None:
    """The query with its likely slips put right, if it has any.

    An English word that the library lacks may be a slip too, unless the dictionary is trusted.
    """
    typed = [
        word
        for phrase in sought(root)
        for word in (phrase.words[:-1] if phrase.prefix else phrase.words)
        if word.isalpha() and len(word) >= _SHORTEST
        if not (trust_dictionary and is_english(word))
    ]
    # The rarest are the likeliest slips.
    doubted = sorted((snapshot.frequency(EVERYWHERE, word), word) for word in set(typed))
    corrections: dict[tuple[str, ...], str] = {
        (word,): correction
        for frequency, word in doubted[:_MOST_CORRECTIONS]
        if (correction := _correction(word, frequency, snapshot))
    }

    def corrected(found: re.Match[str]) -> str:
        word = found.group()
        correction = corrections.get(words_of(word), word)
        return correction.capitalize() if word.istitle() and correction != word else correction

    return WORD.sub(corrected, unicodedata.normalize("NFC", text)) if corrections else None


def _correction(word: str, frequency: int, snapshot: Snapshot) -> str | None:
    in_dictionary = is_english(word)
    if frequency:
        if in_dictionary or len(word) < _SHORTEST_HELD or frequency * _FAR_COMMONER > snapshot.size:
            return None
        return _nearest(word, word[0], 1, frequency * _FAR_COMMONER, snapshot)
    # The first letter is seldom the wrong one, and trusting it saves reading most of the words.
    found = _nearest(word, word[0], 1, 1, snapshot)
    if found or in_dictionary:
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
