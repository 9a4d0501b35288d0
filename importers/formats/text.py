"""Plain text, which is whatever no other format claims and is not binary."""

from collections.abc import Iterator

from importers import limits
from importers.characters import decode
from importers.document import Document
from importers.source import Evidence, Format, Source
from importers.titles import first_line_title


def read(source: Source) -> Iterator[Document]:
    text = decode(source.data(limits.TEXT_BYTES))
    yield Document(first_line_title(text), text, "txt")


FORMAT = Format(Evidence.NONE, lambda source: True, read)
