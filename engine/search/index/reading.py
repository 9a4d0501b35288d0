"""Reads the index as it stood at one moment: columns, dictionary and postings."""

import mmap
import struct
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.search.index import layout
from docgrove.engine.search.index.layout import COLUMNS, Field, Ints, totals
from docgrove.engine.search.index.manifest import IndexUnusable, Manifest, SegmentFile
from docgrove.engine.text.corpus import spread

_NUMBER = struct.Struct(">I")
# `layout.HASH_TABLE` and `layout.HASH_SLOT`, for reading one at a time.
_TABLE, _SLOT = struct.Struct(">qi"), struct.Struct(">Iq")
# No UTF-8 text holds this byte, so it sorts after every term that shares the bytes before it.
_AFTER_ALL = b"\xff"
_NONE = np.empty(0, np.int64)
_FIELD_KEY = layout.Record(("field", ">u2"))


def read_column(folder: Path, file: SegmentFile, name: str) -> Ints:
    """All zero in a segment from before there was such a column."""
    if name not in file.parts:
        return np.zeros(file.documents, np.int64)
    offset, _ = file.parts[name]
    path = folder / file.seal.name
    return np.fromfile(path, f">{COLUMNS[name]}", file.documents, offset=offset).astype(np.int64)


@dataclass(frozen=True, slots=True)
class Postings:
    """Where some terms stand. A place is one field of one document: field * rows + row."""

    places: Ints
    counts: Ints
    # For each term, how many postings it has and where their positions start.
    frequencies: Ints
    positions_at: Ints


@dataclass(frozen=True, slots=True)
class Occurrences:
    """How often a word or a phrase stands in some places. A place may be listed more than once."""

    places: Ints
    counts: Ints
    # Given whether each place is wanted: each occurrence there, as place << 32 plus its position.
    positions: Callable[[NDArray[np.bool_]], Ints]

    @classmethod
    def at(cls, positions: Ints) -> "Occurrences":
        places = positions >> 32
        return cls(places, np.ones_like(places), lambda wanted: positions[wanted[places]])

    @classmethod
    def joined(cls, parts: Sequence["Occurrences"]) -> "Occurrences":
        if len(parts) == 1:
            return parts[0]
        return cls(
            np.concatenate([_NONE, *(part.places for part in parts)]),
            np.concatenate([_NONE, *(part.counts for part in parts)]),
            lambda wanted: np.concatenate([_NONE, *(part.positions(wanted) for part in parts)]),
        )

    def only(self, allowed: NDArray[np.bool_]) -> "Occurrences":
        """Those in the allowed places."""
        kept = allowed[self.places]
        return Occurrences(
            self.places[kept], self.counts[kept], lambda wanted: self.positions(wanted & allowed)
        )


class Segment:
    """Maps the file for as long as it lives. A term is known by the offset of its entry."""

    def __init__(self, folder: Path, file: SegmentFile, first_row: int, rows: int) -> None:
        """`rows` are those of the whole index."""
        with (folder / file.seal.name).open("rb") as opened:
            mapped = memoryview(mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ))
        postings, self._dictionary = (
            mapped[offset : offset + size]
            for offset, size in (file.parts["postings"], file.parts["terms"])
        )
        self._first_row, self._rows = first_row, rows
        self._number = layout.WIDE if file.wide else layout.NARROW
        self._postings = np.frombuffer(postings, np.uint8)
        self._entries = np.frombuffer(self._dictionary, np.uint8)
        pointers = self._dictionary[-(file.terms + 1) * _NUMBER.size : -_NUMBER.size]
        self._terms = np.frombuffer(pointers, ">u4")
        (tail,) = _NUMBER.unpack(self._dictionary[-_NUMBER.size :])
        self._tables = (
            len(self._dictionary) - _NUMBER.size - tail - layout.HASH_TABLES * _TABLE.size
        )

    def find(self, fields: Iterable[Field], words: Iterable[str], prefix: bool = False) -> Ints:
        """The words' terms in those fields, or all the terms that start with them."""
        encoded = [word.encode() for word in words]
        keys = [key + word for key in (field.key for field in fields) for word in encoded]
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
        places = rows + np.repeat(fields * self._rows + self._first_row, frequencies)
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


class Catalogue:
    """What is kept between searches: a row for each document, one segment after another."""

    def __init__(self, folder: Path, manifest: Manifest, existing: Collection[int] | None) -> None:
        """`existing` are the store's documents, if the index may hold others as well."""

        def column(name: str) -> Ints:
            parts = [read_column(folder, file, name) for file in manifest.segments]
            return np.concatenate([_NONE, *parts])

        self.ids, self.days, self.languages = column("id"), column("day"), column("language")
        self.live = np.ones(len(self.ids), np.bool_) if existing is None else self.among(existing)
        start = 0
        for file in manifest.segments:
            self.live[start + np.array(file.deleted, np.int64)] = False
            start += file.documents
        lengths = np.array([column(field.length_column) for field in Field], np.float32)
        filled = (lengths > 0) & self.live
        usual = (lengths * filled).sum(axis=1, dtype=float) / np.maximum(filled.sum(axis=1), 1)
        # Fields x rows, and for each field the mean of those that have it at all.
        self.lengths, self.usual_lengths = lengths, np.maximum(usual, 1)

    def among(self, ids: Collection[int]) -> NDArray[np.bool_]:
        return np.isin(self.ids, np.fromiter(ids, np.int64, len(ids)))


class Snapshot:
    """Keeps its segments' files mapped for as long as it lives."""

    def __init__(self, folder: Path, manifest: Manifest, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        starts = accumulate((file.documents for file in manifest.segments), initial=0)
        self._segments = [
            Segment(folder, file, start, len(catalogue.ids))
            for file, start in zip(manifest.segments, starts, strict=False)
        ]

    @cached_property
    def size(self) -> int:
        return int(self.catalogue.live.sum())

    @property
    def places(self) -> int:
        return len(Field) * len(self.catalogue.ids)

    def any_of(
        self, fields: Sequence[Field], words: Sequence[str], prefix: bool = False
    ) -> Occurrences:
        parts = []
        for segment in self._segments:
            if len(terms := segment.find(fields, words, prefix)):
                postings = segment.postings(terms)
                positions = partial(segment.positions, postings)
                parts.append(Occurrences(postings.places, postings.counts, positions))
        return Occurrences.joined(parts)

    def phrase(
        self, fields: Sequence[Field], words: Sequence[str], prefix: bool = False
    ) -> Occurrences:
        """Where the words start to stand in a row."""
        if len(words) == 1:
            return self.any_of(fields, words, prefix)
        shared = np.ones(self.places, np.bool_)
        found = []
        for number, word in enumerate(words, 1):
            found.append(self.any_of(fields, [word], prefix and number == len(words)))
            shared = self._among(found[-1].places[shared[found[-1].places]])
            if not shared.any():
                return Occurrences.at(_NONE)

        # From the rarest word on, keep the starts of the phrase that each next word bears out.
        ends = _NONE
        rarest_first = sorted(range(len(words)), key=lambda offset: found[offset].counts.sum())
        for number, offset in enumerate(rarest_first):
            implied = found[offset].positions(shared) + (len(words) - offset)
            ends = np.intersect1d(ends, implied, assume_unique=True) if number else implied
            shared = self._among(ends >> 32)
        return Occurrences.at(ends - len(words))

    def _among(self, places: Ints) -> NDArray[np.bool_]:
        marked = np.zeros(self.places, np.bool_)
        marked[places] = True
        return marked

    def vocabulary(
        self, fields: Iterable[Field], prefix: str, keep: Callable[[Segment, Ints], Ints]
    ) -> Counter[str]:
        """Words that start so, with the number of places that each is in, deleted ones too.

        `keep` narrows each segment's terms down before any is made a string.
        """
        found: Counter[str] = Counter()
        for segment in self._segments:
            terms = keep(segment, segment.find(fields, [prefix], prefix=True))
            for word, count in zip(
                segment.words(terms), segment.frequencies(terms).tolist(), strict=True
            ):
                found[word] += count
        return found

    def frequency(self, fields: Sequence[Field], word: str) -> int:
        """The number of places that the word is in, as `vocabulary` counts them."""
        found = ((segment, segment.find(fields, [word])) for segment in self._segments)
        return sum(int(segment.frequencies(terms).sum()) for segment, terms in found if len(terms))
