"""The fields of the index, and the bytes of Whoosh's W3 codec that writer and reader agree on.

A term's postings are one uncompressed block: a head, then a pickle of three tuples.

    BLOCK_HEAD  DOCUMENT...  NEXT_TUPLE  count...  NEXT_TUPLE  positions...  BLOCK_END

Each document's positions are a pickled list inside a pickled byte string.

    POSITIONS_HEAD  gap...  POSITIONS_END
"""

from enum import IntEnum
from pickle import BINBYTES, BININT, BININT1, BININT2, LIST, MARK, STOP, TUPLE
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from docgrove.engine.text.corpus import Zone, starts_of

Ints = NDArray[np.int64]


def gaps(values: Ints, sizes: Ints) -> Ints:
    """Each value less the one before it in its run. No run may be empty."""
    differences = np.empty_like(values)
    np.subtract(values[1:], values[:-1], out=differences[1:])
    firsts = starts_of(sizes)
    differences[firsts] = values[firsts]
    return differences


def totals(values: Ints, sizes: Ints) -> Ints:
    """The running sum within each run, which undoes `gaps`."""
    sums = np.cumsum(values)
    firsts = starts_of(sizes)
    sums -= np.repeat(sums[firsts] - values[firsts], sizes)
    return sums


class Field(IntEnum):
    """Numbered in the order of their names, which is how Whoosh keeps them."""

    AUTHORS = 0
    BODY = 1
    FORMAT = 2
    NAME = 3
    RECIPIENTS = 4
    TITLE = 5

    @property
    def key(self) -> bytes:
        """What its terms start with in the dictionary."""
        return self.to_bytes(2, "big")

    @property
    def length_column(self) -> str:
        return f"{self.name.lower()}_length"


# The parts of a document that each field's words come from.
FIELD_ZONES = {
    Field.AUTHORS: (Zone.AUTHORS,),
    Field.BODY: (Zone.OWN, Zone.ASIDE),
    Field.NAME: (Zone.FILE_NAME,),
    Field.RECIPIENTS: (Zone.RECIPIENTS,),
    Field.TITLE: (Zone.TITLE,),
}
# One number a document, as `struct` and NumPy both name the type. A day is 20240131, or 0,
# and a language is a place in `languages.CODES`.
COLUMNS = {"id": "q", "revision": "q", "day": "i", "language": "B"}
COLUMNS |= {field.length_column: "i" for field in Field}


Bytes = NDArray[np.uint8]


class Record:
    """Constant bytes and named numbers, written or read at many offsets at once."""

    def __init__(self, *parts: bytes | tuple[str, str]) -> None:
        self._numbers: dict[str, tuple[np.dtype[Any], int]] = {}
        blank = b""
        for part in parts:
            if isinstance(part, bytes):
                blank += part
            else:
                name, kind = part[0], np.dtype(part[1])
                self._numbers[name] = kind, len(blank)
                blank += bytes(kind.itemsize)
        self._blank = blank
        self.size = len(blank)

    def pack(self, count: int, /, **numbers: ArrayLike) -> Bytes:
        """That many records, end to end."""
        packed = np.frombuffer(bytearray(self._blank) * count, np.uint8)
        for name, values in numbers.items():
            kind, offset = self._numbers[name]
            column = packed.reshape(count, self.size)[:, offset : offset + kind.itemsize]
            column.view(kind)[:, 0] = values
        return packed

    def write(self, buffer: Bytes, offsets: Ints, /, **numbers: ArrayLike) -> None:
        whole = np.dtype((np.void, self.size))
        _at_every_byte(buffer, whole)[offsets] = self.pack(len(offsets), **numbers).view(whole)

    def read(self, buffer: Bytes, offsets: Ints, name: str) -> Ints:
        kind, offset = self._numbers[name]
        return _at_every_byte(buffer[offset:], kind)[offsets].astype(np.int64)

    def stands_at(self, buffer: Bytes, offsets: Ints) -> bool:
        """Whether a record that is all constant is found at each of the offsets."""
        return _at_every_byte(buffer, np.dtype((np.void, self.size)))[offsets].tobytes() == (
            self._blank * len(offsets)
        )


def _at_every_byte(buffer: Bytes, kind: np.dtype[Any]) -> NDArray[Any]:
    """A view whose item i is the one that starts at byte i."""
    return np.ndarray((max(len(buffer) - kind.itemsize + 1, 0),), kind, buffer, strides=(1,))


# Counts and gaps take two bytes, unless a document of the segment has more words than this.
# It is also the most documents that a segment holds.
NARROW_LIMIT = 0xFFFF
NARROW = Record(BININT2, ("value", "<u2"))
WIDE = Record(BININT, ("value", "<i4"))
DOCUMENT = NARROW

# fmt: off
BLOCK_HEAD = Record(
    # The size counts from after itself, and is negative in a term's last block.
    b"W3Bl", ("size", ">i4"),
    MARK,
    BININT2, ("documents", "<u2"),
    BININT2, ("last", "<u2"),
    BININT, ("most", "<i4"),
    BININT1, ("compression", "u1"),
    BININT1, ("shortest", "u1"),
    BININT1, ("longest", "u1"),
    TUPLE + STOP,
    MARK + MARK,
)
NEXT_TUPLE = Record(TUPLE + MARK)
BLOCK_END = Record(TUPLE + TUPLE + STOP)
POSITIONS_HEAD = Record(BINBYTES, ("size", "<u4"), ("count", ">u4"), MARK)
POSITIONS_END = Record(LIST)

# The dictionary is a sorted run of ENTRY_HEAD, key, TERM, followed by hash tables over it.
ENTRY_HEAD = Record(("key_size", ">i4"), ("term_size", ">i4"))
TERM = Record(
    ("inlined", "u1"), ("occurrences", ">f4"), ("documents", ">u4"),
    ("shortest", "u1"), ("longest", "u1"), ("most", ">f4"), ("first", ">u4"), ("last", ">u4"),
    ("offset", ">i8"), ("size", ">i4"),
)
# fmt: on
HASH_TABLES = 256
HASH_SLOT = Record(("hash", ">u4"), ("entry", ">i8"))
HASH_TABLE = Record(("offset", ">i8"), ("slots", ">i4"))
# The dictionary ends with one of these for each entry, in order, and then a size of four bytes.
ENTRY_POINTER = Record(("entry", ">u4"))


def block_parts(blocks: Ints, documents: Ints, number: Record) -> tuple[Ints, Ints, Ints]:
    """Where the documents, the counts and the positions start in each of the blocks."""
    documents_at = blocks + BLOCK_HEAD.size
    counts_at = documents_at + documents * DOCUMENT.size + NEXT_TUPLE.size
    return documents_at, counts_at, counts_at + documents * number.size + NEXT_TUPLE.size


def positions_size(counts: Ints, number: Record) -> Ints:
    return counts * number.size + (POSITIONS_HEAD.size + POSITIONS_END.size)
