"""The headings, lists and tables of DOCX, ODT, RTF and DOC files, as HTML."""

import html
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING

from docgrove.importers.formats import doc, rtf
from docgrove.importers.markup import attribute, local_name, open_package
from docgrove.importers.source import Source

if TYPE_CHECKING:
    from lxml.etree import _Element

_DOCX_STYLES = "p[style-name='Title'] => h1:fresh\np[style-name='Quote'] => blockquote > p:fresh"
_ODT_TAGS = {
    "p": "p",
    "list": "ul",
    "list-item": "li",
    "a": "a",
    "line-break": "br",
    "table": "table",
    "table-row": "tr",
    "table-cell": "td",
}
_ODT_UNSEEN = frozenset({"annotation", "desc", "note", "title", "tracked-changes", "forms"})


def docx_as_html(source: Source) -> str:
    import mammoth

    # Opening it checks its parts' sizes, which mammoth does not.
    with open_package(source) as package:
        for name in package.names:
            if name.endswith(".xml"):
                package.data(name)
    with source.open() as file:
        options = {"include_embedded_style_map": False, "external_file_access": False}
        return str(mammoth.convert_to_html(file, style_map=_DOCX_STYLES, **options).value)


def odt_as_html(source: Source) -> tuple[str, dict[str, bytes]]:
    with open_package(source) as package:
        content = package.xml("content.xml")
        used = {attribute(image, "href") for image in content.iter("{*}image")}
        files = {name: package.data(name) for name in used & package.names}
        styles = [package.xml("styles.xml"), content]
    looks = {
        attribute(style, "name"): _odt_tags(style)
        for root in styles
        for style in root.iter("{*}style", "{*}list-style")
    }
    body = content.find("{*}body")
    notes = (_odt(note, looks) for note in content.iter("{*}note-body"))
    return ("" if body is None else "".join([_odt(body, looks), *notes])), files


def _odt_tags(style: "_Element") -> list[str]:
    """The tags that stand for a style."""
    properties = {key.rpartition("}")[2]: value for one in style for key, value in one.items()}
    wanted = {
        "h1": "Title" in (attribute(style, "name"), attribute(style, "parent-style-name")),
        "ol": len(style) and local_name(style[0]) == "list-level-style-number",
        "b": properties.get("font-weight") == "bold",
        "i": properties.get("font-style") == "italic",
    }
    return [tag for tag, is_wanted in wanted.items() if is_wanted]


def _odt(element: "_Element", looks: dict[str, list[str]]) -> str:
    name = local_name(element)
    # The source of an index is the template that its entries were made from.
    if name in _ODT_UNSEEN or name.endswith("-source"):
        return ""
    if name == "image":
        return f'<img src="{html.escape(attribute(element, "href"))}">'
    inner = " " * (name in ("s", "tab")) + html.escape(element.text or "")
    inner += "".join(_odt(child, looks) + html.escape(child.tail or "") for child in element)
    tag = _ODT_TAGS.get(name, "span")
    if name == "h":
        tag = f"h{min(max(attribute(element, 'outline-level')[:1], '1'), '6')}"
    for look in looks.get(attribute(element, "style-name"), ()):
        if look in ("b", "i"):
            inner = f"<{look}>{inner}</{look}>"
        else:
            tag = look
    if tag == "span":
        return inner
    span = attribute(element, "number-columns-spanned")
    more = {"a": " href", "table": " border=1", "td": f' colspan="{html.escape(span)}"'}
    return "<br>" if tag == "br" else f"<{tag}{more.get(tag, '')}>{inner}</{tag}>"


@dataclass(frozen=True, slots=True)
class _Paragraph:
    """DOC and RTF have no nesting, only marks that end paragraphs, cells and rows."""

    markup: str
    tag: str = "p"
    in_table: bool = False
    # "cell" or "row", if it ends one.
    ends: str = ""


def _assembled(paragraphs: Iterable[_Paragraph]) -> str:
    chunks = []
    for kind, run in groupby(paragraphs, lambda one: "table" if one.in_table else one.tag):
        if kind == "table":
            ends = {"": "<br>", "cell": "</td><td>", "row": "</td></tr><tr><td>"}
            cells = "".join(one.markup + ends[one.ends] for one in run)
            rows = f"<tr><td>{cells}".replace("<td></td></tr>", "</tr>").removesuffix("<tr><td>")
            chunks.append(f"<table border=1>{rows}</table>")
        else:
            blocks = "".join(f"<{kind}>{one.markup}</{kind}>" for one in run if one.markup.strip())
            chunks.append(f"<ul>{blocks}</ul>" if kind == "li" else blocks)
    return "".join(chunks)


def doc_as_html(source: Source) -> str:
    return _assembled(
        _Paragraph(
            html.escape(one.text).replace("\v", "<br>"),
            f"h{min(one.level, 6)}" if one.level else "li" if one.in_list else "p",
            one.in_table,
            one.ends,
        )
        for one in doc.paragraphs(source)
    )


@dataclass(slots=True)
class _Look:
    bold: bool = False
    italic: bool = False
    # In half points.
    size: int = 24
    is_bullet: bool = False


class _RtfLayout(rtf.Reader):
    def __init__(self, data: bytes) -> None:
        # Each with the size of most of its letters.
        self.paragraphs: list[tuple[_Paragraph, int]] = []
        self.sizes = Counter[int]()
        self._looks = [_Look()]
        self._runs: list[tuple[str, _Look]] = []
        self._tag, self._in_table = "p", False
        super().__init__(data)
        self._end("")

    def _write(self, text: str) -> None:
        super()._write(text)
        if self._group.place == "body" and not self._group.is_deleted:
            if self._looks[-1].is_bullet and not any(map(str.isalnum, text)):
                self._tag = "p" if self._runs else "li"
                self._runs += [(" ", _Look())] * bool(self._runs)
            else:
                self._runs.append((text, replace(self._looks[-1])))

    def _brace(self, brace: bytes) -> None:
        super()._brace(brace)
        if brace == b"{":
            self._looks.append(replace(self._looks[-1]))
        elif len(self._looks) > 1:
            self._looks.pop()

    def _control(self, word: bytes, number: int) -> None:
        look = self._looks[-1]
        match word if self._group.place == "body" else None:
            case b"par" | b"\n" | b"\r" | b"cell" | b"row":
                return self._end(word.decode() if word in (b"cell", b"row") else "")
            case b"b":
                look.bold = bool(number)
            case b"i":
                look.italic = bool(number)
            case b"fs":
                look.size = number
            case b"plain":
                look.bold, look.italic, look.size = False, False, 24
            case b"listtext" | b"pntext":
                look.is_bullet = True
            case b"pard" | b"intbl" if not look.is_bullet:
                self._in_table = word == b"intbl"
        return super()._control(word, number)

    def _end(self, ends: str) -> None:
        markup, sizes = "", Counter[int]()
        for look, runs in groupby(self._runs, lambda run: run[1]):
            halves = "".join(text for text, _ in runs).encode("utf-16", "surrogatepass")
            text = html.escape(halves.decode("utf-16", "ignore"))
            sizes[look.size] += len(text)
            text = f"<b>{text}</b>" if look.bold else text
            markup += (f"<i>{text}</i>" if look.italic else text).replace("\n", "<br>")
        self.sizes += sizes
        size = max(sizes, key=sizes.__getitem__, default=0)
        paragraph = _Paragraph(markup, self._tag, self._in_table or bool(ends), ends)
        self.paragraphs.append((paragraph, size))
        self._runs, self._tag = [], "p"


def rtf_as_html(source: Source) -> str:
    """Few writers name their styles, so a heading is told by its size."""
    layout = _RtfLayout(source.data()[source.data().index(b"{") :])
    body = max(layout.sizes, key=layout.sizes.__getitem__, default=24)
    notes = map(_Paragraph, html.escape(layout.text("notes")).split("\n"))
    paragraphs = (
        replace(one, tag="h1" if size >= 1.5 * body else "h2")
        if size >= 1.15 * body and len(one.markup) < 200
        else one
        for one, size in layout.paragraphs
    )
    return _assembled([*paragraphs, *notes])
