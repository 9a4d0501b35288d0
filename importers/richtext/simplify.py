"""Reduces any HTML to a few harmless tags, in parts that are quick to lay out.

No attribute that could name an outside resource survives. A picture stays only if the document
itself holds it.
"""

import base64
import binascii
import html
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import cast
from urllib.parse import unquote

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from docgrove.importers import webpage
from docgrove.importers.characters import clean

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_TABLE_PARTS = ("table", "tr", "td", "th", "thead", "tbody", "tfoot")
_KEPT = frozenset(
    {"a", "b", "blockquote", "br", "code", "dd", "dl", "dt", "em", "hr", "i", "img", "li", "ol"}
    | {"p", "pre", "s", "strong", "sub", "sup", "u", "ul", *_HEADINGS, *_TABLE_PARTS}
)
_RENAMED = {"tt": "code", "kbd": "code", "samp": "code", "del": "s", "strike": "s", "cite": "i"}
_CONTROLS = frozenset({"head", "button", "object", "embed", "video", "audio", "dialog"})
_NUMBERS = ("colspan", "rowspan", "start", "width")
_PART_LENGTH = 30_000


@dataclass(frozen=True, slots=True)
class RichText:
    parts: list[str]
    # By the `src` that the parts give them.
    pictures: Mapping[str, bytes]


def simplify(markup: str, files: Mapping[str, bytes], is_saved_page: bool = False) -> RichText:
    """`files` are what the document holds, by the addresses that it uses for them."""
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    markup = webpage.SELF_CLOSED.sub("", clean(markup))
    root = document_fromstring(f"{markup}<p></p>".encode(), parser)
    for element in list(root.iterdescendants()):
        if element.tag in _CONTROLS or webpage.is_unseen(element.tag, element.attrib):
            element.drop_tree()
    if is_saved_page:
        root = _article(root)
    for table in [table for table in root.iter("table") if _is_for_layout(table)]:
        for element in [table, *_own_parts(table)]:
            element.tag = "div"
    pictures: dict[str, bytes] = {}
    for element in root.iter(etree.Element):
        _strip(element, files, pictures)
    etree.strip_tags(root, "span")
    root.tag, root.tail = "div", None
    return RichText(list(_parts(root)), pictures)


def _strip(element: HtmlElement, files: Mapping[str, bytes], pictures: dict[str, bytes]) -> None:
    tag, given = _RENAMED.get(element.tag, element.tag), dict(element.attrib)
    element.attrib.clear()
    if tag == "img" and (picture := _picture(given.get("src", ""), files)):
        element.set("src", name := f"picture{len(pictures)}")
        pictures[name] = picture
    elif tag not in _KEPT or tag == "img" or (tag == "a" and "href" not in given):
        tag = "div" if tag in webpage.LINES else "span"
    for name in _NUMBERS if tag == "img" else _NUMBERS[:-1]:
        if given.get(name, "").isdecimal() and len(given[name]) <= (4 if tag == "img" else 2):
            element.set(name, given[name])
    element.tag = tag


def _picture(address: str, files: Mapping[str, bytes]) -> bytes | None:
    if address.startswith("data:image/") and ";base64," in address[:100]:
        with suppress(binascii.Error, ValueError):
            return base64.b64decode(unquote(address.partition(",")[2]))
    return files.get(address) or files.get(unquote(address))


def _article(page: HtmlElement) -> HtmlElement:
    """What the page marks as its content, less the site's frame and any links that lead in."""
    whole = _length(page)
    for path in ("//main | //*[@role='main']", "//article"):
        found = page.xpath(path)
        if len(found) == 1 and _length(found[0]) > 0.2 * whole:
            page = found[0]
    whole = _length(page)
    for element in list(page.iterdescendants()):
        tag, attributes = element.tag, element.attrib
        is_frame = webpage.is_navigation(tag, attributes) or webpage.is_frame(tag, attributes)
        # A page may give a name such as "sidebar" to its whole layout.
        if is_frame and _length(element) < 0.5 * whole and element.find(".//h1") is None:
            element.drop_tree()
    start = "(.//h1 | .//p[string-length() > 200])[1]"
    for before in page.xpath(f"{start}/ancestor-or-self::*/preceding-sibling::*"):
        linked = sum(map(_length, before.iter("a")))
        if linked > 0.5 * _length(before) and next(before.iter("h1", "h2"), None) is None:
            before.drop_tree()
    return page


def _length(element: HtmlElement) -> int:
    return len("".join(element.text_content().split()))


def _own_parts(table: HtmlElement) -> list[HtmlElement]:
    parts = table.iter(*_TABLE_PARTS[1:])
    return [part for part in parts if next(part.iterancestors("table")) is table]


def _is_for_layout(table: HtmlElement) -> bool:
    """Mail and older pages set their columns with tables, which a narrow pane has no room for."""
    if table.get("role") == "presentation" or table.find(".//table") is not None:
        return True
    widths = [sum(map(bool, map(_length, row))) for row in table.iter("tr")]
    is_grid = max(widths, default=0) > 1 and (len(widths) > 1 or bool(table.get("border")))
    return not is_grid or any(_length(cell) > 2000 for cell in table.iter("td"))


def _parts(element: HtmlElement) -> Iterator[str]:
    """Where it is cut, each piece stands in a copy of the tags around it."""
    whole = cast(str, etree.tostring(element, encoding="unicode", method="html", with_tail=False))
    if len(whole) <= _PART_LENGTH:
        yield whole
        return
    pieces = list(_slices(element.text))
    for child in element:
        pieces += [*_parts(child), *_slices(child.tail)]
    part = ""
    for piece in pieces:
        # A short lead, such as a heading, stays with the long piece that follows it.
        if len(part) > _PART_LENGTH // 10 and len(part) + len(piece) > _PART_LENGTH:
            yield f"<{element.tag}>{part}</{element.tag}>"
            part = ""
        part += piece
    yield f"<{element.tag}>{part}</{element.tag}>"


def _slices(text: str | None) -> Iterator[str]:
    while text:
        cut = len(text) if len(text) <= _PART_LENGTH else text.rfind(" ", 0, _PART_LENGTH) + 1
        yield html.escape(text[: cut or _PART_LENGTH])
        text = text[cut or _PART_LENGTH :]
