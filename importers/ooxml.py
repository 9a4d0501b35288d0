"""What DOCX and PPTX share: related parts, runs of text, and properties."""

import posixpath
from typing import TYPE_CHECKING

from lxml import etree

from docgrove.importers.markup import first_text, local_name, texts
from docgrove.importers.metadata import Metadata, real_title
from docgrove.importers.packages import Package

if TYPE_CHECKING:
    from lxml.etree import _Element

_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
# Tracked deletions, the second copy of a drawing, tab stops, ruby, and slide numbers.
_UNSEEN = ("del", "moveFrom", "Fallback", "pPr", "rt", "fld")
_SET_AS_TITLE = (
    "(*/*[position() < 30][*/*[local-name()='pStyle'][@*='Title' or @*='Titel' or @*='Titre']]"
    " | */*/*[*/*/*[local-name()='ph'][@type='title' or @type='ctrTitle']])[1]"
)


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
    # A text box may be anchored in the middle of a sentence, and is read after its paragraph.
    for box in reversed(list(root.iter("{*}txbxContent"))):
        if (paragraph := next(box.iterancestors("{*}p"), None)) is not None:
            paragraph.addnext(box)
    chunks = []
    for _, element in etree.iterwalk(root, tag=[f"{{*}}{name}" for name in ("t", *_MARKS)]):
        name = local_name(element)
        chunks.append(element.text or "" if name == "t" else _MARKS[name])
    return "".join(chunks)


def related_text(package: Package, part: str, *kinds: str) -> str:
    names = sorted(set(related(package, part, *kinds).values()))
    return "".join(text(package.xml(name)) for name in names)


def properties(package: Package, first_page: "_Element") -> Metadata:
    """With no title among them, what `first_page` sets in the style or the place of one."""
    core = package.xml("docProps/core.xml")
    shown = real_title(" ".join(map(text, first_page.xpath(_SET_AS_TITLE))))
    title = real_title(first_text(core, "title")) or shown
    return Metadata(title, texts(core, "creator"), first_text(core, "created"))
