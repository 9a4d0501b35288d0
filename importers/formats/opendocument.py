"""OpenDocument text, and the slides and sheets that are built the same way."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from docgrove.importers.document import Document
from docgrove.importers.markup import (
    attribute,
    first_text,
    local_name,
    open_package,
    row_line,
    sheet_text,
    texts,
)
from docgrove.importers.metadata import Metadata, real_title
from docgrove.importers.prose import link_targets, prose
from docgrove.importers.source import PASSWORD, Evidence, Format, Member, Source, Unreadable

if TYPE_CHECKING:
    from lxml.etree import _Element

_MANIFEST = "META-INF/manifest.xml"
_INSERTS = frozenset({"annotation", "frame", "h", "note", "p"})
_MARKS = {"line-break": "\n", "tab": "\t", "s": " "}
_UNSEEN = ("tracked-changes", "ruby-text", "page-number")
_KINDS = {"presentation": "odp", "spreadsheet": "ods"}
_OFF_THE_PAGE = ("{*}desc", "{*}footer-decl", "{*}header-decl")
# An empty cell is repeated to the edge of the sheet.
_MOST_REPEATS = 50
_FILLED_IN = (
    ".//*[local-name()!='password']/@*[local-name()='current-value']"
    " | .//*[@*[local-name()='current-selected']='true']/@*[local-name()='label']"
)


def recognises(source: Source) -> bool:
    return _MANIFEST in source.entries and not source.entries.isdisjoint(
        ("content.xml", "encrypted-package")
    )


def read(source: Source) -> Iterator[Document | Member]:
    with open_package(source) as package:
        if package.xml(_MANIFEST).find(".//{*}encryption-data") is not None:
            raise Unreadable(PASSWORD)
        content, meta = package.xml("content.xml"), package.xml("meta.xml")
        masters = package.xml("styles.xml").iter("{*}master-page")
        margins = [
            _text(one)
            for page in masters
            for one in page
            if local_name(one).startswith(("header", "footer"))
        ]
        margins += [f"{one.text}\n" for one in content.iter(*_OFF_THE_PAGE) if one.text]
        margins += [link_targets(" ".join(link.values())) for link in content.iter("{*}a")]
        # A chart or another OpenDocument file is a folder; any other embedded file is whole.
        inner = sorted(name for name in package.names if name.endswith("/content.xml"))
        kinds = (_KINDS.get(local_name(one), "odt") for one in content.iterfind("{*}body/*"))
        kind = next(kinds, "odt")
        text = _take_grids(content) if kind == "ods" else ""
        text += "".join(map(_text, [content, *map(package.xml, inner)]))
        metadata = Metadata(
            first_text(meta, "title"),
            texts(meta, "initial-creator") or texts(meta, "creator"),
            first_text(meta, "creation-date", "date"),
        )
        document = prose(kind, text, metadata, margins="".join(margins))
        yield replace(document, title=real_title(metadata.title)) if kind == "ods" else document
        linked = (value for one in content.iter("{*}object-ole") for value in one.values())
        for name in sorted(package.names.intersection(one.removeprefix("./") for one in linked)):
            yield package.member(name)
        yield from package.pasted_scans(text)


def _text(root: "_Element") -> str:
    from lxml import etree

    etree.strip_elements(root, *(f"{{*}}{name}" for name in _UNSEEN), with_tail=False)
    # A note or a text box is a paragraph inside a paragraph, and comes after its sentence.
    lines = [_words(paragraph) for paragraph in root.iter("{*}p", "{*}h")]
    lines += [value for form in root.iter("{*}forms") for value in form.xpath(_FILLED_IN)]
    return "".join(f"{line}\n" for line in lines)


def _take_grids(content: "_Element") -> str:
    """The sheets as Excel's are given. Their cells' paragraphs are taken out of `content`."""
    sheets = (
        sheet_text(
            attribute(sheet, "name"),
            [row_line(_take_cells(row)) for row in sheet.iter("{*}table-row")],
        )
        for sheet in content.findall("{*}body/*/{*}table")
    )
    return "".join(sheets)


def _take_cells(row: "_Element") -> Iterator[str]:
    for cell in row:
        paragraphs = cell.findall("{*}p")
        text = " ".join(map(_words, paragraphs))
        for paragraph in paragraphs:
            cell.remove(paragraph)
        repeats = attribute(cell, "number-columns-repeated")
        yield from [text] * min(int(repeats[:9]) if repeats.isdecimal() else 1, _MOST_REPEATS)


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
