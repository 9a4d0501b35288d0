"""Word 2007 and later."""

from collections.abc import Iterator

from docgrove.importers.document import Document
from docgrove.importers.prose import prose
from docgrove.importers.source import DAMAGED, Evidence, Format, Source, Unreadable


def recognises(source: Source) -> bool:
    return any(name.startswith("word/document") for name in source.entries)


def read(source: Source) -> Iterator[Document]:
    from docgrove.importers import ooxml
    from docgrove.importers.packages import open_package

    with open_package(source) as package:
        main = next(
            iter(ooxml.related(package, "", "officeDocument").values()), "word/document.xml"
        )
        if main not in package.names:
            raise Unreadable(DAMAGED)
        notes = ooxml.related_text(
            package, main, "footnotes", "endnotes", "comments", "diagramData"
        )
        body = package.xml(main)
        metadata = ooxml.properties(package, body)
        yield prose(
            "docx",
            ooxml.text(body) + notes,
            metadata,
            margins=ooxml.related_text(package, main, "header", "footer"),
        )


FORMAT = Format(Evidence.SIGNATURE, recognises, read)
