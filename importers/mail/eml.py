"""A message in a file of its own: .eml, Maildir and Usenet."""

import codecs
import re
from collections.abc import Iterator

from docgrove.importers.document import Document
from docgrove.importers.mail import mbox
from docgrove.importers.mail.message import read_message
from docgrove.importers.mail.mime import parse
from docgrove.importers.source import HEAD_BYTES, Evidence, Format, Member, Source

_STARTS_WITH_FIELD = re.compile(rb"From |[A-Za-z][\w-]*:")
_TRANSPORT = frozenset({"message-id", "received", "return-path", "newsgroups", "delivered-to"})
_LEADING = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:>?From (?!:).*\n)?")
# A Maildir name ends in its flags, of which T means deleted.
_TRASHED = re.compile(r"[:;!]2,[A-S]*T[U-Za-z]*$")


def recognises(source: Source) -> bool:
    if source.extension == "eml":
        return True
    if not _STARTS_WITH_FIELD.match(source.opening):
        return False
    if source.opening.startswith(b"From ") and not _is_one_message(source):
        return False
    fields = parse(_as_sent(source.head)).fields
    if fields.get("content-type", "").lower().startswith(("multipart/", "message/")):
        return True
    if "from" not in fields:
        return len(_TRANSPORT.intersection(fields)) > 1
    # A memo also starts with "From:" and "Subject:", but has no address.
    is_addressed = "@" in fields["from"] or source.extension not in ("txt", "md", "markdown")
    return not _TRANSPORT.isdisjoint(fields) or (
        is_addressed and not fields.keys().isdisjoint(("subject", "date", "to"))
    )


def read(source: Source) -> Iterator[Document | Member]:
    if _TRASHED.search(source.name) and not source.options.spam_and_trash:
        return iter(())
    return read_message(_as_sent(source.data()), source.options)


def _is_one_message(source: Source) -> bool:
    """Whether a file that starts as a mailbox does is a message that kept its "From " line."""
    if source.folder in ("cur", "new"):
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


FORMAT = Format(Evidence.HEADERS, recognises, read)
