"""The door to the readers: a path goes in, documents and skips come out."""

import contextlib
import os
import stat
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from docgrove.importers import limits
from docgrove.importers.characters import one_line
from docgrove.importers.document import Document, Options, Piece, Skip
from docgrove.importers.finishing import finished
from docgrove.importers.programs import present
from docgrove.importers.registry import format_of
from docgrove.importers.source import DAMAGED, HEAD_BYTES, Member, Source, Unreadable, check_nesting
from docgrove.importers.walk import access_reason

# Without O_NONBLOCK, opening a pipe waits for a writer.
_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
_EVERYTHING = Options(spam_and_trash=True, images=True)


def version() -> str:
    """Changes whenever a reader would give another result for the same file."""
    return "1"


def programs() -> frozenset[str]:
    """The outside programs and extras that are installed. A new one may cure a skip."""
    return present()


def read(path: str, options: Options, piece: Piece | None = None) -> Iterator[Document | Skip]:
    """Read a file, or one piece of a mailbox. Bad input gives a skip, never an exception."""
    try:
        source = _open(path, options)
        room = _Room(limits.unpacked_bytes(source.size))
        if piece is None:
            yield from _read(source, None, 0, room)
        else:
            yield from _read_members([_message(source, piece)], source, None, 0, room)
    except Exception as error:
        yield Skip(_reason(error))


def pieces(path: str, start: int = 0) -> Iterator[Piece] | None:
    """The messages of a mailbox from the offset `start`, or None for any other file.

    A file that cannot be opened counts as any other: `read` will say what is wrong with it.
    """
    try:
        source = _open(path, _EVERYTHING)
        mailbox = format_of(source).mailbox
        return mailbox.pieces(source, start) if mailbox else None
    except Exception:
        return None


def original(path: str, part: str | None, piece: Piece | None = None) -> tuple[str, bytes]:
    """A file name for a document, and its bytes. Raises OSError or LookupError if it is gone."""
    try:
        source = _open(path, _EVERYTHING)
        if part is None:
            return _as_saved(source)
        found = None
        if piece:
            with contextlib.suppress(Exception):  # The mailbox may have been compacted since.
                found = _find([_message(source, piece)], source, None, part)
        found = found or _find(_members(source), source, None, part)
    except OSError:
        raise
    except Exception as error:
        raise LookupError(f"{path}: {_reason(error)}") from error
    if found is None:
        raise LookupError(f"{path} no longer holds {part}")
    return _as_saved(found)


@dataclass(slots=True)
class _Room:
    """How many more bytes one file may unpack to."""

    left: int


def _open(path: str, options: Options) -> Source:
    descriptor = os.open(path, _READ_ONLY)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("unsupported: not an ordinary file")
        head = os.read(descriptor, min(status.st_size, HEAD_BYTES))
    finally:
        os.close(descriptor)
    return Source(path.rpartition(os.sep)[2], head, options, path, status.st_size)


def _read(source: Source, part: str | None, depth: int, room: _Room) -> Iterator[Document | Skip]:
    items = format_of(source).read(source)
    first = next(items, None)
    members = (item for item in items if isinstance(item, Member))
    if isinstance(first, Member):
        yield from _read_members(chain([first], members), source, part, depth, room)
    elif first is not None:
        document = finished(first, source, part)
        attached = list(members)
        if attached:
            attachments = tuple(_read_members(attached, source, part, depth, room))
            document = replace(document, attachments=attachments)
        yield document


def _read_members(
    members: Iterable[Member], parent: Source, within: str | None, depth: int, room: _Room
) -> Iterator[Document | Skip]:
    check_nesting(depth, limits.NESTING)
    for part, member in _named(members, within):
        if member.is_spam_or_trash and not parent.options.spam_and_trash:
            continue
        try:
            source = Source(member.name, member.load(), parent.options)
            room.left -= source.size
            if room.left >= 0:
                for result in _read(source, part, depth + 1, room):
                    yield _labelled(result, member.labels)
        except Exception as error:
            if room.left >= 0:
                yield Skip(_reason(error), part)
        if room.left < 0:
            raise Unreadable("over the limit on how much one file may unpack to")


def _labelled(result: Document | Skip, labels: tuple[str, ...]) -> Document | Skip:
    if labels and isinstance(result, Document) and result.mail:
        return replace(result, mail=replace(result.mail, labels=labels))
    return result


def _named(members: Iterable[Member], within: str | None) -> Iterator[tuple[str, Member]]:
    """Give each member its full name, numbering those whose name is taken."""
    uses = Counter[str]()
    for member in members:
        name = wanted = one_line(member.part or member.name) or "unnamed"
        while name in uses:
            uses[wanted] += 1
            name = f"{wanted} ({uses[wanted]})"
        uses[name] = 1
        yield (f"{within}/{name}" if within else name), member


def _message(source: Source, piece: Piece) -> Member:
    mailbox = format_of(source).mailbox
    if mailbox is None:
        raise Unreadable("damaged: no longer a mailbox")
    return mailbox.message(source, piece)


def _members(source: Source) -> Iterator[Member]:
    return (item for item in format_of(source).read(source) if isinstance(item, Member))


def _find(
    members: Iterable[Member], parent: Source, within: str | None, wanted: str
) -> Source | None:
    for part, member in _named(members, within):
        if f"{wanted}/".startswith(f"{part}/"):
            source = Source(member.name, member.load(), parent.options)
            if found := source if part == wanted else _find(_members(source), source, part, wanted):
                return found
    return None


def _as_saved(source: Source) -> tuple[str, bytes]:
    name = os.path.basename(source.name)
    if as_rfc822 := format_of(source).as_rfc822:
        return f"{os.path.splitext(name)[0]}.eml", as_rfc822(source)
    return name, source.data()


def _reason(error: Exception) -> str:
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, MemoryError | RecursionError):
        return "over the limit of what memory can hold"
    if isinstance(error, OSError) and error.errno:
        return access_reason(error)
    # Parsers meet bad input with every kind of exception, in words that help no user.
    return DAMAGED
