"""Tokenised documents in memory: what grouping, labelling and indexing start from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.text.zones import WORD_MASK, ZONE_SHIFT


@dataclass(frozen=True, slots=True)
class Details:
    """What is known of a document besides its words. Never its name or folder."""

    format: str = "txt"
    # The first author; for mail "Name <address>".
    author: str = ""
    mailing_list: str = ""
    bulk: bool = False
    date: str | None = None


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
    # Rows with the same number must land in one group: a thread, or a file and its copies.
    families: NDArray[np.int64]
    # The row repeats the text of an earlier row of its family, and should not count again.
    repeats: NDArray[np.bool_]
    details: Sequence[Details]

    def __len__(self) -> int:
        return len(self.ids)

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
            families=self.families[rows],
            repeats=self.repeats[rows],
            details=[self.details[row] for row in rows],
        )


def unpack(packed: NDArray[np.uint32]) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """Stored tokens as word ids and zones."""
    return packed & np.uint32(WORD_MASK), (packed >> np.uint32(ZONE_SHIFT)).astype(np.uint8)
