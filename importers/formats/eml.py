"""A message in a file of its own: .eml, Maildir and Usenet."""

import re
from collections.abc import Iterator

from importers.document import Document
from importers.mail.message import read_message
from importers.mail.mime import parse
from importers.source import Evidence, Format, Member, Source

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
    if source.opening.startswith(b"From ") and source.folder not in ("cur", "new"):
        return False
    fields = parse(source.head).fields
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
    return read_message(_LEADING.sub(b"", source.data(), 1), source.options)


FORMAT = Format(Evidence.HEADERS, recognises, read)
