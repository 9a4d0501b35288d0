"""The records that readers hand over."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

Span = tuple[int, int]


class DateSource(StrEnum):
    """Where a document's date comes from."""

    USER = "user"
    TEXT = "text"
    NAME = "name"
    METADATA = "metadata"
    # When the file was last changed, which says little about the document.
    FILE = "file"


class Dated(NamedTuple):
    date: str
    source: DateSource


@dataclass(frozen=True, slots=True)
class Mail:
    """What a message has that other documents lack."""

    message_id: str | None = None
    # Ids of earlier messages in the conversation, from References and In-Reply-To.
    references: tuple[str, ...] = ()
    recipients: tuple[str, ...] = ()
    is_reply: bool = False
    mailing_list: str | None = None
    # Sent by a machine to many: a newsletter, a receipt, a notification. Not a discussion list.
    bulk: bool = False
    # Gmail's labels, or the folder inside an Outlook data file.
    labels: tuple[str, ...] = ()
    # Read, flagged and so on: see `mail.flags`.
    flags: str | None = None
    # The same for every copy of this message, whatever mail programs have added to its headers.
    # None if it has neither id nor date, since two with the same words may then be different.
    key: bytes | None = None


@dataclass(frozen=True, slots=True)
class Skip:
    """Something that was not read, and why: in plain words, or the `Rule` that leaves it out."""

    reason: str
    part: str | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """One readable thing: a file, a message, an attachment or a member of an archive.

    Every string is NFC with "\\n" line ends, and holds no NUL, soft hyphen or lone surrogate.
    """

    title: str
    text: str
    format: str
    # The writer's own words for the subject: the title without "Re:" and list tags. Empty when
    # the title had to be made up, so that a file's name never decides a group.
    heading: str = ""
    abstract: str = ""
    # "Name <address>" for mail, with either half left out when it is unknown.
    authors: tuple[str, ...] = ()
    # ISO 8601: a day, or a moment with its offset when that is known.
    date: str | None = None
    date_from: DateSource = DateSource.METADATA
    # The host that a web page was saved from, without "www.".
    site: str = ""
    # Ordered, disjoint stretches of `text` that are searchable but decide no group: quotes,
    # signatures, running heads, reference lists.
    asides: tuple[Span, ...] = ()
    mail: Mail | None = None
    # Names it inside its file: unique there, and the same after the mailbox is compacted.
    # None for a whole file.
    part: str | None = None
    # Of the bytes that it was read from, less the headers that mail programs rewrite.
    digest: bytes = b""
    # Of those bytes.
    size: int = 0
    attachments: tuple["Document | Skip", ...] = ()


@dataclass(frozen=True, slots=True)
class Piece:
    """One message of a large mailbox, which can be read apart from the others."""

    # Unique in its file, and unchanged for as long as the message is.
    key: bytes
    # Where the reader finds it today.
    offset: int
    length: int


@dataclass(frozen=True, slots=True)
class Options:
    """What the user asked for beyond the usual."""

    spam_and_trash: bool = False
    images: bool = False
    # False puts scans off, with the reason `AWAITS_OCR`, so that they hold up no other file.
    ocr: bool = False
    # Glob patterns of files and folders not to read.
    leave_out: tuple[str, ...] = ()
    # The parts to read although a rule leaves them out. An empty one is the whole file.
    taken_in: tuple[str, ...] = ()


AWAITS_OCR = "no text yet: this scan is waiting to be read by OCR"


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The same stretches, in order and without overlaps."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        elif start < end:
            result.append((start, end))
    return tuple(result)


def outside(text: str, spans: Iterable[Span]) -> str:
    """What is left of `text` without `spans`, which are ordered and disjoint."""
    kept, position = [], 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return "".join(kept) + text[position:]
