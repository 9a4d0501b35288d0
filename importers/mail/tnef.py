"""The winmail.dat in which Outlook wraps a message's body and attachments: [MS-OXTNEF].

The one library for it, tnefparse, has had no release since 2021.
"""

import struct
from collections.abc import Iterator

from docgrove.importers import limits
from docgrove.importers.mail.outlook import Attachment, Item, rfc822
from docgrove.importers.source import DAMAGED, TNEF, Unreadable, check_nesting

_NEW_ATTACHMENT = 0x9002
_PROPERTY_LISTS = (0x9003, 0x9005)
_OF_ATTACHMENT = 2
_CONTENT = 0x3701
_OBJECT, _STRING, _BINARY, _MULTIPLE = 0x0D, 0x1E, 0x102, 0x1000
# The older attributes as properties: subject, body, code page, file name and file content.
_AS_PROPERTIES = {
    0x8004: (0x37, _STRING),
    0x800C: (0x1000, _STRING),
    0x9007: (0x3FFD, 0x03),
    0x8010: (0x3704, _STRING),
    0x800F: (_CONTENT, _BINARY),
}
_VARIABLE = (_OBJECT, _STRING, 0x1F, _BINARY)
# Every other type takes four bytes.
_SIZES = {0x05: 8, 0x06: 8, 0x07: 8, 0x14: 8, 0x40: 8, 0x48: 16}
_GUID_BYTES = 16

_Table = dict[int, tuple[int, bytes]]


def as_rfc822(data: bytes) -> bytes:
    return rfc822(_item(data, 0))


def _item(data: bytes, depth: int) -> Item:
    check_nesting(depth, limits.NESTING)
    message: _Table = {}
    attached: list[_Table] = []
    for level, name, value in _attributes(data):
        if name == _NEW_ATTACHMENT:
            attached.append({})
        table = attached[-1] if attached and level == _OF_ATTACHMENT else message
        if name in _PROPERTY_LISTS:
            table.update(_properties(_Cursor(value)))
        elif name in _AS_PROPERTIES:
            number, kind = _AS_PROPERTIES[name]
            table.setdefault(number, (kind, value))
    return Item(message, [], [_attachment(one, depth) for one in attached if _CONTENT in one])


def _attachment(table: _Table, depth: int) -> Attachment:
    kind, content = table[_CONTENT]
    if kind != _OBJECT:
        return Attachment(table, content)
    content = content[_GUID_BYTES:]
    return Attachment(table, _item(content, depth + 1) if content.startswith(TNEF) else content)


def _attributes(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    if not data.startswith(TNEF):
        raise Unreadable(DAMAGED)
    at = len(TNEF) + 2
    while at + 9 <= len(data):
        level, name, length = struct.unpack_from("<BH2xI", data, at)
        yield level, name, data[at + 9 : at + 9 + length]
        at += 9 + length + 2  # A checksum follows.


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def take(self, length: int) -> bytes:
        if self._at + length > len(self._data):
            raise Unreadable(DAMAGED)
        value = self._data[self._at : self._at + length]
        self._at += length + -length % 4
        return value

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little")


def _properties(cursor: _Cursor) -> Iterator[tuple[int, tuple[int, bytes]]]:
    for _ in range(cursor.number()):
        number, full_kind = divmod(cursor.number(), 0x10000)
        kind = full_kind & ~_MULTIPLE
        if number >= 0x8000:  # Known by a name or by another number, which come next.
            cursor.take(_GUID_BYTES)
            cursor.take(cursor.number() if cursor.number() else 4)
        count = cursor.number() if kind in _VARIABLE or full_kind & _MULTIPLE else 1
        for _ in range(count):
            value = cursor.take(cursor.number() if kind in _VARIABLE else _SIZES.get(kind, 4))
            yield number, (kind, value)
