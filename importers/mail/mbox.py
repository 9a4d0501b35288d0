"""Mailboxes in one file, streamed: Thunderbird's, Google Takeout's, Apple Mail's exports."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from docgrove.importers import limits
from docgrove.importers.clutter import is_spam_or_trash
from docgrove.importers.document import Piece
from docgrove.importers.mail import mime
from docgrove.importers.source import (
    CHANGED,
    Evidence,
    Format,
    Mailbox,
    Member,
    Source,
    Unreadable,
    check_size,
)

# People start lines with "From " too. A separator has a time, or (from Thunderbird) next to
# nothing, and is followed by a header or, in a damaged message, by bytes that are not text.
# Only one that is exactly in form may be followed by a blank line.
_SEPARATOR = re.compile(
    rb"\nFrom (?:(?:[^\n]{0,300}?\d:\d\d[^\n]{0,40}"
    rb"|-? ?\r?|[^\s@]{1,200}@\S{1,200} *\r?|MAILER-DAEMON *\r?)\n"
    rb"(?=>?[A-Za-z][\w-]{0,70}:|>From |[^\n]{0,200}[\x00-\x08])"
    rb"|\S{1,300} +\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d \d{4}\r?\n(?=\r?\n))"
)
_LONGEST_SEPARATOR = 512
_BLOCK = 4 * limits.MB
_QUOTED_FROM = re.compile(rb"\n>(>*From )")
_EXPUNGED = re.compile(rb"\nX-Mozilla-Status: [0-9a-fA-F]{3}[89a-fA-F]")
_LABELS = re.compile(rb"\nX-Gmail-Labels:.*(?:\n[ \t].*)*")
_DIGEST_BYTES = 16

# Takes an offset and a length.
_ReadAt = Callable[[int, int], bytes]


def recognises(source: Source) -> bool:
    if not source.size:  # Thunderbird keeps an empty file for an empty folder.
        return source.extension in ("", "mbox")
    if not source.opening.startswith(b"From "):
        return False
    opening = b"\n" + source.opening.translate(_line_ends(source))
    return source.extension == "mbox" or _SEPARATOR.match(opening) is not None


def has_several(source: Source) -> bool:
    """Whether a second message starts within the first bytes."""
    return _SEPARATOR.search(source.head.translate(_line_ends(source))) is not None


def read(source: Source) -> Iterator[Member]:
    for piece in pieces(source, 0):
        yield message(source, piece)


def pieces(source: Source, start: int) -> Iterator[Piece]:
    """Messages that are the same but for their flags count once."""
    seen = set()
    with _reading(source) as read_at:
        for offset, end in _extents(read_at, start):
            # Of a message past the limit, only enough is read to name it.
            length = end - offset
            stored = read_at(offset, length if length <= limits.DOCUMENT_BYTES else _BLOCK)
            head, body = mime.split(_message(stored))
            digest = mime.digest(head, body)
            if (head.strip() or body.strip()) and digest not in seen and not _EXPUNGED.search(head):
                seen.add(digest)
                # With other labels it is the same message, but must be read again.
                labels = _LABELS.search(head)
                suffix = hashlib.sha256(labels[0]).digest()[:4] if labels else b""
                yield Piece(digest + suffix, offset, length)


def message(source: Source, piece: Piece) -> Member:
    def load() -> bytes:
        check_size(piece.length)
        with _reading(source) as read_at:
            raw = _message(read_at(piece.offset, piece.length))
        if mime.digest(*mime.split(raw)) != piece.key[:_DIGEST_BYTES]:
            raise Unreadable(CHANGED)
        return raw

    name = f"message-{piece.key[:10].hex()}"
    return Member(
        f"{name}.eml",
        load,
        part=name,
        is_spam_or_trash=is_spam_or_trash(os.path.basename(source.name)),
    )


def _line_ends(source: Source) -> bytes | None:
    """For `bytes.translate`: mail programs of the classic Mac OS ended lines with CR alone."""
    return None if b"\n" in source.head else bytes.maketrans(b"\r", b"\n")


@contextmanager
def _reading(source: Source) -> Iterator[_ReadAt]:
    def read_at(offset: int, length: int) -> bytes:
        file.seek(offset)
        return file.read(length).translate(table) if table else file.read(length)

    table = _line_ends(source)
    with source.open() as file:
        yield read_at


def _extents(read_at: _ReadAt, start: int) -> Iterator[tuple[int, int]]:
    """Where each message starts and ends."""
    position = start
    while True:
        block = read_at(position, _BLOCK + _LONGEST_SEPARATOR)
        for match in _SEPARATOR.finditer(block):
            if match.start() < _BLOCK:
                yield start, position + match.start() + 1
                start = position + match.start() + 1
        if len(block) <= _BLOCK:
            yield start, position + len(block)
            return
        position += _BLOCK


def _message(stored: bytes) -> bytes:
    """Without the "From " line before it, the blank line after it, and the quoting of "From "."""
    raw = stored.lstrip(b"\xef\xbb\xbf \t\r\n").partition(b"\n")[2]
    if raw.endswith((b"\n\n", b"\n\r\n")):
        raw = raw[:-1].removesuffix(b"\r")
    return _QUOTED_FROM.sub(rb"\n\1", raw) if b">From " in raw else raw


FORMAT = Format(Evidence.HEADERS, recognises, read, Mailbox(pieces, message))
