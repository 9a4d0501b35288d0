"""Outlook's .msg files, as [MS-OXMSG] lays them out."""

import re
import struct
from collections.abc import Iterator
from typing import TYPE_CHECKING

from docgrove.importers import limits
from docgrove.importers.document import Document
from docgrove.importers.mail.message import read_message
from docgrove.importers.source import Evidence, Format, Member, Source, check_nesting, check_size

if TYPE_CHECKING:
    from olefile.olefile import OleDirectoryEntry, OleFileIO

    from docgrove.importers.mail.outlook import Item, Properties

_FIXED = "__properties_version1.0"
_VARIABLE = re.compile(r"__substg1\.0_([0-9A-F]{4})(001E|001F|0102)", re.IGNORECASE)
_ATTACHED_ITEM = "__substg1.0_3701000d"
_CONTENT = 0x3701
_NUMBER_AND_TIME = (0x03, 0x40)


def as_rfc822(source: Source) -> bytes:
    import olefile

    from docgrove.importers.mail.outlook import rfc822

    check_size(source.size)
    with source.open() as file, olefile.OleFileIO(file) as storage:
        return rfc822(_item(storage, storage.root, []))


def read(source: Source) -> Iterator[Document | Member]:
    return read_message(as_rfc822(source), source.options)


def _item(storage: "OleFileIO", folder: "OleDirectoryEntry", path: list[str]) -> "Item":
    from docgrove.importers.mail.outlook import Attachment, Item

    check_nesting(len(path) // 2, limits.NESTING)
    recipients, attachments = [], []
    for child in folder.kids:
        inside = [*path, child.name]
        if child.name.startswith("__recip"):
            recipients.append(_properties(storage, child, inside, 8))
        elif child.name.startswith("__attach"):
            properties = _properties(storage, child, inside, 8)
            inner = child.kids_dict.get(_ATTACHED_ITEM)
            if inner is not None and _FIXED in inner.kids_dict:
                attachments.append(
                    Attachment(properties, _item(storage, inner, [*inside, inner.name]))
                )
            elif _CONTENT in properties:
                attachments.append(Attachment(properties, properties[_CONTENT][1]))
    return Item(_properties(storage, folder, path, 24 if path else 32), recipients, attachments)


def _properties(
    storage: "OleFileIO", folder: "OleDirectoryEntry", path: list[str], header: int
) -> "Properties":
    found = {}
    for child in folder.kids:
        if name := _VARIABLE.fullmatch(child.name):
            found[int(name[1], 16)] = (
                int(name[2], 16),
                storage.openstream([*path, child.name]).read(),
            )
        elif child.name == _FIXED:
            table = storage.openstream([*path, _FIXED]).read()[header:]
            for kind, number, value in struct.iter_unpack(
                "<HH4x8s", table[: len(table) // 16 * 16]
            ):
                if kind in _NUMBER_AND_TIME:
                    found[number] = kind, value
    return found


FORMAT = Format(
    Evidence.SIGNATURE, lambda source: _FIXED in source.entries, read, as_rfc822=as_rfc822
)
