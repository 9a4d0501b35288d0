"""Mailboxes in one file, streamed: Thunderbird's, Google Takeout's, Apple Mail's exports."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from docgrove.importers import limits
from docgrove.importers.clutter import is_spam_or_trash
from docgrove.importers.document import Dated, DateSource, Piece
from docgrove.importers.mail import flags, headers, mime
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

# People start lines with "From " too. A separator with a whole date is followed by any field or, in
# a damaged message, by bytes that are not text. One with less must be followed by a field of mail's
# own. Only one that is exactly in form may be followed by a blank line.
_DATE = r"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:\w{3} +\d\d?|\d\d? \w{3} \d{2,4}) +\d?\d:\d\d"
_SENDER = r"(?:-|[^\s@]{1,200}@\S{1,200}|MAILER-DAEMON)"
_NOT_TEXT = r".{0,200}[\x00-\x08]"
_SEPARATOR = re.compile(
    (
        rf"\nFrom (?:(?:.{{0,300}} )?{_DATE}(?::\d\d|.{{0,12}}\d{{4}}).{{0,40}}\n"
        rf"(?=>?[A-Za-z][\w-]{{0,70}}:|>From |{_NOT_TEXT})"
        rf"|(?:{_SENDER}(?: .{{0,60}}\d:\d\d.{{0,40}})?|\S* .{{0,40}}\d:\d\d:\d\d.{{0,40}})? *\r?\n"
        rf"(?=>?(?i:{mime.PROGRAM_FIELD}|{mime.TYPED_FIELD}|status):|>From |{_NOT_TEXT})"
        r"|\S{1,300} +\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d \d{4}\r?\n(?=\r?\n))"
    ).encode()
)
_LONGEST_SEPARATOR = 1024
_BLOCK = 4 * limits.MB
_QUOTED_FROM = re.compile(rb"\n>(>*From )")
# Mail programs mark a deleted message, and take it out only when they compact the mailbox.
_DELETED = re.compile(
    rb"(?im)\nX-(?:Mozilla-Status: *\w{3}[89a-f]"  # Thunderbird's "expunged" bit,
    rb"|Mozilla-Status2: *\w\w[2367abef]"  # and the one for "deleted on the server".
    rb"|Status: *[AFT]*D[AFT]* *$"  # Mutt, Pine and Dovecot.
    rb"|Evolution: *\w{8}-\w{3}[2367abef]"
    rb"|IMAP: *\d)"  # Not a message, but the folder's own data.
)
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
            if (head.strip() or body.strip()) and digest not in seen and not _DELETED.search(head):
                seen.add(digest)
                # With other flags or labels it is the same message, but must be read again.
                state = b"".join(flags.FIELDS.findall(head))
                suffix = hashlib.sha256(state).digest()[:4] if state else b""
                yield Piece(digest + suffix, offset, length)


def message(source: Source, piece: Piece) -> Member:
    def load() -> bytes:
        check_size(piece.length)
        with _reading(source) as read_at:
            raw = _message(read_at(piece.offset, piece.length))
        if mime.digest(*mime.split(raw)) != piece.key[:_DIGEST_BYTES]:
            raise Unreadable(CHANGED)
        return raw

    def date() -> Dated | None:
        with _reading(source) as read_at:
            separator = read_at(piece.offset, _LONGEST_SEPARATOR).lstrip().partition(b"\n")[0]
        written = re.search(f"{_DATE}.*", separator.decode("latin-1"))
        moment = written and headers.moment(written[0])
        return Dated(moment, DateSource.METADATA) if moment else None

    name = f"message-{piece.key[:10].hex()}"
    return Member(
        f"{name}.eml",
        load,
        part=name,
        flags="",  # Mail programs take one with no status for new mail.
        is_spam_or_trash=is_spam_or_trash(os.path.basename(source.name)),
        date=date,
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
