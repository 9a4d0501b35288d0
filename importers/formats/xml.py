"""XML of any vocabulary: feeds, articles, records."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from docgrove.importers import limits
from docgrove.importers.characters import decode
from docgrove.importers.document import Document
from docgrove.importers.markup import first_text, local_name, parse_xml, texts
from docgrove.importers.mending import well_formed
from docgrove.importers.metadata import Metadata
from docgrove.importers.prose import prose
from docgrove.importers.source import Evidence, Format, Source
from docgrove.importers.webpage import plain_text

if TYPE_CHECKING:
    from lxml.etree import _Element

_ESCAPED_HTML = re.compile(r"</[a-zA-Z]\w*>|<(?:br|img|p)\b|&#?\w+;")
_NOT_TEXT = frozenset({"bindata", "binary", "binary-data", "binarydata", "script", "style"})
# Word's "XML Document", which cuts words into runs as DOCX does.
_WORD_BODIES = (
    "{http://schemas.microsoft.com/office/word/2003/wordml}body",
    "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}body",
)
_INLINE = frozenset({"b", "bold", "em", "emphasis", "i", "italic", "span", "strong", "sub", "sup"})


def recognises(source: Source) -> bool:
    if source.extension in ("atom", "rss", "sgm", "sgml", "xml"):
        return source.opening.startswith(b"<")
    return source.opening.startswith((b"<?xml", b"<!DOCTYPE"))


def read(source: Source) -> Iterator[Document]:
    root = parse_xml(well_formed(decode(source.data(limits.TEXT_BYTES))).encode())
    text = "\n".join(filter(None, map(str.strip, _text(root).split("\n")))) or _attributes(root)
    for element in root.iter("{*}*"):
        element.tag = local_name(element).rpartition(":")[2].lower() or "unnamed"
    metadata = Metadata(
        title=_unescaped(first_text(root, "article-title", "title")),
        authors=tuple(map(" ".join, map(str.split, texts(root, "creator") or _authors(root))))[:20],
        date=first_text(root, "date", "pubdate", "published", "updated"),
        abstract=_unescaped(first_text(root, "abstract", "subtitle", "description", "summary")),
    )
    # The first line of a record is a field, not a title.
    yield replace(prose("xml", text, metadata), title=metadata.title)


def _text(root: "_Element") -> str:
    """Each element on a line of its own, unless it stands in the midst of text."""
    from lxml import etree

    if (body := next(root.iter(*_WORD_BODIES), None)) is not None:
        from docgrove.importers import ooxml

        return ooxml.text(body)
    chunks, has_text = [], [False]
    for event, element in etree.iterwalk(root, events=("start", "end")):
        name = local_name(element).lower()
        if event == "end":
            has_text.pop()
        if (not has_text[-1] and name not in _INLINE) or name in ("br", "p", "para", "title"):
            chunks.append("\n")
        if event == "end":
            chunks.append(element.tail or "")
            continue
        own = [element.text, *(child.tail for child in element)]
        has_text.append(any(text and not text.isspace() for text in own))
        if element.text and name and name not in _NOT_TEXT:
            chunks.append(_unescaped(element.text))
    return "".join(chunks)


def _attributes(root: "_Element") -> str:
    """Outlines and backups of text messages keep all their words there."""
    values = (value for element in root.iter("{*}*") for value in element.values())
    return "\n".join(value for value in values if " " in value and "://" not in value[:8])


def _authors(root: "_Element") -> tuple[str, ...]:
    names = (
        first_text(author, "name") or " ".join(author.itertext()) for author in root.iter("author")
    )
    return tuple(names)


def _unescaped(text: str) -> str:
    """Feeds carry HTML as text."""
    return plain_text(text) if _ESCAPED_HTML.search(text) else text


FORMAT = Format(Evidence.NAME, recognises, read)
