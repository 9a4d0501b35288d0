"""Word 2 to Word 2003, and the OLE objects that documents embed. Offsets are from [MS-DOC]."""

import re
import struct
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from docgrove.importers import limits
from docgrove.importers.characters import code_page, language_code_page
from docgrove.importers.document import Document, Span, merged
from docgrove.importers.metadata import Metadata, windows_time
from docgrove.importers.prose import link_targets, prose
from docgrove.importers.source import (
    PASSWORD,
    UNSUPPORTED,
    Evidence,
    Format,
    Member,
    Source,
    Unreadable,
    check_size,
    unread,
)

if TYPE_CHECKING:
    from olefile import OleFileIO

_WORD_2 = b"\xdb\xa5\x2d\x00"
_STREAMS = frozenset(
    {
        "worddocument",
        "encryptedpackage",
        "\x01ole10native",
        "contents",
        "package",
        "package_stream",
        "equation native",
    }
)
_SUMMARY = "\x05SummaryInformation"
_PACKAGED = re.compile(rb"\x02\0([^\0]*)\0[^\0]*\0\0\0\x03\0(....)", re.DOTALL)
_FIELD_CODE = re.compile("\x13([^\x13\x14\x15]*)")
_FIRST_WORD_97 = 106
_FAST_SAVED, _ENCRYPTED, _SECOND_TABLE = 0x4, 0x100, 0x200
_EIGHT_BIT = 1 << 30
_FIELD_MARK = re.compile("([\x13\x14\x15])")
_MARKS = str.maketrans({"\x07": "\n", "\x0e": "\n", "\x1e": "-"})
_DELETED = 0x0800  # sprmCFRMarkDel
_IN_TABLE, _ENDS_ROW, _IN_LIST = 0x2416, 0x2417, 0x460B
_PARAGRAPH = re.compile("[^\r\x07]*[\r\x07]|[^\r\x07]+")
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_CODE_PAGE, _TITLE, _AUTHOR, _CREATED = 1, 2, 4, 12
_WIDE_STRING = 0x1F


@dataclass(frozen=True, slots=True)
class _Piece:
    """A run of characters, which a fast save may have put anywhere in the stream."""

    position: int
    length: int
    offset: int
    codec: str

    @property
    def width(self) -> int:
        return 2 if self.codec == "utf-16-le" else 1


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    # Of a heading; otherwise 0.
    level: int
    in_list: bool
    in_table: bool
    # "cell" or "row", if it ends one.
    ends: str


def recognises(source: Source) -> bool:
    return not _STREAMS.isdisjoint(source.entries) or source.head.startswith(_WORD_2)


def read(source: Source) -> Iterator[Document | Member]:
    import olefile

    if source.head.startswith(_WORD_2):
        yield from _read_word(source.data(), b"", b"")
        return
    with source.open() as file, olefile.OleFileIO(file) as storage:
        check_size(source.size)
        if "encryptedpackage" in source.entries:  # A DOCX or PPTX with a password.
            raise Unreadable(PASSWORD)
        yield from _read_storage(storage, "")


def _read_storage(storage: "OleFileIO", folder: str) -> Iterator[Document | Member]:
    def stream(name: str) -> bytes:
        return storage.openstream(folder + name).read() if storage.exists(folder + name) else b""

    if word := stream("WordDocument"):
        table = stream("1Table" if _flags(word) & _SECOND_TABLE else "0Table")
        yield from _read_word(word, table, stream(_SUMMARY))
    elif native := stream("\x01Ole10Native"):
        yield _packaged_file(native[4:])
    elif content := stream("Package") or stream("CONTENTS") or stream("package_stream"):
        yield Member("embedded file", partial(bytes, content))
    elif not stream("Equation Native"):
        yield unread("embedded object", UNSUPPORTED)
    if not folder:
        # Objects inside objects are listed flat, by the storages that hold their streams.
        paths = (path[:-1] for path in storage.listdir() if len(path) > 2)
        for inner in sorted({"/".join(path) for path in paths if path[-2] == "ObjectPool"}):
            for item in _read_storage(storage, f"{inner}/"):
                if isinstance(item, Document):
                    item = Member("embedded document.txt", item.text.encode, is_inline=True)
                yield item


def _read_word(stream: bytes, table: bytes, summary: bytes) -> Iterator[Document | Member]:
    if _flags(stream) & _ENCRYPTED:
        raise Unreadable(PASSWORD)
    metadata, codec = _summary(summary)
    body, headers = _stories(stream, table, codec)
    codes = "\n".join(_FIELD_CODE.findall(body + headers))
    yield prose("doc", _visible(body), metadata, margins=_visible(headers) + link_targets(codes))
    if "FORMDROPDOWN" in codes:
        yield unread("drop-down fields", "unsupported: what was chosen in them is not read")


def _packaged_file(native: bytes) -> Member:
    """What Windows's Packager wraps: a name, two paths, and then the file behind its size."""
    start = _PACKAGED.match(native)
    if start is None:
        return Member("embedded file", partial(bytes, native))
    at = start.end() + int.from_bytes(start[2], "little")
    size = int.from_bytes(native[at : at + 4], "little")
    return Member(start[1].decode("cp1252", "replace"), lambda: native[at + 4 : at + 4 + size])


def embedded_object(data: bytes) -> Member:
    """An object as RTF holds it, in the OLE 1 form of [MS-OLEDS]: three names, then its data."""
    at = 8
    for _ in range(3):
        at += 4 + int.from_bytes(data[at : at + 4], "little")
    return _packaged_file(data[at + 4 : at + 4 + int.from_bytes(data[at : at + 4], "little")])


def _flags(stream: bytes) -> int:
    return struct.unpack_from("<H", stream, 0x0A)[0]


def summary_of(storage: "OleFileIO") -> Metadata:
    """Of any of Office's older files."""
    exists = storage.exists(_SUMMARY)
    return _summary(storage.openstream(_SUMMARY).read() if exists else b"")[0]


def _summary(summary: bytes) -> tuple[Metadata, str]:
    """What a property set of [MS-OLEPS] says, and the codec of the computer that wrote it.

    olefile's own parser can loop for hours on a damaged one.
    """

    def number(at: int, size: int = 4) -> int:
        return int.from_bytes(summary[at : at + size], "little")

    def string(name: int) -> str:
        at = places.get(name, len(summary))
        is_wide = number(at - 4, 2) == _WIDE_STRING
        data = summary[at + 4 : at + 4 + min(number(at), 1000) * (1 + is_wide)]
        return data.decode("utf-16-le" if is_wide else codec, "replace").partition("\0")[0]

    start = number(44)
    rows = range(start + 8, start + 8 + 8 * min(number(start + 4), 100), 8)
    # Each value comes after four bytes that give its type.
    places = {number(row): start + number(row + 4) + 4 for row in rows}
    codec = code_page(number(places.get(_CODE_PAGE, len(summary)), 2))
    created = windows_time(number(places.get(_CREATED, len(summary)), 8))
    date = created.isoformat() if created else ""
    return Metadata(string(_TITLE), (string(_AUTHOR),), date), codec


def _stories(stream: bytes, table: bytes, system_codec: str) -> tuple[str, str]:
    """The body with its notes, comments and text boxes; and the page headers and footers."""
    version, _, language = struct.unpack_from("<3H", stream, 2)
    is_modern = version >= _FIRST_WORD_97
    # Before Unicode: many who wrote in other scripts did so in an English edition of Word.
    codec = language_code_page(language)
    if codec == "cp1252" and not system_codec.startswith("utf"):
        codec = system_codec
    if is_modern:
        pieces = _pieces(_block(stream, 0x1A2, table), None)
    elif _flags(stream) & _FAST_SAVED:
        pieces = _pieces(_block(stream, 0x160, stream), codec)
    else:
        start, end = struct.unpack_from("<2I", stream, 0x18)
        pieces = [_Piece(0, end - start, start, codec)]
    check_size(sum(piece.length for piece in pieces), limits.TEXT_BYTES)
    if is_modern:
        stream = _without_deletions(stream, table)
    # The stories follow one another: body, footnotes, headers and footers, then the rest.
    body, footnotes, headers = struct.unpack_from("<3I", stream, 0x4C if is_modern else 0x34)
    start, end = body + footnotes, body + footnotes + headers
    text = _characters(stream, pieces, 0, start) + _characters(stream, pieces, end, 1 << 32)
    return text, _characters(stream, pieces, start, end)


def _block(stream: bytes, field: int, table: bytes) -> bytes:
    offset, length = struct.unpack_from("<2I", stream, field)
    return table[offset : offset + length]


def _pieces(clx: bytes, old_codec: str | None) -> list[_Piece]:
    at = 0
    while clx[at : at + 1] == b"\1":  # Formatting comes before the piece table.
        at += 3 + struct.unpack_from("<H", clx, at + 1)[0]
    count = max(0, struct.unpack_from("<I", clx, at + 1)[0] - 4) // 12
    positions = struct.unpack_from(f"<{count + 1}I", clx, at + 5)
    pieces = []
    for index in range(count):
        offset = struct.unpack_from("<I", clx, at + 5 + 4 * (count + 1) + 8 * index + 2)[0]
        codec = old_codec or "utf-16-le"
        if offset & _EIGHT_BIT:
            offset, codec = (offset - _EIGHT_BIT) // 2, "cp1252"
        length = max(0, positions[index + 1] - positions[index])
        pieces.append(_Piece(positions[index], length, offset, codec))
    return pieces


def _characters(stream: bytes, pieces: list[_Piece], start: int, end: int) -> str:
    chunks = []
    for piece in pieces:
        first, last = max(0, start - piece.position), min(piece.length, end - piece.position)
        if first < last:
            data = stream[piece.offset + first * piece.width : piece.offset + last * piece.width]
            chunks.append(data.decode(piece.codec, "replace"))
    return "".join(chunks)


def _visible(text: str) -> str:
    """A field is a code and then its result, and may hold other fields."""
    chunks, fields, hidden = [], list[bool](), 0
    for chunk in _FIELD_MARK.split(text):
        if chunk == "\x13":
            fields.append(True)
            hidden += 1
        elif chunk in ("\x14", "\x15") and fields:
            hidden -= fields.pop()
            fields += [False] if chunk == "\x14" else []
        elif not hidden:
            chunks.append(chunk)
    return "".join(chunks).translate(_MARKS)


def _without_deletions(stream: bytes, table: bytes) -> bytes:
    """Tracked deletions stay in the text. They become NULs here, which cleaning removes."""
    blanked = bytearray(stream)
    for start, end in merged(_deletions(stream, _block(stream, 0xFA, table))):
        blanked[start:end] = bytes(len(blanked[start:end]))
    return bytes(blanked)


def _deletions(stream: bytes, index: bytes) -> Iterator[Span]:
    for page, offsets in _formatted_pages(stream, index):
        runs = len(offsets) - 1 if struct.pack("<H", _DELETED) in page else 0
        for run, place in enumerate(page[4 * runs + 4 : 5 * runs + 4]):
            if place and _is_deleted(page[2 * place + 1 : 2 * place + 1 + page[2 * place]]):
                yield offsets[run], offsets[run + 1]


def _formatted_pages(stream: bytes, index: bytes) -> Iterator[tuple[bytes, tuple[int, ...]]]:
    """The pages of properties that an index lists, each with the bounds of its runs."""
    count = max(0, len(index) - 4) // 8
    for number in set(struct.unpack_from(f"<{count}I", index, 4 * count + 4) if count else ()):
        if len(page := stream[number * 512 : number * 512 + 512]) == 512:
            yield page, struct.unpack_from(f"<{min(page[511], 101) + 1}I", page)


def _is_deleted(properties: bytes) -> bool:
    return bool(_modifiers(properties).get(_DELETED, 0) & 1)


def _modifiers(properties: bytes) -> dict[int, int]:
    """The first byte of each one's operand, by its code."""
    at, found = 0, dict[int, int]()
    while at + 2 < len(properties):
        code, operand = struct.unpack_from("<HB", properties, at)
        found[code] = operand
        at += 2 + (_OPERAND_SIZES[code >> 13] or operand + 1)
    return found


def paragraphs(source: Source) -> Iterator[Paragraph]:
    """The body of a file of Word 97 or later, with its structure. None of an older one."""
    import olefile

    if "worddocument" not in source.entries:
        return
    with source.open() as file, olefile.OleFileIO(file) as storage:
        stream = storage.openstream("WordDocument").read()
        if struct.unpack_from("<H", stream, 2)[0] < _FIRST_WORD_97:
            return
        table = storage.openstream("1Table" if _flags(stream) & _SECOND_TABLE else "0Table").read()
    pieces = _pieces(_block(stream, 0x1A2, table), None)
    formats = sorted(_paragraph_formats(stream, _block(stream, 0x102, table)))
    stream, text = _without_deletions(stream, table), ""
    length = sum(struct.unpack_from("<2I", stream, 0x4C))  # With the footnotes.
    for piece in pieces:
        place = piece.offset
        for chunk in _PARAGRAPH.findall(_characters(stream, [piece], 0, length)):
            text += chunk
            place += len(chunk.encode(piece.codec, "replace"))
            if chunk[-1] in "\r\x07":
                at = bisect_left(formats, (place, b""))
                properties = formats[at][1] if at < len(formats) else b""
                style, has = int.from_bytes(properties[:2], "little"), _modifiers(properties[2:])
                ends = "" if chunk[-1] == "\r" else "row" if has.get(_ENDS_ROW) else "cell"
                in_list, in_table = bool(has.get(_IN_LIST)), bool(ends or has.get(_IN_TABLE))
                # The first styles after Normal are always the nine headings.
                yield Paragraph(_visible(text[:-1]), style * (style < 10), in_list, in_table, ends)
                text = ""


def _paragraph_formats(stream: bytes, index: bytes) -> Iterator[tuple[int, bytes]]:
    """Where each paragraph ends in the stream, with its style and modifiers."""
    for page, offsets in _formatted_pages(stream, index):
        for run, end in enumerate(offsets[1:30]):
            at = 2 * page[4 * len(offsets) + 13 * run]
            start, size = (at + 1, 2 * page[at] - 1) if page[at] else (at + 2, 2 * page[at + 1])
            yield end, page[start : start + size] if at else b""


FORMAT = Format(Evidence.SIGNATURE, recognises, read)
