"""What a format's reader is given, and what it gives back."""

import io
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import BinaryIO

from docgrove.importers import limits
from docgrove.importers.document import Dated, Document, Options, Piece

HEAD_BYTES = 1 << 16
_MARKS_AND_SPACE = b"\xef\xbb\xbf\xff\xfe \t\r\n"

DAMAGED = "damaged: its contents do not follow its format"
CHANGED = "damaged, or changed while it was being read"
NO_TEXT = "no text in this file"
PASSWORD = "protected by a password"
UNSUPPORTED = "unsupported kind of file"
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
TNEF = b"\x78\x9f\x3e\x22"
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


class Unreadable(Exception):
    """Its message is the reason that the user sees."""


def check_size(size: int, limit: int = limits.DOCUMENT_BYTES) -> None:
    if size > limit:
        raise Unreadable(f"over the size limit of {limit // limits.MB:,} MB")


def check_member_size(size: int) -> None:
    """On the disk, a mailbox or a PDF of any size can be read a little at a time."""
    if size > limits.DOCUMENT_BYTES:
        limit = limits.DOCUMENT_BYTES // limits.MB
        raise Unreadable(f"over the limit of {limit:,} MB for a packed file: unpack it first")


def check_nesting(depth: int, limit: int) -> None:
    if depth >= limit:
        raise Unreadable(f"nested deeper than the limit of {limit:,} levels")


class Source:
    """A file, or something that was inside one. Only its first bytes are loaded at once."""

    def __init__(
        self, name: str, loaded: bytes, options: Options, path: str | None = None, size: int = 0
    ) -> None:
        self.name = name
        self.options = options
        self.path = path
        self.size = size or len(loaded)
        self.extension = name.rpartition(".")[2].lower() if "." in name else ""
        self.head = loaded[:HEAD_BYTES]
        # How it starts as text, in any encoding that shares its letters with ASCII.
        self.opening = loaded[:2048].replace(b"\0", b"").lstrip(_MARKS_AND_SPACE)
        self._loaded = loaded

    def data(self, limit: int = limits.DOCUMENT_BYTES) -> bytes:
        check_size(self.size, limit)
        if len(self._loaded) < self.size:
            with self.open() as file:
                self._loaded = file.read(self.size)
        return self._loaded

    def open(self) -> BinaryIO:
        if self.path and len(self._loaded) < self.size:
            return open(self.path, "rb")
        return io.BytesIO(self._loaded)

    @cached_property
    def entries(self) -> frozenset[str]:
        """The names inside a zip, or in lower case an OLE file, by which formats are told."""
        if self.head.startswith(ZIP):
            import zipfile

            with self.open() as file, zipfile.ZipFile(file) as archive:
                return frozenset(archive.namelist())
        if self.head.startswith(OLE):
            import olefile

            with self.open() as file, olefile.OleFileIO(file) as storage:
                return frozenset(path[0].lower() for path in storage.listdir())
        return frozenset()

    @property
    def folder(self) -> str:
        """The name of the folder that it is in."""
        return os.path.basename(os.path.dirname(self.path or self.name))


@dataclass(frozen=True, slots=True)
class Member:
    """A file or message inside a source, which is read in its turn."""

    name: str
    load: Callable[[], bytes]
    # What to call it in a document's `part`, if not by its name.
    part: str = ""
    # The folders of a mailbox that hold it.
    labels: tuple[str, ...] = ()
    # Those of a message there that does not state its own.
    flags: str | None = None
    is_spam_or_trash: bool = False
    # Its text continues the document's own, and it is no document itself.
    is_inline: bool = False
    # The rule that leaves it out of its archive, and the member or folder to which that applies.
    left_out: tuple[str, str] | None = None
    # What its container knows of its date. Asked only if it has none of its own.
    date: Callable[[], Dated | None] | None = None


def unread(name: str, reason: str) -> Member:
    """A part of a document that is listed as skipped."""

    def refuse() -> bytes:
        raise Unreadable(reason)

    return Member(name, refuse)


class Evidence(IntEnum):
    """How a format is recognised. Formats with better evidence are asked first."""

    SIGNATURE = 0
    # A signature that more particular formats share, as DOCX shares zip's.
    SHARED_SIGNATURE = 1
    HEADERS = 2
    MARKUP = 3
    NAME = 4
    NONE = 5


@dataclass(frozen=True, slots=True)
class Mailbox:
    """How to reach the messages of a mailbox one at a time."""

    pieces: Callable[[Source, int], Iterator[Piece]]
    message: Callable[[Source, Piece], Member]


@dataclass(frozen=True, slots=True)
class Format:
    """`read` yields a document and then its attachments or, for a container, members alone.

    It may leave out `part` and `digest`, and a title that it does not know.
    """

    evidence: Evidence
    recognises: Callable[[Source], object]
    read: Callable[[Source], Iterator[Document | Member]]
    mailbox: Mailbox | None = None
    # For a message that is not stored as RFC 822: the same message in that form.
    as_rfc822: Callable[[Source], bytes] | None = None
