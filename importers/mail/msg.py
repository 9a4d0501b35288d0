"""Outlook's files of one message: .msg, as [MS-OXMSG] lays it out, and a saved winmail.dat.

Of the libraries for .msg, extract-msg is under the GPL, and python-oxmsg cannot open a message that
is attached to another. So olefile opens the container, and the properties are picked out here.
"""

import re
import struct
from typing import TYPE_CHECKING

from docgrove.importers import limits
from docgrove.importers.mail import tnef
from docgrove.importers.mail.message import converted_format
from docgrove.importers.mail.outlook import Attachment, Item, Properties, rfc822
from docgrove.importers.source import (
    TNEF,
    Source,
    check_nesting,
    check_size,
)

if TYPE_CHECKING:
    from olefile.olefile import OleDirectoryEntry, OleFileIO

_FIXED = "__properties_version1.0"
_VARIABLE = re.compile(r"__substg1\.0_([0-9A-F]{4})(001E|001F|0102)", re.IGNORECASE)
_ATTACHED_ITEM = "__substg1.0_3701000d"
_CONTENT = 0x3701
_NUMBER_AND_TIME = (0x03, 0x40)


def as_rfc822(source: Source) -> bytes:
    import olefile

    check_size(source.size)
    with source.open() as file, olefile.OleFileIO(file) as storage:
        return rfc822(_item(storage, storage.root, []))


def _item(storage: "OleFileIO", folder: "OleDirectoryEntry", path: list[str]) -> Item:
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
                content: Item | bytes | None = _item(storage, inner, [*inside, inner.name])
            else:
                content = properties[_CONTENT][1] if _CONTENT in properties else None
            attachments.append(Attachment(properties, content))
    return Item(_properties(storage, folder, path, 24 if path else 32), recipients, attachments)


def _properties(
    storage: "OleFileIO", folder: "OleDirectoryEntry", path: list[str], header: int
) -> Properties:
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


MSG = converted_format(lambda source: _FIXED in source.entries, as_rfc822)
WINMAIL = converted_format(
    lambda source: source.head.startswith(TNEF), lambda source: tnef.as_rfc822(source.data())
)
