"""PowerPoint 2007 and later: the slides in the order they are shown, each with its notes."""

from collections.abc import Iterator

from docgrove.importers.document import Document
from docgrove.importers.prose import prose
from docgrove.importers.source import Evidence, Format, Source

_MAIN = "ppt/presentation.xml"


def read(source: Source) -> Iterator[Document]:
    from docgrove.importers import ooxml
    from docgrove.importers.packages import open_package

    with open_package(source) as package:
        parts = ooxml.related(package, _MAIN, "slide")
        order = package.xml(_MAIN).xpath("//*[local-name()='sldId']/@*[namespace-uri()]")
        names = [parts[link] for link in order if link in parts]
        slides = [
            ooxml.text(package.xml(name))
            + ooxml.related_text(package, name, "diagramData", "notesSlide")
            for name in names
        ]
        metadata = ooxml.properties(package, package.xml(names[0] if names else _MAIN))
        yield prose("pptx", "\n".join(slides), metadata)


FORMAT = Format(Evidence.SIGNATURE, lambda source: _MAIN in source.entries, read)
