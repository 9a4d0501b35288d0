"""A winmail.dat that was saved apart from its message."""

from collections.abc import Iterator

from docgrove.importers.document import Document
from docgrove.importers.mail.message import from_tnef, read_message
from docgrove.importers.source import TNEF, Evidence, Format, Member, Source


def as_rfc822(source: Source) -> bytes:
    return from_tnef(source.data())


def read(source: Source) -> Iterator[Document | Member]:
    return read_message(as_rfc822(source), source.options)


FORMAT = Format(
    Evidence.SIGNATURE, lambda source: source.head.startswith(TNEF), read, as_rfc822=as_rfc822
)
