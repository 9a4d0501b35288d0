"""Short stand-ins for a text, by which its copies and near-copies are recognised."""

import hashlib
import zlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.text.corpus import BREAK, Zone, unpack
from docgrove.engine.text.tokens import Tokens

HASH = np.dtype("<u8")
SKETCH_SIZE = 64
_RUN = 3
_LEAST_LEFT = 0.2
_MIX = np.uint64(0x9E3779B97F4A7C15)


def hashed_texts(tokens: Tokens) -> Iterator[NDArray[np.uint32]]:
    """Each document's words as numbers that are the same in any library."""
    hashes = np.array(list(map(zlib.crc32, map(str.encode, tokens.words))), dtype="<u4")
    words, zones = unpack(tokens.packed)
    kept = np.flatnonzero((words != BREAK) & ((zones == Zone.OWN) | (zones == Zone.ASIDE)))
    yield from np.split(hashes[words[kept]], np.searchsorted(kept, tokens.offsets[1:-1]))


def digest(text: NDArray[np.uint32], context: str) -> bytes:
    """The same for the same words, whatever the format, layout or punctuation."""
    return hashlib.blake2b(text.tobytes() + context.encode(), digest_size=16).digest()


def sketch(text: NDArray[np.uint32]) -> bytes:
    """The lowest hashes of its runs of three words: a fair sample of them (Broder 1997)."""
    runs = np.zeros(max(len(text) - _RUN + 1, 0), dtype=np.uint64)
    for shift in range(_RUN):
        runs = (runs ^ text[shift : shift + len(runs)]) * _MIX
    runs.sort()
    distinct = np.concatenate([runs[:1], runs[1:][runs[1:] != runs[:-1]]])
    return distinct[:SKETCH_SIZE].astype(HASH).tobytes()


def is_still(before: bytes, now: bytes) -> bool:
    """Whether, by their sketches, an edited text has enough left of what it was."""
    first, second = (set(np.frombuffer(each, HASH).tolist()) for each in (before, now))
    return len(first & second) >= _LEAST_LEFT * max(min(len(first), len(second)), 1)
