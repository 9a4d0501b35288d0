"""Tokenised documents in memory: what grouping, labelling and indexing start from."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.text.words import WORD
from docgrove.importers.mail.addresses import person_key


class Zone(IntEnum):
    """The part of a document that a token comes from."""

    # What groups are made from.
    HEADING = 0
    OWN = 1
    # With OWN, and in order, the whole text: quotes, signatures, addresses, reference lists.
    ASIDE = 2
    # For search, and a meaningful file name for a heading.
    TITLE = 3
    AUTHORS = 4
    RECIPIENTS = 5
    FILE_NAME = 6


GROUPING_ZONES = (Zone.HEADING, Zone.OWN)

# Stands for punctuation and paragraph ends, which no phrase of a label may cross.
BREAK = 0

# A stored token is its word's id, with its zone in the bits above.
ZONE_SHIFT = 29
WORD_MASK = (1 << ZONE_SHIFT) - 1
# A corpus is walked so many tokens at a time, so that working memory does not grow with it.
BLOCK = 250_000


@dataclass(frozen=True, slots=True)
class Details:
    """What is known of a document besides its words."""

    format: str = "txt"
    # The first author; for mail "Name <address>".
    author: str = ""
    mailing_list: str = ""
    bulk: bool = False
    date: str | None = None
    # The names of its source and of the folders below that. For labels alone, never for grouping.
    folders: tuple[str, ...] = ()
    # Of mail: "Name <address>", one to a line.
    recipients: str = ""
    # Of the file's name, in lower case: "css".
    extension: str = ""

    @property
    def sender(self) -> str:
        return person_key(self.author)


@dataclass(frozen=True, slots=True)
class Corpus:
    """One row a document. Rows and words are in an order that depends on content alone."""

    ids: NDArray[np.int64]
    # Sorted, in their own spelling. words[BREAK] is "".
    words: Sequence[str]
    # Row i is tokens[offsets[i]:offsets[i + 1]], indexes into `words`; `zones` runs beside it.
    # Each stretch of one zone ends in a BREAK.
    tokens: NDArray[np.uint32]
    zones: NDArray[np.uint8]
    offsets: NDArray[np.int64]
    # Rows of one thread must land in one group. A file with its copies counts as a thread too.
    threads: NDArray[np.int64]
    # The row repeats the text of an earlier row of its thread, and should not count again.
    repeats: NDArray[np.bool_]
    details: Sequence[Details]

    def __len__(self) -> int:
        return len(self.ids)

    def has_words(self) -> list[bool]:
        """Whether each row has any word at all, even one that is no term."""
        return [bool((self.tokens[a:b] != BREAK).any()) for a, b in pairwise(self.offsets.tolist())]

    def take(self, rows: NDArray[np.int64]) -> "Corpus":
        """Those rows, in that order, with the same `words`."""
        lengths = np.diff(self.offsets)[rows]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        picked = np.repeat(self.offsets[rows] - offsets[:-1], lengths) + np.arange(offsets[-1])
        return replace(
            self,
            ids=self.ids[rows],
            tokens=self.tokens[picked],
            zones=self.zones[picked],
            offsets=offsets,
            threads=self.threads[rows],
            repeats=self.repeats[rows],
            details=[self.details[row] for row in rows],
        )


def unpack(packed: NDArray[np.uint32]) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """Stored tokens as word ids and zones."""
    return packed & np.uint32(WORD_MASK), (packed >> np.uint32(ZONE_SHIFT)).astype(np.uint8)


def blocks(offsets: NDArray[np.int64]) -> Iterator[tuple[slice, slice, NDArray[np.int64]]]:
    """Runs of whole documents: their rows, their tokens, and their offsets within those tokens."""
    starts = np.searchsorted(offsets, np.arange(0, offsets[-1], BLOCK))
    for first, last in pairwise(sorted({0, *starts.tolist(), len(offsets) - 1})):
        own = offsets[first : last + 1]
        yield slice(first, last), slice(own[0], own[-1]), own - own[0]


def openings(
    corpus: Corpus, rows: NDArray[np.int64], length: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The places of the first tokens of each row, and beside each the index of its row."""
    lengths = np.minimum(corpus.offsets[rows + 1] - corpus.offsets[rows], length)
    return spread(corpus.offsets[rows], lengths), np.repeat(np.arange(len(rows)), lengths)


def keyword_corpus(keywords: Sequence[str]) -> Corpus:
    """Words that the user typed, as one row with a break after each keyword."""
    typed = [unicodedata.normalize("NFKC", keyword) for keyword in keywords]
    stream = ["", *(word for keyword in typed for word in [*WORD.findall(keyword), ""])]
    words, tokens = np.unique(stream, return_inverse=True)
    zones = np.full(len(tokens), Zone.OWN, dtype=np.uint8)
    row, offsets = np.zeros(1, dtype=np.int64), np.array([0, len(tokens)])
    return Corpus(
        row, words.tolist(), tokens.astype(np.uint32), zones, offsets, row, row > 0, [Details()]
    )


def quota(sizes: Sequence[int], total: int) -> int:
    """The most that any part may give, so that parts of these sizes give about `total`."""
    ordered = np.sort(sizes)
    shares = (total - ordered.cumsum() + ordered) // np.arange(len(ordered), 0, -1)
    return max(int(next(iter(shares[shares < ordered]), total)), 1)


def for_each(test: Callable[[str], int], words: Sequence[str], kind: type = bool) -> np.ndarray:
    return np.fromiter(map(test, words), kind, len(words))


def starts_of(sizes: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where each run of items starts, when runs of those sizes are laid end to end."""
    return np.cumsum(sizes) - sizes


def spread(starts: NDArray[np.int64], sizes: NDArray[np.int64], step: int = 1) -> NDArray[np.int64]:
    """The offset of every item, for runs that start at `starts` and have items `step` apart."""
    offsets = np.repeat(starts - step * starts_of(sizes), sizes)
    offsets += np.arange(0, step * len(offsets), step)
    return offsets
