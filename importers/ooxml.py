"""What DOCX and PPTX share: related parts, runs of text, and properties."""

import posixpath
from typing import TYPE_CHECKING

from lxml import etree

from importers.markup import first_text, local_name, texts
from importers.metadata import Metadata
from importers.packages import Package

if TYPE_CHECKING:
    from lxml.etree import _Element

_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
# Tracked deletions, the second copy of a drawing, tab stops, ruby, and slide numbers.
_UNSEEN = ("del", "moveFrom", "Fallback", "pPr", "rt", "fld")


def related(package: Package, part: str, *kinds: str) -> dict[str, str]:
    """The names of the parts of these kinds that `part` points to, by id."""
    folder, name = posixpath.split(part)
    return {
        link.get("Id"): posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:]
        for link in package.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
        if link.get("Type", "").rpartition("/")[2] in kinds
    }


def text(root: "_Element") -> str:
    etree.strip_elements(root, *(f"{{*}}{name}" for name in _UNSEEN))
    chunks = []
    tags = [f"{{*}}{name}" for name in ("t", "txbxContent", *_MARKS)]
    for event, element in etree.iterwalk(root, events=("start", "end"), tag=tags):
        name = local_name(element)
        if event == "end":
            chunks.append(element.text or "" if name == "t" else _MARKS.get(name, ""))
        elif name == "txbxContent":
            chunks.append("\n")
    return "".join(chunks)


def related_text(package: Package, part: str, *kinds: str) -> str:
    names = sorted(set(related(package, part, *kinds).values()))
    return "".join(text(package.xml(name)) for name in names)


def properties(package: Package) -> Metadata:
    core = package.xml("docProps/core.xml")
    return Metadata(first_text(core, "title"), texts(core, "creator"), first_text(core, "created"))
