"""Finds disclaimers, footers and licence lines: passages that many documents repeat exactly."""

from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from engine.text.blocks import blocks
from engine.text.corpus import Corpus
from engine.text.zones import BREAK, Zone

# A passage is the shortest run of whole clauses with this many words. Shorter ones recur by chance.
_PASSAGE_WORDS = 8
# So many unrelated documents must repeat it; fewer in a library too small for that.
_REPEATS = 5
_FEWEST_REPEATS = 3
# A document with fewer words of its own is a form, such as a receipt: the passage is its content.
_OWN_WORDS = 6


@dataclass(frozen=True, slots=True)
class Footers:
    # Of the passages. They mean the same in any corpus.
    hashes: NDArray[np.uint64]
    # Beside the corpus's tokens.
    covered: NDArray[np.bool_]


def find_footers(corpus: Corpus, known: NDArray[np.uint64] | None = None) -> Footers:
    """The corpus's own footers or, for a few late arrivals, those already `known`."""
    hashes, starts, ends = _passages(corpus)
    if known is None:
        known = _repeated(corpus, hashes, starts, ends)
    found = np.isin(hashes, known)
    return Footers(known, _cover(len(corpus.tokens), starts[found], ends[found]))


def _repeated(
    corpus: Corpus, hashes: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> NDArray[np.uint64]:
    least = np.clip(len(np.unique(corpus.families)) // 2, _FEWEST_REPEATS, _REPEATS)
    distinct, which, uses = np.unique(hashes, return_inverse=True, return_counts=True)
    often = uses[which] >= least
    which, starts, ends = which[often], starts[often], ends[often]
    rows = np.searchsorted(corpus.offsets, starts, side="right") - 1
    # A thread, or a file and its drafts, has one say.
    says = np.unique(np.column_stack([which, corpus.families[rows]]), axis=0, return_index=True)[1]
    holders = np.bincount(which[says], minlength=len(distinct))
    repeated = holders[which] >= least
    own = ~_cover(len(corpus.tokens), starts[repeated], ends[repeated]) & (corpus.tokens != BREAK)
    is_form = np.zeros(len(corpus), dtype=bool)
    for row in np.unique(rows[repeated]):
        is_form[row] = own[corpus.offsets[row] : corpus.offsets[row + 1]].sum() < _OWN_WORDS
    forms = np.bincount(which[says], is_form[rows[says]], len(distinct))
    return distinct[(holders >= least) & (2 * forms < holders)]


def _passages(corpus: Corpus) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The hash, first token and end of the passages that start or end at each clause."""
    codes = np.array([crc32(word.casefold().encode()) for word in corpus.words], dtype=np.uint64)
    # Squared, so that sums of codes fill all 64 bits. A BREAK adds nothing.
    codes *= codes
    found = [(codes[:0], corpus.offsets[:0], corpus.offsets[:0])]
    for _, tokens, offsets in blocks(corpus.offsets):
        words = corpus.tokens[tokens]
        starts, ends = _spans(words, corpus.zones[tokens], offsets)
        sums = np.append(np.uint64(0), codes[words].cumsum())
        found.append((sums[ends] - sums[starts], starts + tokens.start, ends + tokens.start))
    hashes, starts, ends = map(np.concatenate, zip(*found, strict=True))
    return hashes, starts, ends


def _spans(
    words: np.ndarray, zones: np.ndarray, offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    in_clause = (words != BREAK) & (zones != Zone.HEADING)
    edges = np.flatnonzero(np.diff(in_clause, prepend=False, append=False))
    starts, ends = edges[::2], edges[1::2]
    before = np.append(0, (ends - starts).cumsum())
    clauses = np.arange(len(starts))
    forward = np.searchsorted(before, before[:-1] + _PASSAGE_WORDS) - 1
    backward = np.searchsorted(before, before[1:] - _PASSAGE_WORDS, side="right") - 1
    other = (backward >= 0) & (forward[backward] != clauses)
    first, last = np.append(clauses, backward[other]), np.append(forward, clauses[other])
    rows = np.append(np.searchsorted(offsets, starts, side="right"), -1)
    whole = rows[first] == rows[last]
    return starts[first[whole]], ends[last[whole]]


def _cover(length: int, starts: np.ndarray, ends: np.ndarray) -> NDArray[np.bool_]:
    # At most twice _PASSAGE_WORDS passages overlap, which a byte can count.
    steps = np.zeros(length + 1, dtype=np.int8)
    np.add.at(steps, starts, np.int8(1))
    np.add.at(steps, ends, np.int8(-1))
    return steps.cumsum(dtype=np.int8)[:-1] > 0
