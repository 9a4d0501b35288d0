"""Turns a document's own bytes into rich text, for the formats that have any structure."""

import html
from collections.abc import Callable, Iterator

from docgrove.importers import limits
from docgrove.importers.characters import decode
from docgrove.importers.document import Options
from docgrove.importers.formats.text import markdown_as_html
from docgrove.importers.mail import mime
from docgrove.importers.richtext import word_processors
from docgrove.importers.richtext.simplify import RichText, simplify
from docgrove.importers.source import Source, check_nesting

# HTML, and the files that it may use by their addresses.
Converted = tuple[str, dict[str, bytes]]

# Past this, converting takes longer than someone who goes down a list will wait.
LARGEST_BYTES = 30 * limits.MB


def rich_text(format: str, content: bytes) -> RichText | None:
    """None if it has no more to show than its plain text."""
    markup, files = CONVERTERS[format](Source(f"a.{format}", content, Options()))
    return simplify(markup, files, format in ("html", "mhtml")) if markup else None


def _mime(source: Source) -> Converted:
    whole = mime.parse(source.data().lstrip(b"\xef\xbb\xbf\r\n"))
    parts, files = list(_leaves(whole, 0)), dict[str, bytes]()
    for part in parts:
        if part.kind.startswith("image/"):
            identifier = part.fields.get("content-id", "").strip("<> ")
            addresses = (f"cid:{identifier}", part.fields.get("content-location") or "cid:")
            files |= dict.fromkeys(addresses, part.content())
    shown = [p for p in parts if p.kind in ("text/html", "text/plain") and not p.file_name()]
    if source.extension == "mhtml":  # The others are its frames.
        shown = [part for part in parts if part.kind == "text/html"][:1]
    if all(part.kind == "text/plain" for part in shown):
        return "", {}
    return "".join(map(_as_html, shown)), files


def _leaves(part: mime.Entity, depth: int) -> Iterator[mime.Entity]:
    """Of alternatives, only the last that is not plain text or an invitation."""
    check_nesting(depth, limits.MIME_NESTING)
    if not part.kind.startswith("multipart/"):
        yield part
        return
    inner = list(part.parts(depth))
    if part.kind == "multipart/alternative":
        rich = [one for one in inner if one.kind.startswith(("text/html", "multipart/"))]
        inner = rich[-1:] or inner[:1]
    for one in inner:
        yield from _leaves(one, depth + 1)


def _as_html(part: mime.Entity) -> str:
    if part.kind == "text/plain":
        return f"<p>{html.escape(part.text())}</p>".replace("\n", "<br>")
    # A parser would drop whatever follows the end of the first part's page.
    return part.text().replace("</html>", "").replace("</HTML>", "")


CONVERTERS: dict[str, Callable[[Source], Converted]] = {
    "html": lambda source: (decode(source.data()), {}),
    "md": lambda source: (markdown_as_html(decode(source.data())), {}),
    "email": _mime,
    "mhtml": _mime,
    "docx": lambda source: (word_processors.docx_as_html(source), {}),
    "odt": word_processors.odt_as_html,
    "rtf": lambda source: (word_processors.rtf_as_html(source), {}),
    "doc": lambda source: (word_processors.doc_as_html(source), {}),
}
