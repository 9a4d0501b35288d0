"""A message in a file of its own: .eml, Maildir, Usenet, and Apple Mail's .emlx."""

import base64
import codecs
import quopri
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from docgrove.importers.clutter import Rule
from docgrove.importers.document import Document
from docgrove.importers.mail import flags, headers, mbox
from docgrove.importers.mail.maildir import MESSAGE_FOLDERS
from docgrove.importers.mail.message import is_stub, read_message
from docgrove.importers.mail.mime import PROGRAM_FIELD, TYPED_FIELD, Entity, parse
from docgrove.importers.source import (
    DAMAGED,
    HEAD_BYTES,
    Evidence,
    Format,
    Member,
    Source,
    Unreadable,
    check_size,
)

_STARTS_WITH_FIELD = re.compile(rb"From |[A-Za-z][\w-]*:")
_TRANSPORT = frozenset({"message-id", "received", "return-path", "newsgroups", "delivered-to"})
_LEADING = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:>?From (?!:).*\n)?")
# A Maildir name ends in its flags, of which T means deleted.
_TRASHED = re.compile(r"[:;!]2,[A-S]*T[U-Za-z]*$")
_PROGRAM_FIELD, _TYPED_FIELD = re.compile(PROGRAM_FIELD), re.compile(TYPED_FIELD)
_LENGTH = re.compile(rb"\s*(\d{1,12})[ \t]*\r?\n")
_STUB_HEAD = re.compile(
    rb"\nX-Apple-Content-Length:.*\n((?:[^\r\n].*\n){0,40}\r?\n)(?=\s*(?:--|\Z))"
)
_ENCODERS: dict[str, Callable[[bytes], bytes]] = {
    "base64": base64.encodebytes,
    "quoted-printable": quopri.encodestring,
}


def recognises(source: Source) -> bool:
    if source.extension == "eml":
        return True
    if not _STARTS_WITH_FIELD.match(source.opening):
        return False
    if source.opening.startswith(b"From ") and not _is_one_message(source):
        return False
    message = parse(_as_sent(source.head))
    fields = message.fields
    if fields.get("content-type", "").lower().startswith(("multipart/", "message/")):
        return True
    if "from" not in fields:
        return len(_TRANSPORT.intersection(fields)) > 1
    if not _TRANSPORT.isdisjoint(fields):
        return True
    # A memo also starts with "From:" and "Subject:". It has no address, or it has what would be
    # lost if it were read as mail: a line such as "Room:", or a date in the writer's own style.
    is_addressed = "@" in fields["from"] or source.extension not in ("txt", "md", "markdown")
    if not is_addressed or fields.keys().isdisjoint(("subject", "date", "to")):
        return False
    if any(map(_PROGRAM_FIELD.fullmatch, fields)):
        return True
    is_dated_as_mail = "date" not in fields or headers.moment(fields["date"]) is not None
    return is_dated_as_mail and all(map(_TYPED_FIELD.fullmatch, fields))


def read(source: Source) -> Iterator[Document | Member]:
    if _TRASHED.search(source.name) and not source.options.spam_and_trash:
        raise Unreadable(Rule.SPAM_OR_TRASH)
    kept = flags.of_maildir(source.folder, source.name)
    return read_message(_as_sent(source.data()), source.options, kept)


def read_emlx(source: Source) -> Iterator[Document | Member]:
    return read_message(_from_emlx(source), source.options, flags.of_emlx(source.data()))


def _is_one_message(source: Source) -> bool:
    """Whether a file that starts as a mailbox does is a message that kept its "From " line."""
    if source.folder in MESSAGE_FOLDERS:
        return True
    is_named_as_mailbox = source.extension in ("", "mbox", "mbx")
    return not is_named_as_mailbox and source.size <= HEAD_BYTES and not mbox.has_several(source)


def _as_sent(saved: bytes) -> bytes:
    """Without what an editor or a mailbox has done to it."""
    if saved.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        saved = saved.decode("utf-16", "replace").encode()
    if b"\n" not in saved:
        saved = saved.replace(b"\r", b"\n")
    return _LEADING.sub(b"", saved, 1)


def _from_emlx(source: Source) -> bytes:
    """The file holds a length, the message, and a property list."""
    data = source.data()
    length = _LENGTH.match(data)
    if length is None:
        raise Unreadable(DAMAGED)
    end = length.end() + int(length[1])
    # The length is wrong once anything has changed the line ends.
    properties = data.rfind(b"<?xml")
    if properties > 0 and b"<plist" in data[properties : properties + 300]:
        end = properties
    raw = data[length.end() : end]
    if source.path and source.name.lower().endswith(".partial.emlx"):
        data_folder = Path(source.path).resolve().parent.parent
        return _completed(raw, data_folder / "Attachments" / source.name.partition(".")[0])
    return raw


def _completed(raw: bytes, folder: Path) -> bytes:
    """With the parts that Apple Mail keeps apart, each in a folder that has the part's number."""
    stubs = _stubs(parse(raw), ())

    def filled(head: re.Match[bytes]) -> bytes:
        number, part = next(stubs, ("", None))
        # Through a link, a file from outside the source would be read.
        files = [one for one in (folder / number).glob("[!.]*") if one.resolve() == one]
        if part is None or len(files) != 1 or not files[0].is_file():
            return head[0]
        check_size(files[0].stat().st_size)
        encoding = part.fields.get("content-transfer-encoding", "").lower()
        return (
            b"\n" + head[1] + _ENCODERS.get(encoding.strip(), bytes)(files[0].read_bytes()) + b"\n"
        )

    return _STUB_HEAD.sub(filled, raw)


def _stubs(part: Entity, place: tuple[int, ...]) -> Iterator[tuple[str, Entity]]:
    """Numbered as IMAP numbers parts."""
    if is_stub(part):
        yield ".".join(map(str, place)) or "1", part
        return
    if part.kind == "message/rfc822":
        part = parse(part.body)
    if part.kind.startswith("multipart/"):
        for number, inner in enumerate(part.parts(len(place)), 1):
            yield from _stubs(inner, (*place, number))


EML = Format(Evidence.HEADERS, recognises, read)
EMLX = Format(
    Evidence.SIGNATURE, lambda source: source.extension == "emlx", read_emlx, as_rfc822=_from_emlx
)
