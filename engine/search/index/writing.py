"""Writes segments, and the table of contents by which stock Whoosh opens them."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from whoosh import analysis, columns, fields
from whoosh.codec.whoosh3 import W3Codec, W3Segment
from whoosh.filedb.compound import CompoundStorage
from whoosh.filedb.filestore import FileStorage
from whoosh.filedb.structfile import StructFile
from whoosh.index import TOC

from docgrove.engine.search.index import layout
from docgrove.engine.search.index.encoding import Encoded, dictionary, encode, length_bytes
from docgrove.engine.search.index.fields import COLUMNS, Field
from docgrove.engine.search.index.inverting import invert
from docgrove.engine.search.index.layout import Bytes
from docgrove.engine.search.index.manifest import Seal, SegmentFile
from docgrove.engine.search.index.runs import Ints
from docgrove.engine.search.index.segment import read_column
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.words import WORD

_INDEX_NAME = "MAIN"
_EXTENSIONS = {"postings": W3Codec.POSTS_EXT, "terms": W3Codec.TERMS_EXT}
# A compound file starts with the place and size of its directory, which comes last.
_COMPOUND_HEAD = bytes(12)
# A column of byte strings ends with their sizes, and the type of those.
_BYTE_SIZES = b"B"

Part = tuple[str, Iterable[bytes | Bytes]]


def schema() -> fields.Schema:
    """Made of stock parts only, so that the index opens without Docgrove."""
    analyzer = analysis.RegexTokenizer(WORD.pattern) | analysis.LowercaseFilter()
    return fields.Schema(
        **{field.name.lower(): fields.TEXT(analyzer) for field in Field},
        **{name: fields.COLUMN(columns.NumericColumn(kind)) for name, kind in COLUMNS.items()},
    )


def write_segment(folder: Path, corpus: Corpus, revisions: Mapping[int, int]) -> SegmentFile:
    """The corpus has at least one row, and at most `NARROW_LIMIT`."""
    wide = bool(np.diff(corpus.offsets).max() > layout.NARROW_LIMIT)
    encoded: list[Encoded] = []
    lengths: dict[Field, Ints] = {}
    for inverted in invert(corpus):
        offset = sum(len(field.blocks) for field in encoded)
        encoded.append(encode(inverted, layout.WIDE if wide else layout.NARROW, offset))
        lengths[inverted.field] = inverted.lengths

    segment = W3Segment(W3Codec(), _INDEX_NAME)
    path = folder / segment.make_filename(segment.COMPOUND_EXT)
    parts: list[Part] = [
        ("postings", [field.blocks for field in encoded]),
        ("terms", dictionary(encoded)),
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
        **{field.length_column: lengths[field] for field in Field},
    }
    for name, kind in COLUMNS.items():
        yield name, [np.array(values[name], f">{kind}").tobytes()]
    # Stock Whoosh needs these too: lengths on its own scale, and stored fields, though empty.
    for field in Field:
        yield f"_{field.name.lower()}_len", [length_bytes(lengths[field])]
    yield "_stored", [bytes(len(corpus)) + _BYTE_SIZES]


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
        os.fsync(file.fileno())
