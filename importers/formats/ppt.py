"""PowerPoint 97 to 2003, for which there is no well-kept library. Records are from [MS-PPT]."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from docgrove.importers import limits
from docgrove.importers.document import Document
from docgrove.importers.formats.doc import summary_of
from docgrove.importers.prose import prose
from docgrove.importers.source import (
    DAMAGED,
    PASSWORD,
    Evidence,
    Format,
    Source,
    Unreadable,
    check_nesting,
    check_size,
)

_STREAM = "powerpoint document"
_ENCRYPTED = b"\xdf\xc4\xd1\xf3"
_SLIDE_ATOM, _SLIDE_REFERENCE, _SLIDE_LIST, _USER_EDIT = 0x3EF, 0x3F3, 0xFF0, 0xFF5
_TEXT_HEADER, _WIDE_TEXT, _NARROW_TEXT, _STRING = 0xF9F, 0xFA0, 0xFA8, 0xFBA
_TAG_DATA, _COMMENT = 0x138B, 0x2EE0
# The instances of a list of slides, and the kinds of text that are titles.
_SLIDES, _NOTES = 0, 2
_TITLES = (b"\0", b"\6")


class _Record(NamedTuple):
    kind: int
    instance: int
    is_container: bool
    data: memoryview


def read(source: Source) -> Iterator[Document]:
    import olefile

    check_size(source.size)
    with source.open() as file, olefile.OleFileIO(file) as storage:
        stream = memoryview(storage.openstream(_STREAM).read())
        user = storage.openstream("Current User").read()
        metadata = summary_of(storage)
    if user[12:16] == _ENCRYPTED:
        raise Unreadable(PASSWORD)
    document, objects = _live_objects(stream, _number(user, 16))
    lists = {one.instance: one for one in _records(document.data) if one.kind == _SLIDE_LIST}
    notes = dict(_pages(lists.get(_NOTES), objects))
    slides: list[str] = []
    heading, size = "", 0
    for _, records in _pages(lists.get(_SLIDES), objects):
        own_notes = (_number(one.data, 16) for one in records if one.kind == _SLIDE_ATOM)
        texts = list(_texts([*records, *notes.get(next(own_notes, 0), ())]))
        if not slides:
            heading = next((text for is_title, text in texts if is_title), "")
        # A lone asterisk stands for a slide's number or date.
        slides.append("\n".join(text for _, text in texts if text.strip("* \n")))
        check_size(size := size + len(slides[-1]), limits.TEXT_BYTES)
    yield prose("ppt", "\n\n".join(slides), replace(metadata, heading=heading))


def _live_objects(stream: memoryview, edit: int) -> tuple[_Record, dict[int, _Record]]:
    """The document, and all objects by id. A fast save leaves older versions in the stream."""
    objects: dict[int, _Record] = {}
    last = _record_at(stream, edit)
    if last.kind != _USER_EDIT:
        raise Unreadable(DAMAGED)
    while True:
        record = _record_at(stream, edit)
        directory, at = _record_at(stream, _number(record.data, 12)).data, 0
        while at < len(directory):
            count, first = divmod(_number(directory, at), 1 << 20)
            for step in range(count):
                place = _number(directory, at + 4 + 4 * step)
                objects.setdefault(first + step, _record_at(stream, place))
            at += 4 + 4 * count
        if not 0 < _number(record.data, 8) < edit:
            break
        edit = _number(record.data, 8)
    if _number(last.data, 16) not in objects:
        raise Unreadable(DAMAGED)
    return objects[_number(last.data, 16)], objects


def _pages(listed: _Record | None, objects: dict[int, _Record]) -> list[tuple[int, list[_Record]]]:
    """Each page's id and atoms: those of its outline, which are in the list, and its shapes'."""
    pages: list[tuple[int, list[_Record]]] = []
    shapes = []
    for record in _records(listed.data) if listed else ():
        if record.kind == _SLIDE_REFERENCE:
            pages.append((_number(record.data, 12), []))
            shapes.append(objects.pop(_number(record.data, 0), None))
        elif pages:
            pages[-1][1].append(record)
    for (_, records), page in zip(pages, shapes, strict=True):
        records += _atoms(page, 0) if page else ()
    return pages


def _atoms(container: _Record, depth: int) -> Iterator[_Record]:
    check_nesting(depth, limits.MIME_NESTING)
    for record in _records(container.data):
        if record.is_container or record.kind == _TAG_DATA:
            yield from _atoms(record, depth + 1)
        # Of the strings, only a comment's text is shown: the others are names and tags.
        elif record.kind != _STRING or (container.kind, record.instance) == (_COMMENT, 1):
            yield record


def _texts(records: list[_Record]) -> Iterator[tuple[bool, str]]:
    """Each with whether it is a title."""
    is_title = False
    for kind, _, _, data in records:
        if kind == _TEXT_HEADER:
            is_title = bytes(data[:1]) in _TITLES
        elif kind in (_WIDE_TEXT, _NARROW_TEXT, _STRING):
            text = str(data, "latin-1" if kind == _NARROW_TEXT else "utf-16-le", "replace")
            yield is_title and kind != _STRING, text.replace("\r", "\n").replace("\v", "\n")


def _records(data: memoryview) -> Iterator[_Record]:
    at = 0
    while at + 8 <= len(data):
        yield (record := _record_at(data, at))
        at += 8 + len(record.data)


def _record_at(data: memoryview, at: int) -> _Record:
    if at + 8 > len(data):
        raise Unreadable(DAMAGED)
    options, kind, size = struct.unpack_from("<HHI", data, at)
    return _Record(kind, options >> 4, options & 0xF == 0xF, data[at + 8 : at + 8 + size])


def _number(data: bytes | memoryview, at: int) -> int:
    return int.from_bytes(data[at : at + 4], "little")


FORMAT = Format(Evidence.SIGNATURE, lambda source: _STREAM in source.entries, read)
