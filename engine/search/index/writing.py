"""Writes segments, and the table of contents by which stock Whoosh opens them."""

import pickle
import struct
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path
from zlib import crc32

import numpy as np
from whoosh import analysis, columns, fields
from whoosh.codec.whoosh3 import W3Codec, W3Segment
from whoosh.filedb.compound import CompoundStorage
from whoosh.filedb.filestore import FileStorage
from whoosh.filedb.structfile import StructFile
from whoosh.index import TOC
from whoosh.util.numeric import byte_to_length

from docgrove.engine.search.index import layout
from docgrove.engine.search.index.layout import COLUMNS, Bytes, Field, Ints, Record, gaps, totals
from docgrove.engine.search.index.manifest import Seal, SegmentFile
from docgrove.engine.search.index.reading import read_column
from docgrove.engine.store.folder import flush
from docgrove.engine.text.corpus import BREAK, Corpus, spread, starts_of
from docgrove.engine.text.languages import CODES, detect_languages
from docgrove.engine.text.words import ACCENT, PLAIN_LETTERS, WORD, fold

_INDEX_NAME = "MAIN"
_EXTENSIONS = {"postings": W3Codec.POSTS_EXT, "terms": W3Codec.TERMS_EXT}
# A compound file starts with the place and size of its directory, which comes last.
_COMPOUND_HEAD = bytes(12)
# A column of byte strings ends with their sizes, and the type of those.
_BYTE_SIZES = b"B"
_OPENING_TOKENS = 100

Part = tuple[str, Iterable[bytes | Bytes]]


def schema() -> fields.Schema:
    """Its analyser takes the steps of `fold` with stock parts, so it loads without Docgrove."""
    # A StemFilter is Whoosh's way to apply any function to each token.
    step = partial(analysis.StemFilter, cachesize=None)
    analyzer = (
        analysis.RegexTokenizer(WORD.pattern)
        | step(partial(unicodedata.normalize, "NFKD"))
        | step(str.casefold)
        | analysis.SubstitutionFilter(ACCENT.pattern, "")
        | step(partial(unicodedata.normalize, "NFC"))
        | analysis.CharsetFilter(PLAIN_LETTERS)
    )
    return fields.Schema(
        **{field.name.lower(): fields.TEXT(analyzer) for field in Field},
        **{name: fields.COLUMN(columns.NumericColumn(kind)) for name, kind in COLUMNS.items()},
    )


def write_segment(folder: Path, corpus: Corpus, revisions: Mapping[int, int]) -> SegmentFile:
    """The corpus has at least one row, and at most `NARROW_LIMIT`."""
    wide = bool(np.diff(corpus.offsets).max() > layout.NARROW_LIMIT)
    encoded: list[_Encoded] = []
    lengths: dict[Field, Ints] = {}
    for inverted in _invert_fields(corpus):
        offset = sum(len(field.blocks) for field in encoded)
        encoded.append(_encode(inverted, layout.WIDE if wide else layout.NARROW, offset))
        lengths[inverted.field] = inverted.lengths

    segment = W3Segment(W3Codec(), _INDEX_NAME)
    path = folder / segment.make_filename(segment.COMPOUND_EXT)
    parts: list[Part] = [
        ("postings", [field.blocks for field in encoded]),
        ("terms", _dictionary(encoded)),
        *_columns(corpus, revisions, lengths),
    ]
    extents = _write_compound(path, segment, parts)
    terms = sum(len(field.keys) for field in encoded)
    return SegmentFile(Seal.of(path), len(corpus), len(corpus.tokens), terms, wide, extents)


def _columns(
    corpus: Corpus, revisions: Mapping[int, int], lengths: Mapping[Field, Ints]
) -> Iterator[Part]:
    values = {
        "id": corpus.ids,
        "revision": [revisions[id_] for id_ in corpus.ids.tolist()],
        "day": [int((details.date or "0")[:10].replace("-", "")) for details in corpus.details],
        "language": _languages(corpus),
        **{field.length_column: lengths[field] for field in Field},
    }
    for name, kind in COLUMNS.items():
        yield name, [np.array(values[name], f">{kind}").tobytes()]
    # Stock Whoosh needs these too: lengths on its own scale, and stored fields, though empty.
    for field in Field:
        yield f"_{field.name.lower()}_len", [_length_bytes(lengths[field])]
    yield "_stored", [bytes(len(corpus)) + _BYTE_SIZES]


def _languages(corpus: Corpus) -> list[int]:
    """A document's opening tells its language, at a fraction of the cost."""
    sizes = np.minimum(np.diff(corpus.offsets), _OPENING_TOKENS)
    tokens = corpus.tokens[spread(corpus.offsets[:-1], sizes)]
    used = np.bincount(tokens, minlength=1) > 0
    openings = replace(
        corpus,
        words=list(compress(corpus.words, used.tolist())),
        tokens=(np.cumsum(used) - 1).astype(np.uint32)[tokens],
        offsets=np.r_[0, np.cumsum(sizes)],
    )
    return list(map(CODES.index, detect_languages(openings)))


def _write_compound(path: Path, segment: W3Segment, parts: Iterable[Part]) -> dict[str, list[int]]:
    extents, directory = {}, {}
    with path.open("wb") as file:
        file.write(_COMPOUND_HEAD)
        for name, pieces in parts:
            offset = file.tell()
            file.writelines(piece if isinstance(piece, bytes) else piece.data for piece in pieces)
            length = file.tell() - offset
            extents[name] = [offset, length]
            extension = _EXTENSIONS.get(name, f".{name}{W3Codec.COLUMN_EXT}")
            directory[segment.make_filename(extension)] = {"offset": offset, "length": length}
        CompoundStorage.write_dir(StructFile(file), 0, directory)
    _flush_to_disk(path)
    return extents


def write_contents(folder: Path, generation: int, files: Sequence[SegmentFile]) -> Seal:
    contents = TOC(schema(), [_described(folder, file) for file in files], generation)
    contents.write(FileStorage(str(folder)), _INDEX_NAME)
    path = folder / TOC._filename(_INDEX_NAME, generation)
    _flush_to_disk(path)
    return Seal.of(path)


def _described(folder: Path, file: SegmentFile) -> W3Segment:
    segment_id = Path(file.seal.name).stem.removeprefix(f"{_INDEX_NAME}_")
    segment = W3Segment(W3Codec(), _INDEX_NAME, file.documents, segment_id, set(file.deleted))
    segment.compound = True
    segment._fieldlengths = {
        field.name.lower(): int(read_column(folder, file, field.length_column).sum())
        for field in Field
    }
    return segment


def _flush_to_disk(path: Path) -> None:
    """So that no power cut leaves a manifest that names a file with holes in it."""
    with path.open("r+b") as file:
        flush(file)


# Inversion: from tokens to the places where each term stands


@dataclass(frozen=True, slots=True)
class _Inverted:
    """One field of a segment. Terms are sorted, and each one's postings follow the last one's."""

    field: Field
    # How many words each document has in the field.
    lengths: Ints
    terms: list[str]
    # How many postings each term has.
    frequencies: Ints
    # For each posting, its document and how many positions it has.
    documents: Ints
    counts: Ints
    positions: Ints


def _invert_fields(corpus: Corpus) -> Iterator["_Inverted"]:
    """Each field in turn. Documents are numbered by their rows."""
    terms, term_of_word = _numbered([fold(word) for word in corpus.words])
    is_word = corpus.tokens != BREAK
    for field in Field:
        if field == Field.FORMAT:
            formats, stream = _numbered([details.format for details in corpus.details])
            yield _invert(field, formats, stream, np.ones_like(stream))
        else:
            in_field = np.logical_or.reduce(
                [corpus.zones == zone.value for zone in layout.FIELD_ZONES[field]]
            )
            picked = np.flatnonzero(in_field & is_word)
            lengths = np.diff(np.searchsorted(picked, corpus.offsets))
            yield _invert(field, terms, term_of_word[corpus.tokens[picked]], lengths)


def _numbered(words: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct words in order, and the place of each word among them."""
    # Unlike a set, a dict keeps the long sorted runs that make the sort quick.
    terms = sorted(dict.fromkeys(words))
    numbers = dict(zip(terms, range(len(terms)), strict=True))
    return terms, np.fromiter(map(numbers.__getitem__, words), np.int64, len(words))


def _invert(field: Field, terms: Sequence[str], stream: Ints, lengths: Ints) -> _Inverted:
    # Sorting each term with its place packed below it is several times faster than argsort.
    packed = stream << 32 | np.arange(len(stream))
    packed.sort()
    term, place = packed >> 32, packed & 0xFFFFFFFF
    document = np.repeat(np.arange(len(lengths), dtype=np.uint16), lengths)[place]

    opens_posting = np.ones(len(place), np.bool_)
    opens_posting[1:] = (term[1:] != term[:-1]) | (document[1:] != document[:-1])
    postings = np.flatnonzero(opens_posting)
    frequencies = np.bincount(term[postings])
    used = np.flatnonzero(frequencies)
    return _Inverted(
        field=field,
        lengths=lengths,
        terms=[terms[number] for number in used.tolist()],
        frequencies=frequencies[used],
        documents=document[postings].astype(np.int64),
        counts=np.diff(postings, append=len(place)),
        positions=place - starts_of(lengths)[document],
    )


# The bytes of the postings and of the dictionary

# Whoosh's mark, its number for hashing by CRC-32, and two unused words.
_DICTIONARY_HEAD = b"HSH3\x01" + bytes(8)
_LENGTH_SCALE = np.array([byte_to_length(byte) for byte in range(255)])


@dataclass(frozen=True, slots=True)
class _Encoded:
    """One field: its part of the postings file, and its entries for the dictionary."""

    blocks: Bytes
    keys: list[bytes]
    entries: Bytes


def _length_bytes(lengths: Ints) -> Bytes:
    """The lengths on Whoosh's scale of one byte."""
    return np.searchsorted(_LENGTH_SCALE, lengths).astype(np.uint8)


def _encode(inverted: _Inverted, number: Record, offset: int) -> _Encoded:
    """`offset` is where the field's blocks will start in the postings file."""
    frequencies, firsts = inverted.frequencies, starts_of(inverted.frequencies)
    lengths = _length_bytes(inverted.lengths)[inverted.documents]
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
    return _Encoded(blocks, keys, entries)


def _write_postings(blocks: Bytes, starts: Ints, inverted: _Inverted, number: Record) -> None:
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


def _dictionary(encoded: Sequence[_Encoded]) -> Iterator[bytes | Bytes]:
    """The pieces of the terms file, which Whoosh calls an ordered hash file."""
    keys = [key for field in encoded for key in field.keys]
    _, sizes = _entry_sizes(keys)
    entries = len(_DICTIONARY_HEAD) + starts_of(sizes)
    yield _DICTIONARY_HEAD
    yield from (field.entries for field in encoded)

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
