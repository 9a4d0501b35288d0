"""XML of any vocabulary: feeds, articles, records."""

import html
import html.entities
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from docgrove.importers import limits
from docgrove.importers.characters import decode
from docgrove.importers.document import Document
from docgrove.importers.formats.office import run_text
from docgrove.importers.markup import comments, first_text, local_name, parse_xml, texts
from docgrove.importers.metadata import Metadata
from docgrove.importers.prose import link_targets, prose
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
_NOT_CONTENT = frozenset({"class", "d", "lang", "schemaLocation", "space", "style", "version"})
_WORDY = re.compile(r"\w{3}|[^\x00-\x7f]")
_BASE64 = re.compile(r"\s*(?:[A-Za-z0-9+/]{60}[A-Za-z0-9+/=]{0,20}\s*){4}")

# The declaration goes, as the text is decoded already. The document type may define entities.
_PROLOGUE = re.compile(
    r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*(<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)?",
    re.DOTALL | re.IGNORECASE,
)
_ENTITY = re.compile(r"""<!ENTITY\s+[\w.:-]+\s+(?:"[^"]*"|'[^']*')\s*>""")
_CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_AMPERSAND = re.compile(rf"{_CDATA}|&(?:(#?[\w.:-]+);)?", re.DOTALL)
_VALUE = r"""=\s*(?:"[^"]*"|'[^']*')"""
_BRACKET = re.compile(
    rf"{_CDATA}|<!--.*?(?:-->|\Z)|<\?|(?P<declaration><![A-Za-z][^<>]*>)"
    rf"|<(?P<end>/?)(?P<name>[^\W\d][\w.:-]*)(?P<rest>/|\s(?:{_VALUE}|(?!{_VALUE})[^<>])*|)>|<",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"\s[\w.:-]+\s*{_VALUE}")


def recognises(source: Source) -> bool:
    if source.extension in ("atom", "rss", "sgm", "sgml", "xml"):
        return source.opening.startswith(b"<")
    return source.opening.startswith((b"<?xml", b"<!DOCTYPE"))


def read(source: Source) -> Iterator[Document]:
    markup = decode(source.data(limits.TEXT_BYTES))
    root = parse_xml(_repair(markup).encode())
    text = "\n".join(filter(None, map(str.strip, _text(root).split("\n"))))
    margins = _attributes(root)
    # Outlines and backups of text messages keep their words in attributes.
    if len(text) < sum(len(line) for line in margins.split("\n") if " " in line):
        text, margins = f"{text}\n{margins}".lstrip(), ""
    for element in root.iter("{*}*"):
        element.tag = local_name(element).rpartition(":")[2].lower() or "unnamed"
    metadata = Metadata(
        title=_unescaped(first_text(root, "article-title", "title")),
        authors=tuple(map(" ".join, map(str.split, texts(root, "creator") or _authors(root))))[:20],
        date=first_text(root, "date", "pubdate", "published", "updated"),
        abstract=_unescaped(first_text(root, "abstract", "subtitle", "description", "summary")),
    )
    # The first line of a record is a field, not a title.
    yield replace(
        prose("xml", text, metadata, margins=margins + comments(_PROLOGUE.sub("", markup, 1))),
        title=metadata.title,
    )


def _text(root: "_Element") -> str:
    """Each element on a line of its own, unless it stands in the midst of text."""
    from lxml import etree

    if (body := next(root.iter(*_WORD_BODIES), None)) is not None:
        return run_text(body)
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
        if element.text and name and name not in _NOT_TEXT and not _BASE64.match(element.text):
            chunks.append(_unescaped(element.text))
    return "".join(chunks)


def _attributes(root: "_Element") -> str:
    if next(root.iter(*_WORD_BODIES), None) is not None:
        return ""
    values = (
        link_targets(value) if "://" in value[:8] else value
        for element in root.iter("{*}*")
        for name, value in element.items()
        if name.rpartition("}")[2] not in _NOT_CONTENT and _WORDY.search(value)
    )
    return "\n".join(
        dict.fromkeys(_unescaped(one).strip() for one in values if not _BASE64.match(one))
    )


def _authors(root: "_Element") -> tuple[str, ...]:
    names = (
        first_text(author, "name") or " ".join(author.itertext()) for author in root.iter("author")
    )
    return tuple(names)


def _unescaped(text: str) -> str:
    """Feeds carry HTML as text."""
    return plain_text(text) if _ESCAPED_HTML.search(text) else text


def _repair(markup: str) -> str:
    """Makes typed XML fit for a parser, which would drop text after some slips.

    It gets one root, since logs and pasted records have many.
    """
    markup = _AMPERSAND.sub(_reference, markup)
    prologue = _PROLOGUE.match(markup)
    start, document_type = (prologue.end(), prologue[1] or "") if prologue else (0, "")
    # The rest of it may be SGML's, which an XML parser does not take.
    entities = "".join(_ENTITY.findall(document_type))
    return f"<!DOCTYPE all [{entities}]><all>{_with_sound_tags(markup[start:])}</all>"


def _reference(match: re.Match[str]) -> str:
    """Keeps HTML's entities and bare ampersands."""
    if match[0] == "&":
        return "&amp;"
    is_html = f"{match[1]};" in html.entities.html5
    return html.escape(html.unescape(match[0])) if is_html else match[0]


def _with_sound_tags(markup: str) -> str:
    """Keeps a bare "<" as text. Drops unquoted attributes, and end tags that end nothing."""
    unclosed: Counter[str] = Counter()

    def sound(match: re.Match[str]) -> str:
        declaration, end, name, rest = match.groups()
        if not name:
            return "&lt;" if match[0] == "<" else "" if declaration else match[0]
        key, is_empty = name.lower(), rest.endswith("/")
        if end and not unclosed[key]:
            return ""
        unclosed[key] += -1 if end else not is_empty
        return f"<{end}{name}{''.join(_ATTRIBUTE.findall(rest))}{'/' * is_empty}>"

    return _BRACKET.sub(sound, markup)


FORMAT = Format(Evidence.NAME, recognises, read)
