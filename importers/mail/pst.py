"""Outlook's data files, .pst and .ost, through the optional libpff-python."""

import contextlib
import hashlib
import io
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from docgrove.importers import limits
from docgrove.importers.clutter import is_spam_or_trash
from docgrove.importers.document import Options, Piece
from docgrove.importers.mail.outlook import STATE, Attachment, Item, Properties, rfc822
from docgrove.importers.source import (
    CHANGED,
    Evidence,
    Format,
    Mailbox,
    Member,
    Source,
    Unreadable,
    check_nesting,
    check_size,
)

_NOT_INSTALLED = "unsupported without the extra for Outlook data files: install docgrove[pst]"
_CLASS, _CONTENT, _BINARY = 0x1A, 0x3701, 0x102
_NOT_MAIL = ("IPM.Activity", "IPM.Appointment", "IPM.Contact", "IPM.DistList", "IPM.Task")
# A piece's offset is the number of its folder, and its place there.
_PLACES = 1 << 32
# A message's size is not known before it is read. Pieces are batched as if it were this.
_TYPICAL_LENGTH = 50_000


@dataclass(frozen=True, slots=True)
class _Folder:
    handle: Any
    # As the user sees it, without the folder at the top that holds all the others.
    path: tuple[str, ...]


class _Unlocked(io.RawIOBase):
    """Opens the file for each read, since on Windows an open file would lock Outlook out."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._position = 0

    def read(self, size: int = -1) -> bytes:
        with self._source.open() as file:
            file.seek(self._position)
            data = file.read(size)
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._source.size)[whence]
        return self._position


def read(source: Source) -> Iterator[Member]:
    folders = _folders(source)
    return (_message(folders, piece) for piece in _pieces(folders, 0))


def pieces(source: Source, start: int) -> Iterator[Piece]:
    return _pieces(_current_folders(source), start)


def message(source: Source, piece: Piece) -> Member:
    return _message(_current_folders(source), piece)


def _current_folders(source: Source) -> list[_Folder]:
    """Opening a data file reads its whole index, which is too slow to do for each message."""
    path = str(source.path)
    return _cached_folders(path, source.size, os.stat(path).st_mtime_ns)


@lru_cache(maxsize=1)
def _cached_folders(path: str, size: int, modified: int) -> list[_Folder]:
    return _folders(Source(path, b"", Options(), path, size))


def _folders(source: Source) -> list[_Folder]:
    try:
        import pypff
    except ImportError:
        raise Unreadable(_NOT_INSTALLED) from None
    folders, waiting = [], [_Folder(pypff.open_file_object(_Unlocked(source)).root_folder, ())]
    while waiting:
        folder = waiting.pop()
        check_nesting(len(folder.path), limits.MIME_NESTING)
        waiting += [
            _Folder(one, (*folder.path, one.name or "")) for one in folder.handle.sub_folders
        ]
        path = tuple(name for name in folder.path[1:] if name != "IPM_SUBTREE")
        folders.append(_Folder(folder.handle, path))
    return folders


def _pieces(folders: list[_Folder], start: int) -> Iterator[Piece]:
    for number, folder in enumerate(folders):
        has_other_items = False
        for place in range(max(0, start - number * _PLACES), folder.handle.number_of_sub_messages):
            # One that cannot be opened is still a piece, so that it is reported when it is read.
            # So is the first that is not mail, which stands for the rest of its folder.
            key = f"{number}.{place}:".encode()
            with contextlib.suppress(OSError):
                item = folder.handle.get_sub_message(place)
                if not _is_mail(item):
                    if has_other_items:
                        continue
                    has_other_items = True
                key = _key(folder, item)
            yield Piece(key, number * _PLACES + place, _TYPICAL_LENGTH)


def _is_mail(item: Any) -> bool:
    kind = item.get_record_set(0).get_entry_by_type(_CLASS)
    return not (kind and (kind.data_as_string or "").startswith(_NOT_MAIL))


def _key(folder: _Folder, item: Any) -> bytes:
    # Reading a message need not change its time.
    flags = [entry and entry.data for entry in map(item.get_record_set(0).get_entry_by_type, STATE)]
    state = repr((folder.path, item.get_modification_time_as_integer(), flags)).encode()
    return f"{item.identifier}:{hashlib.sha256(state).hexdigest()[:12]}".encode()


def _message(folders: list[_Folder], piece: Piece) -> Member:
    number, place = divmod(piece.offset, _PLACES)
    folder = folders[number]

    def load() -> bytes:
        item = folder.handle.get_sub_message(place)
        if _key(folder, item) != piece.key:
            raise Unreadable(CHANGED)
        if not _is_mail(item):
            name = "/".join(folder.path)
            raise Unreadable(f"unsupported: the appointments, contacts or tasks in “{name}”")
        return rfc822(_item(item))

    name = f"message-{piece.key.partition(b':')[0].decode()}"
    labels = ("/".join(folder.path),) if folder.path else ()
    is_unwanted = any(map(is_spam_or_trash, folder.path))
    return Member(f"{name}.eml", load, name, labels, is_spam_or_trash=is_unwanted)


def _item(item: Any) -> Item:
    check_size(sum(attachment.size for attachment in item.attachments))
    tables = [_properties(attachment.get_record_set(0)) for attachment in item.attachments]
    return Item(
        _properties(item.get_record_set(0)),
        [_properties(row) for row in (item.recipients.record_sets if item.recipients else ())],
        [Attachment(one, _content(one)) for one in tables],
    )


def _content(attachment: Properties) -> bytes | None:
    """libpff-python cannot open an attachment that is itself an Outlook item."""
    kind, data = attachment.get(_CONTENT, (0, b""))
    return data if kind == _BINARY else None


def _properties(records: Any) -> Properties:
    return {entry.entry_type: (entry.value_type, entry.data or b"") for entry in records.entries}


FORMAT = Format(
    Evidence.SIGNATURE,
    lambda source: source.head.startswith(b"!BDN"),
    read,
    Mailbox(pieces, message),
)
