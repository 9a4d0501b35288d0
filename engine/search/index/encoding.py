"""Builds the bytes of a segment's postings and of its dictionary of terms."""

import pickle
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from whoosh.util.numeric import byte_to_length

from docgrove.engine.search.index import layout
from docgrove.engine.search.index.fields import Field
from docgrove.engine.search.index.inverting import Inverted
from docgrove.engine.search.index.layout import Bytes, Record
from docgrove.engine.search.index.runs import Ints, gaps, spread, starts_of, totals

# Whoosh's mark, its number for hashing by CRC-32, and two unused words.
_DICTIONARY_HEAD = b"HSH3\x01" + bytes(8)
_LENGTH_SCALE = np.array([byte_to_length(byte) for byte in range(255)])


@dataclass(frozen=True, slots=True)
class Encoded:
    """One field: its part of the postings file, and its entries for the dictionary."""

    blocks: Bytes
    keys: list[bytes]
    entries: Bytes


def length_bytes(lengths: Ints) -> Bytes:
    """The lengths on Whoosh's scale of one byte."""
    return np.searchsorted(_LENGTH_SCALE, lengths).astype(np.uint8)


def encode(inverted: Inverted, number: Record, offset: int) -> Encoded:
    """`offset` is where the field's blocks will start in the postings file."""
    frequencies, firsts = inverted.frequencies, starts_of(inverted.frequencies)
    lengths = length_bytes(inverted.lengths)[inverted.documents]
    summary = {
        "documents": frequencies,
        "last": inverted.documents[firsts + frequencies - 1],
        "most": np.maximum.reduceat(inverted.counts, firsts),
        "shortest": np.minimum.reduceat(lengths, firsts),
        "longest": np.maximum.reduceat(lengths, firsts),
    }
    *_, before_positions = layout.block_parts(np.zeros_like(firsts), frequencies, number)
    positions = np.add.reduceat(layout.positions_size(inverted.counts, number), firsts)
    sizes = before_positions + positions + layout.BLOCK_END.size
    starts = starts_of(sizes)

    blocks = np.empty(sizes.sum(), np.uint8)
    layout.BLOCK_HEAD.write(blocks, starts, size=-(sizes - 8), **summary)
    _write_postings(blocks, starts, inverted, number)
    layout.BLOCK_END.write(blocks, starts + sizes - layout.BLOCK_END.size)

    prefix = inverted.field.key
    keys = [prefix + term.encode() for term in inverted.terms]
    entries, terms_at = _keyed_entries(keys)
    layout.TERM.write(
        entries,
        terms_at,
        occurrences=np.add.reduceat(inverted.counts, firsts),
        first=inverted.documents[firsts],
        offset=offset + starts,
        size=sizes,
        **summary,
    )
    return Encoded(blocks, keys, entries)


def _write_postings(blocks: Bytes, starts: Ints, inverted: Inverted, number: Record) -> None:
    frequencies, counts = inverted.frequencies, inverted.counts
    documents_at, counts_at, positions_at = layout.block_parts(starts, frequencies, number)
    layout.DOCUMENT.write(
        blocks,
        spread(documents_at, frequencies, layout.DOCUMENT.size),
        value=gaps(inverted.documents, frequencies),
    )
    layout.NEXT_TUPLE.write(blocks, counts_at - layout.NEXT_TUPLE.size)
    number.write(blocks, spread(counts_at, frequencies, number.size), value=counts)
    layout.NEXT_TUPLE.write(blocks, positions_at - layout.NEXT_TUPLE.size)

    sizes = layout.positions_size(counts, number)
    ends = np.repeat(positions_at, frequencies) + totals(sizes, frequencies)
    heads = ends - sizes
    # A pickled byte string's size leaves out its opcode and the size itself.
    layout.POSITIONS_HEAD.write(blocks, heads, size=sizes - 5, count=counts)
    number.write(
        blocks,
        spread(heads + layout.POSITIONS_HEAD.size, counts, number.size),
        value=gaps(inverted.positions, counts),
    )
    layout.POSITIONS_END.write(blocks, ends - layout.POSITIONS_END.size)


def _keyed_entries(keys: Sequence[bytes]) -> tuple[Bytes, Ints]:
    """Entries that hold the keys, and where each has room for its TERM."""
    key_sizes, sizes = _entry_sizes(keys)
    starts = starts_of(sizes)
    entries = np.empty(sizes.sum(), np.uint8)
    layout.ENTRY_HEAD.write(entries, starts, key_size=key_sizes, term_size=layout.TERM.size)
    keys_at = starts + layout.ENTRY_HEAD.size
    entries[spread(keys_at, key_sizes)] = np.frombuffer(b"".join(keys), np.uint8)
    return entries, keys_at + key_sizes


def _entry_sizes(keys: Sequence[bytes]) -> tuple[Ints, Ints]:
    key_sizes = np.fromiter(map(len, keys), np.int64, len(keys))
    return key_sizes, key_sizes + (layout.ENTRY_HEAD.size + layout.TERM.size)


def dictionary(fields: Sequence[Encoded]) -> Iterator[bytes | Bytes]:
    """The pieces of the terms file, which Whoosh calls an ordered hash file."""
    keys = [key for field in fields for key in field.keys]
    _, sizes = _entry_sizes(keys)
    entries = len(_DICTIONARY_HEAD) + starts_of(sizes)
    yield _DICTIONARY_HEAD
    yield from (field.entries for field in fields)

    hashes = np.fromiter(map(crc32, keys), np.int64, len(keys))
    table_sizes = 2 * np.bincount(hashes % layout.HASH_TABLES, minlength=layout.HASH_TABLES)
    slots = layout.HASH_SLOT.pack(2 * len(keys))
    slots_at = _slots(hashes, table_sizes) * layout.HASH_SLOT.size
    layout.HASH_SLOT.write(slots, slots_at, hash=hashes, entry=entries)
    yield slots
    tables = entries[-1] + sizes[-1] + starts_of(table_sizes) * layout.HASH_SLOT.size
    yield layout.HASH_TABLE.pack(layout.HASH_TABLES, offset=tables, slots=table_sizes)

    numbers = {field.name.lower(): field.value for field in Field}
    extras = pickle.dumps({"fieldmap": numbers, "indextype": "I", "indexlen": len(keys)}, 2)
    pointers = layout.ENTRY_POINTER.pack(len(keys), entry=entries)
    yield from (extras, pointers, struct.pack(">i", len(extras) + len(pointers)))


def _slots(hashes: Ints, table_sizes: Ints) -> Ints:
    """A slot for each hash by linear probing. In each round, all that lost move on by one."""
    table = hashes % layout.HASH_TABLES
    first, size = starts_of(table_sizes)[table], table_sizes[table]
    slots = np.empty_like(hashes)
    owners = np.full(table_sizes.sum(), -1)
    waiting, step = np.arange(len(hashes)), 0
    while len(waiting):
        wanted = first[waiting] + (hashes[waiting] // layout.HASH_TABLES + step) % size[waiting]
        free = owners[wanted] < 0
        owners[wanted[free]] = waiting[free]
        slots[waiting] = wanted
        waiting, step = waiting[owners[wanted] != waiting], step + 1
    return slots
