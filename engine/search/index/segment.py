"""Reads one segment: its columns, its dictionary, and the postings of many terms at once."""

import mmap
import struct
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.search.errors import IndexUnusable
from docgrove.engine.search.index import layout
from docgrove.engine.search.index.fields import COLUMNS, Field
from docgrove.engine.search.index.manifest import SegmentFile
from docgrove.engine.search.index.runs import Ints, spread, totals

_NUMBER = struct.Struct(">I")
# `layout.HASH_TABLE` and `layout.HASH_SLOT`, for reading one at a time.
_TABLE, _SLOT = struct.Struct(">qi"), struct.Struct(">Iq")
# No UTF-8 text holds this byte, so it sorts after every term that shares the bytes before it.
_AFTER_ALL = b"\xff"
_FIELD_KEY = layout.Record(("field", ">u2"))


def read_column(folder: Path, file: SegmentFile, name: str) -> Ints:
    offset, _ = file.parts[name]
    path = folder / file.seal.name
    return np.fromfile(path, f">{COLUMNS[name]}", file.documents, offset=offset).astype(np.int64)


@dataclass(frozen=True, slots=True)
class Postings:
    """Where some terms stand. A place is one field of one document: field * documents + row."""

    places: Ints
    counts: Ints
    # For each term, how many postings it has and where their positions start.
    frequencies: Ints
    positions_at: Ints


class Segment:
    """Maps the file for as long as it lives. A term is known by the offset of its entry."""

    def __init__(self, folder: Path, file: SegmentFile) -> None:
        with (folder / file.seal.name).open("rb") as opened:
            mapped = memoryview(mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ))
        postings, self._dictionary = (
            mapped[offset : offset + size]
            for offset, size in (file.parts["postings"], file.parts["terms"])
        )
        self.documents = file.documents
        self._number = layout.WIDE if file.wide else layout.NARROW
        self._postings = np.frombuffer(postings, np.uint8)
        self._entries = np.frombuffer(self._dictionary, np.uint8)
        pointers = self._dictionary[-(file.terms + 1) * _NUMBER.size : -_NUMBER.size]
        self._terms = np.frombuffer(pointers, ">u4")
        (tail,) = _NUMBER.unpack(self._dictionary[-_NUMBER.size :])
        self._tables = (
            len(self._dictionary) - _NUMBER.size - tail - layout.HASH_TABLES * _TABLE.size
        )

    def find(self, fields: Iterable[Field], word: str, prefix: bool = False) -> Ints:
        """The word's terms in those fields, or all the terms that start with it."""
        keys = [field.key + word.encode() for field in fields]
        if prefix:
            return np.concatenate([self._starting(key) for key in keys], dtype=np.int64)
        return np.array([term for key in keys if (term := self._looked_up(key))], np.int64)

    def _starting(self, key: bytes) -> NDArray[np.uint32]:
        first = bisect_left(self._terms, key, key=self._key)
        return self._terms[first : bisect_left(self._terms, key + _AFTER_ALL, first, key=self._key)]

    def _looked_up(self, key: bytes) -> int | None:
        """By linear probing in the key's hash table, where an empty slot holds no entry."""
        wanted = crc32(key)
        first_slot, table = divmod(wanted, layout.HASH_TABLES)
        start, slots = _TABLE.unpack_from(self._dictionary, self._tables + table * _TABLE.size)
        for step in range(slots):
            offset = start + (first_slot + step) % slots * _SLOT.size
            found, entry = _SLOT.unpack_from(self._dictionary, offset)
            if not entry or (found == wanted and self._key(entry) == key):
                return entry or None
        return None

    def _key(self, term: int | np.uint32) -> bytes:
        entry = int(term)
        start = entry + layout.ENTRY_HEAD.size
        (size,) = _NUMBER.unpack_from(self._dictionary, entry)
        return self._dictionary[start : start + size].tobytes()

    def sizes(self, terms: Ints) -> Ints:
        """The length of each word, in bytes."""
        return layout.ENTRY_HEAD.read(self._entries, terms, "key_size") - _FIELD_KEY.size

    def words(self, terms: Ints) -> list[str]:
        # One byte more than each word is taken, to make room for a separator.
        sizes = self.sizes(terms) + 1
        letters = self._entries[spread(terms + layout.ENTRY_HEAD.size + _FIELD_KEY.size, sizes)]
        letters[np.cumsum(sizes) - 1] = 0
        return letters.tobytes().decode().split("\0")[:-1]

    def frequencies(self, terms: Ints) -> Ints:
        """How many documents hold each term, the deleted ones included."""
        return layout.TERM.read(self._entries, self._details(terms), "documents")

    def _details(self, terms: Ints) -> Ints:
        return terms + (layout.ENTRY_HEAD.size + _FIELD_KEY.size) + self.sizes(terms)

    def postings(self, terms: Ints) -> Postings:
        details = self._details(terms)
        frequencies = layout.TERM.read(self._entries, details, "documents")
        blocks = layout.TERM.read(self._entries, details, "offset")
        documents_at, counts_at, positions_at = layout.block_parts(
            blocks, frequencies, self._number
        )
        if not layout.NEXT_TUPLE.stands_at(self._postings, positions_at - layout.NEXT_TUPLE.size):
            raise IndexUnusable
        rows = totals(self._run(layout.DOCUMENT, documents_at, frequencies), frequencies)
        fields = _FIELD_KEY.read(self._entries, terms + layout.ENTRY_HEAD.size, "field")
        places = rows + np.repeat(fields * self.documents, frequencies)
        counts = self._run(self._number, counts_at, frequencies)
        return Postings(places, counts, frequencies, positions_at)

    def positions(self, postings: Postings, wanted: NDArray[np.bool_]) -> Ints:
        """Each occurrence in the wanted places, as its place << 32 plus its position."""
        sizes = layout.positions_size(postings.counts, self._number)
        starts = np.repeat(postings.positions_at, postings.frequencies)
        starts += totals(sizes, postings.frequencies) - sizes + layout.POSITIONS_HEAD.size
        kept = wanted[postings.places]
        counts = postings.counts[kept]
        positions = totals(self._run(self._number, starts[kept], counts), counts)
        return positions + np.repeat(postings.places[kept] << 32, counts)

    def _run(self, number: layout.Record, starts: Ints, sizes: Ints) -> Ints:
        if sizes.sum() * number.size > len(self._postings):
            raise IndexUnusable
        return number.read(self._postings, spread(starts, sizes, number.size), "value")
