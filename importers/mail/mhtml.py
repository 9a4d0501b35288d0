"""A page saved with its pictures as one MIME file."""

from collections.abc import Iterator
from dataclasses import replace

from docgrove.importers.document import Document
from docgrove.importers.formats.html import read_page, site_of
from docgrove.importers.mail import headers, mime
from docgrove.importers.source import DAMAGED, Evidence, Format, Source, Unreadable


def recognises(source: Source) -> bool:
    start = (
        source.opening.lower()
        if source.opening.startswith((b"From: <", b'From: "', b"MIME"))
        else b""
    )
    # Browsers write "From: <Saved by Blink>"; Word writes no sender, and often a .doc name.
    is_from_nobody = start.startswith((b"from: <saved by", b'from: "saved by')) or (
        source.extension == "doc" and start.startswith(b"mime-version")
    )
    return is_from_nobody or (source.extension in ("mht", "mhtml") and source.opening[:1] != b"<")


def read(source: Source) -> Iterator[Document]:
    whole = mime.parse(source.data().lstrip(b"\xef\xbb\xbf\r\n"))
    pages = [read_page(page.text(), "mhtml") for page in _pages(whole, 0)]
    if not pages:
        raise Unreadable(DAMAGED)
    # The others are its frames.
    document = replace(pages[0], text="\n\n".join(page.text for page in pages if page.text))
    site = site_of(whole.fields.get("snapshot-content-location", "")) or document.site
    yield replace(document, date=document.date or headers.date(whole), site=site)


def _pages(part: mime.Entity, depth: int) -> Iterator[mime.Entity]:
    if part.kind == "text/html":
        yield part
    elif part.kind.startswith("multipart/"):
        for inner in part.parts(depth):
            yield from _pages(inner, depth + 1)


FORMAT = Format(Evidence.SIGNATURE, recognises, read)
