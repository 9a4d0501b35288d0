"""The door to the readers: a path goes in, documents and skips come out."""

import contextlib
import importlib
import logging
import os
import pkgutil
import stat
import traceback
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, takewhile

from docgrove.importers import formats, limits, mail, secrets
from docgrove.importers.characters import one_line
from docgrove.importers.clutter import Rule, matches
from docgrove.importers.document import Document, Options, Piece, Skip
from docgrove.importers.normalising import (
    continued,
    dated,
    from_sender,
    indexable_length,
    normalise,
    with_mailbox_state,
)
from docgrove.importers.programs import present
from docgrove.importers.source import (
    DAMAGED,
    HEAD_BYTES,
    NO_TEXT,
    Evidence,
    Format,
    Member,
    Source,
    Unreadable,
    check_nesting,
)
from docgrove.importers.walk import access_reason

# Without O_NONBLOCK, opening a pipe waits for a writer.
_READ_ONLY = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
_EVERYTHING = Options(spam_and_trash=True, images=True)
_OUR_ERROR = "unsupported: Docgrove failed on it (see the log)"
# These meet bad input with every kind of exception, in words that help no user.
_PARSERS = frozenset(
    {"_lzma", "binascii", "bz2", "compressed_rtf", "gzip", "lxml", "lzma", "olefile", "PIL"}
    | {"pypdfium2", "struct", "tarfile", "zipfile", "zlib"}
)


def version() -> str:
    """Changes whenever a reader would give another result for the same file."""
    return "4"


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
        yield Skip(_reason(error, path))


def pieces(path: str, start: int = 0) -> Iterator[Piece] | None:
    """The messages of a mailbox from the offset `start`, or None for any other file.

    A file that cannot be opened counts as any other: `read` will say what is wrong with it.
    """
    try:
        source = _open(path, _EVERYTHING)
        mailbox = _format_of(source).mailbox
        return mailbox.pieces(source, start) if mailbox else None
    except Exception:
        return None


def original(path: str, part: str | None, piece: Piece | None = None) -> tuple[str, bytes]:
    """A file name for a document, and its bytes. Raises OSError or LookupError if it is gone."""
    for _, name, data in originals(path, {part: piece}):
        return name, data
    raise LookupError(f"{path} no longer holds {part}")


def originals(
    path: str, parts: Mapping[str | None, Piece | None]
) -> Iterator[tuple[str | None, str, bytes]]:
    """Each of those parts that is still there, with a name and its bytes, in one pass."""
    left = {part for part in parts if part is not None}
    holders = {part[:at] for part in left for at, sign in enumerate(part) if sign == "/"}

    def find(
        members: Iterable[Member], within: str | None
    ) -> Iterator[tuple[str | None, str, bytes]]:
        for part, member in _named(members, within):
            with contextlib.suppress(Exception):  # One damaged member hides no other.
                if part in left or part in holders:
                    inner = Source(member.name, member.load(), _EVERYTHING)
                    if part in left:
                        yield part, *_as_saved(inner)
                        left.remove(part)
                    if part in holders:
                        yield from find(_members(inner), part)
            if not left:
                return

    try:
        source = _open(path, _EVERYTHING)
        if None in parts:
            yield None, *_as_saved(source)
        for piece in dict.fromkeys(filter(None, parts.values())):
            with contextlib.suppress(Exception):  # The mailbox may have been compacted since.
                yield from find([_message(source, piece)], None)
        if left:
            yield from find(_members(source), None)
    except OSError:
        raise
    except Exception as error:
        raise LookupError(f"{path} cannot be taken apart") from error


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


def _format_of(source: Source) -> Format:
    # Plain text comes last, and takes whatever is left.
    return next(candidate for candidate in known_formats() if candidate.recognises(source))


@cache
def known_formats() -> list[Format]:
    modules = (
        importlib.import_module(module.name)
        for package in (mail, formats)
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    )
    found = (one for module in modules for one in vars(module).values() if isinstance(one, Format))
    return sorted(found, key=lambda candidate: candidate.evidence)


def _read(source: Source, part: str | None, depth: int, room: _Room) -> Iterator[Document | Skip]:
    format_ = _format_of(source)
    is_taken_in = (part or "") in source.options.taken_in
    if not is_taken_in and _is_secret(source, format_):
        raise Unreadable(Rule.SECRET)
    items = format_.read(source)
    first = next(items, None)
    if first is None:
        raise Unreadable(Rule.EMPTY)
    members = (item for item in items if isinstance(item, Member))
    if isinstance(first, Member):
        yield from _read_members(chain([first], members), source, part, depth, room)
    else:
        if not (is_taken_in or first.mail) and secrets.is_secret(source.name, first.text):
            raise Unreadable(Rule.SECRET)
        attachments: list[Document | Skip] = []
        for name, member in _named(members, part):
            for result in _read_member(member, source, name, depth, room):
                if member.is_inline and isinstance(result, Document):
                    first = continued(first, result)
                    attachments += result.attachments
                else:
                    attachments.append(result)
        key = secrets.pasted_key_in(part)
        if any(secrets.private_keys(first.text)) and not (
            is_taken_in or key in source.options.taken_in
        ):
            text, abstract = map(secrets.without_private_keys, (first.text, first.abstract))
            first = replace(first, text=text, abstract=abstract)
            attachments.append(Skip(Rule.SECRET, key))
        if (end := indexable_length(first.text)) < len(first.text):
            asides = tuple((start, min(stop, end)) for start, stop in first.asides if start < end)
            first = replace(first, text=first.text[:end], asides=asides)
            cut = f"over the limit on words: only its first {end:,} characters were read"
            attachments.append(Skip(cut, part))
        if first.mail:
            attachments = [from_sender(one, first.authors) for one in attachments]
        document = normalise(first, source, part, tuple(attachments))
        if document.heading or document.text.strip() or document.mail:
            yield document
        else:
            yield from attachments or [Skip(NO_TEXT, part)]


def _is_secret(source: Source, format_: Format) -> bool:
    """By its bytes, for what its text would not show: binary keys, and the names in markup."""
    if format_.evidence < Evidence.MARKUP:
        return False
    is_markup = source.opening.startswith(b"<") and source.extension not in ("htm", "html")
    return secrets.is_key_store(source.head) or (
        is_markup and secrets.is_secret(source.name, source.head.decode("utf-8-sig", "replace"))
    )


def _read_members(
    members: Iterable[Member], parent: Source, within: str | None, depth: int, room: _Room
) -> Iterator[Document | Skip]:
    listed = set()
    for part, member in _named(members, within):
        if not member.left_out or _is_taken_in(part, parent.options):
            yield from _read_member(member, parent, part, depth, room)
        elif member.left_out not in listed:
            listed.add(member.left_out)
            rule, name = member.left_out
            yield Skip(rule, one_line(f"{within}/{name}" if within else name))


def _read_member(
    member: Member, parent: Source, part: str, depth: int, room: _Room
) -> Iterator[Document | Skip]:
    check_nesting(depth, limits.NESTING)
    options = parent.options
    try:
        if _is_taken_in(part, options):
            options = replace(options, spam_and_trash=True, images=True)
        elif member.is_spam_or_trash and not options.spam_and_trash:
            raise Unreadable(Rule.SPAM_OR_TRASH)
        elif not (member.part or member.is_inline) and _matches(part, parent):
            raise Unreadable(Rule.PATTERN)
        source = Source(member.name, member.load(), options)
        room.left -= source.size
        if room.left >= 0:
            for result in _read(source, part, depth + 1, room):
                if member.date and isinstance(result, Document) and not result.date:
                    result = dated(result, member.date())
                yield with_mailbox_state(result, member)
    except Exception as error:
        if room.left >= 0:
            yield Skip(_reason(error, part), part)
    if room.left < 0:
        raise Unreadable("over the limit on how much one file may unpack to")


def _is_taken_in(part: str, options: Options) -> bool:
    return any(f"{part}/".startswith(f"{taken}/") for taken in options.taken_in)


def _matches(part: str, parent: Source) -> bool:
    """A pattern may begin with the archive's name, unless that was taken in despite the pattern."""
    patterns = parent.options.leave_out
    return matches(part if matches(parent.name, patterns) else f"{parent.name}/{part}", patterns)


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
    mailbox = _format_of(source).mailbox
    if mailbox is None:
        raise Unreadable("damaged: no longer a mailbox")
    return mailbox.message(source, piece)


def _members(source: Source) -> Iterator[Member]:
    return (item for item in _format_of(source).read(source) if isinstance(item, Member))


def _as_saved(source: Source) -> tuple[str, bytes]:
    name = os.path.basename(source.name)
    if as_rfc822 := _format_of(source).as_rfc822:
        return f"{os.path.splitext(name)[0]}.eml", as_rfc822(source)
    return name, source.data()


def _reason(error: Exception, name: str) -> str:
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, MemoryError | RecursionError):
        return "over the limit of what memory can hold"
    if isinstance(error, OSError) and error.errno:
        return access_reason(error)
    frames = [
        frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)
    ]
    # lxml calls back into our code, so only the frames below our last one count.
    origins = [
        type(error).__module__,
        *takewhile(lambda one: not one.startswith("docgrove."), frames[::-1]),
    ]
    if isinstance(error, OSError) or _PARSERS.intersection(
        one.partition(".")[0] for one in origins
    ):
        return DAMAGED
    logging.getLogger(__name__).error("Could not read %s", name, exc_info=error)
    return _OUR_ERROR
