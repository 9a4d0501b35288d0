"""PDF."""

from collections.abc import Iterator

from docgrove.importers.document import Document
from docgrove.importers.source import Evidence, Format, Source


def recognises(source: Source) -> bool:
    # A text may mention the signature, so junk before it is allowed only under the right name.
    return source.opening.startswith(b"%PDF-") or (
        source.extension == "pdf" and b"%PDF-" in source.opening
    )


def read(source: Source) -> Iterator[Document]:
    from docgrove.importers.pdf.whole import read_pdf

    with source.open() as file:
        yield read_pdf(file, source.options)


FORMAT = Format(Evidence.SIGNATURE, recognises, read)
