"""The n-grams that some documents use, and how much each document uses them."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.labels.grammar import ANY_ARTICLE, ANY_LINK, LEGAL_FORMS, PREFIXES
from docgrove.engine.ontology.wordnet import Part, wordnet
from docgrove.engine.text.corpus import Zone, openings
from docgrove.engine.text.forms import STOP
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.words import is_unspaced

MOST_WORDS = 4
MOST_CHARACTERS = 12
# A document says what it is about early on, so only its start is read when there are many.
_TOKENS, _FEWEST_TOKENS = 700_000, 80
_OPENING = 120
_HEADING_USES = 3
_DETERMINERS = frozenset(["an", "the", "this", "that", "such", "each", "any"])

Indexes = NDArray[np.int64]
Flags = NDArray[np.bool_]


class Context(NamedTuple):
    """Each token's vote, for or against. Or for each form, the share of its rows that are for."""

    in_heading: NDArray[Any]
    in_prose: NDArray[Any]
    after_article: NDArray[Any]
    after_stop_word: NDArray[Any]
    # With a capital in the middle of a sentence, and no article: "in React".
    as_name: NDArray[Any]
    before_legal_form: NDArray[Any]


@dataclass(frozen=True, slots=True)
class Phrases:
    """A phrase is a run of stems. Its forms are the ways in which it is spelt and inflected."""

    # Rows by forms: from 0.3 for one use, towards 1 for many. A row has one form of a phrase.
    uses: csr_array
    # Beside the cells of `uses`: whether the row has the phrase in its opening.
    opens: Flags
    # For each form, in rising order.
    phrase_of: Indexes
    # For each form, where one use of it starts in the corpus's tokens, and how many it takes.
    starts: Indexes
    lengths: Indexes
    context: Context


@dataclass(frozen=True, slots=True)
class _Tokens:
    """The tokens that are read, as parallel arrays."""

    places: Indexes
    owners: Indexes
    # Equal for the same spelling, and for the same stem.
    words: Indexes
    units: Indexes
    is_term: Flags
    # It can stand at either end of a phrase, and it can stand inside one.
    is_edge: Flags
    is_inner: Flags
    unspaced: Flags
    joins: Flags
    context: Context


def find_phrases(terms: Terms, rows: Indexes) -> Phrases:
    tokens = _read(terms, rows)
    places, unspaced = tokens.places, tokens.unspaced
    found = []
    at = np.flatnonzero(tokens.is_edge)
    forms, phrases = tokens.words[at], tokens.units[at]
    seen = np.bincount(phrases)[phrases]
    # Each round lengthens by one token the runs that have been seen more than once.
    for length in range(1, MOST_CHARACTERS + 1):
        shorter = (at, forms, phrases * MOST_CHARACTERS + length - 1)
        whole = _is_whole(tokens, at, length)
        after = np.minimum(at + length, len(places) - 1)
        grows = (places[after] == places[at] + length) & tokens.is_inner[after]
        grows &= (unspaced[after] == unspaced[at]) & (unspaced[at] | (length < MOST_WORDS))
        phrases = _pair(phrases[grows], tokens.units[after[grows]])
        longer_seen = np.bincount(phrases)[phrases]
        if length > 1 and unspaced.any():
            is_cut = _is_cut_short(at, seen, at[grows], longer_seen)
            whole &= ~(unspaced[at] & (is_cut | tokens.joins[at] | tokens.joins[at + length]))
        found.append([each[whole] for each in shorter])
        # Unspaced text has its words in pairs of characters, which count even if seen once.
        again = (longer_seen > 1) | (unspaced[at[grows]] & (length == 1))
        forms = _pair(forms[grows][again], tokens.words[after[grows][again]])
        at, phrases, seen = at[grows][again], phrases[again], longer_seen[again]
    return _tabulate(tokens, len(rows), *map(np.concatenate, zip(*found, strict=True)))


def strength(uses: NDArray[Any]) -> NDArray[np.float32]:
    """How far so many uses show that a document is about something."""
    return (1 - 0.7**uses).astype(np.float32)


def _read(terms: Terms, rows: Indexes) -> _Tokens:
    corpus = terms.corpus
    places, owners = openings(corpus, rows, max(_FEWEST_TOKENS, _TOKENS // max(1, len(rows))))
    stems = terms.token_terms[places].astype(np.int64)
    is_used = np.bincount(corpus.tokens[places], minlength=len(corpus.words)) > 0
    words = (np.cumsum(is_used) - 1)[corpus.tokens[places]]
    spellings = [corpus.words[word] for word in np.flatnonzero(is_used).tolist()]
    is_term, is_stop = stems >= 0, stems == STOP
    stops = np.unique(words[is_stop]).tolist()

    def where(test: Callable[[str], bool], among: Sequence[int]) -> Flags:
        flags = np.zeros(len(spellings), dtype=np.bool_)
        flags[[word for word in among if test(spellings[word])]] = True
        return flags[words]

    def between(first: str, last: str = "\U0010ffff") -> range:
        return range(bisect_left(spellings, first), bisect_left(spellings, last))

    is_legal_form = where(lambda word: word.lower() in LEGAL_FORMS, between("A", "["))
    is_term &= ~is_legal_form
    unspaced = where(is_unspaced, between("\x80")) & ~is_stop
    # An unspaced term is a pair of characters, and is noted at the first.
    is_edge = is_term | (unspaced & np.roll(is_term & unspaced, 1))
    is_edge |= where(_is_in_names, stops) & is_stop
    in_heading = corpus.zones[places] == Zone.HEADING
    after_article = np.roll(where(lambda word: word.lower() in ANY_ARTICLE, stops) & is_stop, 1)
    after_stop_word = np.roll(where(lambda word: len(word) > 1 or word == "a", stops) & is_stop, 1)
    is_determined = after_article | np.roll(where(_DETERMINERS.__contains__, stops), 1)
    capital = where(lambda word: word[0].isupper(), between("A"))
    # Titles and institutions have runs of capitals: "School of Computing".
    alone = capital & ~(np.roll(capital, -1) | np.roll(capital, 1) | np.roll(capital, 2))
    context = Context(
        in_heading=in_heading,
        # A file's text starts with its heading over again, which is no prose.
        in_prose=1 - 2 * in_heading.astype(np.int8),
        after_article=after_article,
        after_stop_word=after_stop_word,
        as_name=(alone & after_stop_word & ~in_heading) * (1 - 2 * is_determined.astype(np.int8)),
        before_legal_form=np.roll(is_legal_form, -1),
    )
    units = np.where(is_term & ~unspaced, stems + len(spellings), words)
    is_inner = is_edge | (where(lambda word: word.lower() in ANY_LINK, stops) & is_stop)
    joins = _find_joins(words, unspaced, where(bool, between("ァ", "㄀")))
    return _Tokens(
        places, owners, words, units, is_term, is_edge, is_inner, unspaced, joins, context
    )


@cache
def _is_in_names(stop_word: str) -> bool:
    """Whether it may be part of a name: "New York", "Mac OS X", "non-smoker"."""
    if stop_word.lower() in PREFIXES:
        return True
    if len(stop_word) < 3 or not stop_word.istitle():
        return len(stop_word) == 1 and stop_word.isupper() and stop_word not in "AI"
    uses = wordnet().uses(stop_word)
    return uses[Part.NOUN] + uses[Part.ADJECTIVE] > max(3, uses[Part.ADVERB] + uses[Part.VERB] / 2)


def _is_whole(tokens: _Tokens, at: Indexes, length: int) -> Flags:
    """Whether the runs could be phrases as they stand."""
    last = at + length - 1
    spaced = tokens.is_edge[last] & (tokens.is_term[at] | tokens.is_term[last])
    paired = tokens.is_term[at] & tokens.is_term[np.maximum(at, last - 1)]
    # A character counts by itself only where it stands by itself.
    if length == 1:
        paired &= ~np.roll(tokens.unspaced, -1)[at]
    return np.where(tokens.unspaced[at], paired, spaced)


def _tabulate(
    tokens: _Tokens, row_count: int, at: Indexes, forms: Indexes, phrases: Indexes
) -> Phrases:
    """From one entry a use to one entry a row and phrase, in the form that the row uses last."""
    order = np.argsort(phrases << 32 | at)
    at, forms, phrases = at[order], forms[order], phrases[order]
    owners, in_heading = tokens.owners[at], tokens.context.in_heading[at]
    is_last = (np.diff(phrases, append=-1) != 0) | (np.diff(owners, append=-1) != 0)
    entries, last = np.cumsum(is_last) - is_last, np.flatnonzero(is_last)
    strengths = strength(np.bincount(entries, np.where(in_heading, _HEADING_USES, 1)))

    columns = _pair(phrases[last], forms[last])
    example = np.zeros(columns.max(initial=-1) + 1, dtype=np.int64)
    example[columns] = last

    users = np.bincount(columns)

    def share(votes: NDArray[Any], at: Indexes = at) -> NDArray[np.float64]:
        votes = votes[at]
        cast = np.flatnonzero(votes)
        return np.bincount(columns, np.bincount(entries[cast], votes[cast], len(last)) > 0) / users

    *at_start, at_end = tokens.context
    first = np.append(0, last[:-1] + 1)[: len(last)]
    depths = at[first] - np.searchsorted(tokens.owners, np.arange(row_count))[owners[first]]
    cells = csr_array((np.arange(len(last)), (owners[last], columns)), (row_count, len(example)))
    return Phrases(
        uses=csr_array((strengths[cells.data], cells.indices, cells.indptr), cells.shape),
        opens=depths[cells.data] < _OPENING,
        phrase_of=np.cumsum(np.diff(phrases[example], prepend=-1) != 0) - 1,
        starts=tokens.places[at[example]],
        lengths=phrases[example] % MOST_CHARACTERS + 1,
        context=Context._make(
            [*map(share, at_start), share(at_end, at + phrases % MOST_CHARACTERS)]
        ),
    )


def _pair(left: Indexes, right: Indexes) -> Indexes:
    """A number for each distinct pair, in the pairs' own order."""
    return np.unique(left << 32 | right, return_inverse=True)[1]


# Word segmentation of Chinese and Japanese, from the text alone

# A run is cut short if the same character adjoins this share of its uses, and this many.
_HABITUAL, _HABITUAL_USES = 0.85, 3


def _find_joins(characters: Indexes, unspaced: Flags, katakana: Flags) -> Flags:
    """For each token, and for the end: whether it is in one word with the token before it.

    That is so where the two hold together more than the pairs on either side do, and within a
    borrowed word of Japanese, which is one run of katakana.
    """
    seconds = np.flatnonzero(unspaced[1:] & unspaced[:-1]) + 1
    if not len(seconds):
        return np.zeros(len(characters) + 1, dtype=np.bool_)
    first, second = characters[seconds - 1], characters[seconds]
    _, pair, pair_uses = np.unique(first << 32 | second, return_inverse=True, return_counts=True)
    uses, bonds = np.bincount(characters), np.zeros(len(characters) + 1)
    bonds[seconds] = (pair_uses[pair] - 1) / np.sqrt(uses[first] * uses[second])
    joins = bonds > 1.2 * np.maximum(np.roll(bonds, 1), np.roll(bonds, -1))
    joins[seconds] |= katakana[seconds - 1] & katakana[seconds]
    return joins


def _is_cut_short(
    starts: Indexes, uses: Indexes, longer_starts: Indexes, longer_uses: Indexes
) -> Flags:
    """For runs of one length, given the runs that are one character longer."""
    extended = np.zeros(starts.max(initial=0) + 2, dtype=np.int64)
    extended[longer_starts] = longer_uses * (longer_uses >= _HABITUAL_USES)
    return np.maximum(extended[starts], extended[starts - 1]) >= _HABITUAL * uses
