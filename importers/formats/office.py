"""Word and PowerPoint 2007 and later: Office Open XML."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import unquote

from docgrove.importers.document import Document
from docgrove.importers.markup import Package, first_text, local_name, open_package, texts
from docgrove.importers.metadata import Metadata, real_title
from docgrove.importers.prose import link_targets, prose
from docgrove.importers.source import DAMAGED, Evidence, Format, Member, Source, Unreadable, unread

if TYPE_CHECKING:
    from lxml.etree import _Element

_PRESENTATION = "ppt/presentation.xml"
_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
# Tracked deletions, the second copy of a drawing, tab stops, ruby, and slide numbers.
_UNSEEN = ("del", "moveFrom", "Fallback", "tabs", "tabLst", "rt", "fld")
# A comment on a slide, and a chart's labels and values.
_VALUES = ("text", "v", "pt")
_CHOSEN = "string(*[local-name()='listEntry'][sum(../*[local-name()='result']/@*) + 1]/@*)"
_SET_AS_TITLE = (
    "(*/*[position() < 30][*/*[local-name()='pStyle'][@*='Title' or @*='Titel' or @*='Titre']]"
    " | */*/*[*/*/*[local-name()='ph'][@type='title' or @type='ctrTitle']])[1]"
)
# The kinds of relationship that lead to more of the text.
_BODY = (
    "chart",
    "chartEx",
    "chartUserShapes",
    "comments",
    "diagramData",
    "endnotes",
    "footnotes",
    "notesSlide",
)
_MARGINS = ("header", "footer")


class PartReader:
    """Gathers the text of a part, and of all that it points to."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.body: list[str] = []
        self.margins: list[str] = []
        self.members: list[Member] = []
        self._seen: set[str] = set()

    def related(self, part: str) -> list[tuple[str, str, str]]:
        """The id, kind and part name of each relationship. Outside addresses join the margins."""
        folder, name = posixpath.split(part)
        found = []
        for link in self.package.xml(posixpath.join(folder, "_rels", f"{name}.rels")):
            kind, target = link.get("Type", "").rpartition("/")[2], link.get("Target", "")
            if link.get("TargetMode") != "External":
                path = posixpath.normpath(posixpath.join("/", folder, target))[1:]
                found.append(
                    (link.get("Id"), kind, path if path in self.package.names else unquote(path))
                )
            elif kind == "hyperlink":
                self.margins.append(link_targets(target))
        return found

    def gather(self, part: str, into: list[str]) -> "_Element":
        root = self.package.xml(part)
        into.append(run_text(root))
        codes = "".join(code.text or "" for code in root.iter("{*}instrText"))
        self.margins.append(link_targets(codes))
        for element in root.iter("{*}docPr", "{*}cNvPr", "{*}textpath", "{*}fldSimple"):
            described = element.get("descr") or element.get("string")
            self.margins.append(
                f"{described}\n" if described else link_targets(" ".join(element.values()))
            )
        for _, kind, name in sorted(self.related(part), key=lambda link: link[2]):
            # A chart holds a copy of what it shows of its workbook.
            is_embedded = kind in ("aFChunk", "oleObject", "package") and "chart" not in part
            if name in self._seen or not (is_embedded or kind in _BODY + _MARGINS):
                continue
            self._seen.add(name)
            if name not in self.package.names:
                self.members.append(unread(name, DAMAGED))
            elif is_embedded:
                self.members.append(self.package.member(name, is_inline=kind == "aFChunk"))
            else:
                self.gather(name, self.margins if kind in _MARGINS else into)
        return root

    def metadata(self) -> Metadata:
        core = self.package.xml("docProps/core.xml")
        title, created = first_text(core, "title"), first_text(core, "created")
        return Metadata(title, texts(core, "creator"), created)

    def results(self, format: str, first_page: "_Element") -> Iterator[Document | Member]:
        heading = real_title(" ".join(map(run_text, first_page.xpath(_SET_AS_TITLE))))
        metadata = replace(self.metadata(), heading=heading)
        yield prose(format, "".join(self.body), metadata, margins="".join(self.margins))
        yield from self.members + self.package.pasted_scans("".join(self.body))


def run_text(root: "_Element") -> str:
    from lxml import etree

    etree.strip_elements(root, *(f"{{*}}{name}" for name in _UNSEEN))
    # A text box may be anchored in the middle of a sentence, and is read after its paragraph.
    for box in reversed(list(root.iter("{*}txbxContent"))):
        if (paragraph := next(box.iterancestors("{*}p"), None)) is not None:
            paragraph.addnext(box)
    chunks = []
    tags = [f"{{*}}{name}" for name in ("t", "ddList", *_VALUES, *_MARKS)]
    for _, element in etree.iterwalk(root, tag=tags):
        name = local_name(element)
        if name == "t":
            chunks.append(element.text or "")
        elif name in _MARKS:
            chunks.append(_MARKS[name])
        elif name == "ddList":
            chunks.append(element.xpath(_CHOSEN))
        elif (element.text or "").strip():
            chunks.append(f"{element.text}\n")
    return "".join(chunks)


def read_docx(source: Source) -> Iterator[Document | Member]:
    with open_package(source) as package:
        reader = PartReader(package)
        mains = (name for _, kind, name in reader.related("") if kind == "officeDocument")
        main = next(mains, "word/document.xml")
        if main not in package.names:
            raise Unreadable(DAMAGED)
        yield from reader.results("docx", reader.gather(main, reader.body))


def read_pptx(source: Source) -> Iterator[Document | Member]:
    """The slides in the order they are shown, each with its notes, comments and charts."""
    with open_package(source) as package:
        reader = PartReader(package)
        parts = {key: name for key, kind, name in reader.related(_PRESENTATION) if kind == "slide"}
        first = package.xml(_PRESENTATION)
        order = first.xpath("//*[local-name()='sldId']/@*[namespace-uri()]")
        for number, name in enumerate(parts[key] for key in order if key in parts):
            slide = reader.gather(name, reader.body)
            reader.body.append("\n")
            first = first if number else slide
            if name not in package.names:
                reader.members.append(unread(name, DAMAGED))
        yield from reader.results("pptx", first)


def is_docx(source: Source) -> bool:
    return any(name.startswith("word/document") for name in source.entries)


DOCX = Format(Evidence.SIGNATURE, is_docx, read_docx)
PPTX = Format(Evidence.SIGNATURE, lambda source: _PRESENTATION in source.entries, read_pptx)
