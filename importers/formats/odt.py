"""OpenDocument text, and the slides and sheets that are built the same way."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from docgrove.importers.document import Document
from docgrove.importers.markup import first_text, local_name, texts
from docgrove.importers.metadata import Metadata
from docgrove.importers.prose import prose
from docgrove.importers.source import PASSWORD, Evidence, Format, Source, Unreadable

if TYPE_CHECKING:
    from lxml.etree import _Element

_MANIFEST = "META-INF/manifest.xml"
_INSERTS = frozenset({"annotation", "frame", "h", "note", "p"})
_MARKS = {"line-break": "\n", "tab": "\t", "s": " "}
_UNSEEN = ("tracked-changes", "ruby-text", "page-number")


def recognises(source: Source) -> bool:
    return _MANIFEST in source.entries and not source.entries.isdisjoint(
        ("content.xml", "encrypted-package")
    )


def read(source: Source) -> Iterator[Document]:
    from docgrove.importers.packages import open_package

    with open_package(source) as package:
        if package.xml(_MANIFEST).find(".//{*}encryption-data") is not None:
            raise Unreadable(PASSWORD)
        content, meta = package.xml("content.xml"), package.xml("meta.xml")
        masters = package.xml("styles.xml").iter("{*}header", "{*}footer")
        margins = "".join(map(_text, masters))
    metadata = Metadata(
        first_text(meta, "title"),
        texts(meta, "initial-creator") or texts(meta, "creator"),
        first_text(meta, "creation-date", "date"),
    )
    kinds = {"odp": "presentation", "ods": "spreadsheet"}
    found = (
        name for name, kind in kinds.items() if content.find(f"{{*}}body/{{*}}{kind}") is not None
    )
    yield prose(next(found, "odt"), _text(content), metadata, margins=margins)


def _text(root: "_Element") -> str:
    from lxml import etree

    etree.strip_elements(root, *(f"{{*}}{name}" for name in _UNSEEN), with_tail=False)
    # A note or a text box is a paragraph inside a paragraph, and comes after its sentence.
    return "".join(f"{_words(paragraph)}\n" for paragraph in root.iter("{*}p", "{*}h"))


def _words(element: "_Element") -> str:
    chunks = [element.text or ""]
    for child in element:
        name = local_name(child)
        if name in _MARKS:
            chunks.append(_MARKS[name])
        elif name not in _INSERTS:
            chunks.append(_words(child))
        chunks.append(child.tail or "")
    return "".join(chunks)


FORMAT = Format(Evidence.SIGNATURE, recognises, read)
