"""Apple Mail's messages: a length, an RFC 822 message, and a property list."""

import re
from collections.abc import Iterator

from docgrove.importers.document import Document
from docgrove.importers.mail.message import read_message
from docgrove.importers.source import DAMAGED, Evidence, Format, Member, Source, Unreadable

_LENGTH = re.compile(rb"\s*(\d{1,12})[ \t]*\r?\n")


def as_rfc822(source: Source) -> bytes:
    data = source.data()
    length = _LENGTH.match(data)
    if length is None:
        raise Unreadable(DAMAGED)
    end = length.end() + int(length[1])
    # The length is wrong once anything has changed the line ends.
    properties = data.rfind(b"<?xml")
    if properties > 0 and b"<plist" in data[properties : properties + 300]:
        end = properties
    return data[length.end() : end]


def read(source: Source) -> Iterator[Document | Member]:
    return read_message(as_rfc822(source), source.options)


FORMAT = Format(
    Evidence.HEADERS, lambda source: source.extension == "emlx", read, as_rfc822=as_rfc822
)
