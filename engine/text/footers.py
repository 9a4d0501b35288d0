"""Finds disclaimers, footers and licence lines: passages that many documents repeat exactly."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.text.corpus import BREAK, Corpus, Zone, blocks

# A passage is the shortest run of whole clauses with this many words. Shorter ones recur by chance.
_PASSAGE_WORDS = 8
# So many unrelated documents must repeat it; fewer in a library too small for that.
_REPEATS = 5
_FEWEST_REPEATS = 3
# A document with fewer words of its own is a form, such as a receipt: the passage is its content.
_OWN_WORDS = 6


@dataclass(frozen=True, slots=True)
class Footers:
    # Of the passages, sorted. They mean the same in any corpus.
    hashes: NDArray[np.uint64]
    # Beside the corpus's tokens.
    covered: NDArray[np.bool_]


class _Passages(NamedTuple):
    hashes: np.ndarray
    # Among the corpus's tokens.
    starts: np.ndarray
    ends: np.ndarray


def find_footers(
    corpus: Corpus, known: NDArray[np.uint64] | None = None, own_words: int = _OWN_WORDS
) -> Footers:
    """The corpus's own footers, and those already `known` from a larger one."""
    least = int(np.clip(len(np.unique(corpus.threads)) // 2, _FEWEST_REPEATS, _REPEATS))
    known = np.zeros(0, np.uint64) if known is None else known
    passages = list(_passages(corpus))
    hashes, starts, ends = _among(passages, np.union1d(known, _frequent(passages, least)))
    del passages
    footers = np.union1d(known, _repeated(corpus, least, own_words, hashes, starts, ends))
    found = _is_in(hashes, footers)
    return Footers(footers, _cover(len(corpus.tokens), starts[found], ends[found]))


def _frequent(passages: list[_Passages], least: int) -> NDArray[np.uint64]:
    hashes = np.concatenate([block.hashes for block in passages])
    hashes.sort()
    later = hashes[least - 1 :]
    return np.unique(later[later == hashes[: len(later)]])


def _among(passages: list[_Passages], wanted: NDArray[np.uint64]) -> _Passages:
    kept = []
    for block in passages:
        found = _is_in(block.hashes, wanted)
        kept.append([column[found] for column in block])
    return _Passages(*map(np.concatenate, zip(*kept, strict=True)))


def _is_in(hashes: np.ndarray, ordered: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Unlike `np.isin`, it does not sort them again."""
    if not len(ordered):
        return np.zeros(len(hashes), dtype=bool)
    return ordered.take(np.searchsorted(ordered, hashes), mode="clip") == hashes


def _repeated(
    corpus: Corpus,
    least: int,
    own_words: int,
    hashes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
) -> NDArray[np.uint64]:
    distinct, which = np.unique(hashes, return_inverse=True)
    rows = np.searchsorted(corpus.offsets, starts, side="right") - 1
    # A thread, or a file and its drafts, counts once.
    pairs = which * (corpus.threads.max(initial=0) + 1) + corpus.threads[rows]
    firsts = np.unique(pairs, return_index=True)[1]
    holders = np.bincount(which[firsts], minlength=len(distinct))
    repeated = holders[which] >= least
    covered = _cover(len(corpus.tokens), starts[repeated], ends[repeated])
    is_form = np.zeros(len(corpus), dtype=bool)
    for row in np.unique(rows[repeated]):
        span = slice(corpus.offsets[row], corpus.offsets[row + 1])
        is_form[row] = (corpus.tokens[span][~covered[span]] != BREAK).sum() < own_words
    forms = np.bincount(which[firsts], is_form[rows[firsts]], len(distinct))
    return distinct[(holders >= least) & (2 * forms < holders)]


def _passages(corpus: Corpus) -> Iterator[_Passages]:
    """Those that start or end at each clause, a block at a time."""
    codes = np.array([crc32(word.casefold().encode()) for word in corpus.words], dtype=np.uint64)
    # Squared, so that sums of codes fill all 64 bits. A BREAK adds nothing.
    codes *= codes
    place = np.min_scalar_type(len(corpus.tokens))
    yield _Passages(codes[:0], np.zeros(0, place), np.zeros(0, place))
    for _, tokens, offsets in blocks(corpus.offsets):
        words = corpus.tokens[tokens]
        starts, ends = _spans(words, corpus.zones[tokens], offsets)
        sums = np.append(np.uint64(0), codes[words].cumsum())
        bounds = ((edge + tokens.start).astype(place) for edge in (starts, ends))
        yield _Passages(sums[ends] - sums[starts], *bounds)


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
    return steps.cumsum(dtype=np.int8, out=steps)[:-1] > 0
