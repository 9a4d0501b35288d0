"""Web pages."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace

from docgrove.importers import limits
from docgrove.importers.characters import decode
from docgrove.importers.document import Document
from docgrove.importers.metadata import Metadata
from docgrove.importers.prose import prose
from docgrove.importers.source import Evidence, Format, Source
from docgrove.importers.webpage import page_text

_START = re.compile(
    rb"(?:<\?xml[^>]*>\s*|<!--(?:(?!-->).)*-->\s*)*<(?:!doctype\s+html|html|head|body|meta|script)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_FRAGMENT = re.compile(rb"<(?:div|h1|p|style|table|title)[\s>]", re.IGNORECASE)
# As a proxy, a cache or `wget --save-headers` keeps them.
_HTTP_HEADERS = re.compile(rb"(?:HTTP/\d.*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)+\r?\n\s*(?=<)")
_EXPORTED = b'<meta name="generator" content="Docgrove"'
_END_OF_HEAD = re.compile(r"<body[\s>]", re.IGNORECASE)
_DESCRIBING = re.compile(
    r"""<meta(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*>?|</?title[^<]*""", re.IGNORECASE
)
_OWN_ADDRESS = [
    re.compile(r"<!--\s*(?:saved from url=|Page saved with SingleFile\s+url:)[^>]*"),
    re.compile(r"""<(?:link|meta)\s[^<>]{0,500}\b(?:canonical|og:url)\b[^<>]*"""),
    re.compile(r"<base\s[^<>]*"),
]
_ADDRESS = re.compile(r"https?://\S+")
_HOST = re.compile(r"https?://(?:[^/@\s]{1,200}@)?(?:www\.)?([\w.-]{1,253})")
_HEAD_LENGTH = 100_000


def recognises(source: Source) -> bool:
    if source.extension in ("htm", "html", "shtml", "xhtml") or _START.match(source.opening):
        return True
    if headers := _HTTP_HEADERS.match(source.head):
        return b"html" in headers[0].lower() or bool(_START.match(source.head, headers.end()))
    return source.extension != "xml" and _FRAGMENT.match(source.opening) is not None


def read(source: Source) -> Iterator[Document]:
    if _EXPORTED not in source.opening:
        headers = _HTTP_HEADERS.match(source.head)
        start = headers.end() if headers and b"content-type:" in headers[0].lower() else 0
        yield read_page(decode(source.data(limits.TEXT_BYTES)[start:]), "html")


def read_page(markup: str, format: str) -> Document:
    text, frames, margins = page_text(markup)
    if not text:  # All is hidden until a script has run.
        text, margins = margins, ""
    metadata = _metadata(markup)
    document = prose(format, text, metadata, margins=margins, asides=frames)
    document = replace(document, site=site_of(_saved_from(markup)))
    # Someone typed this title, even if it looks like a file's name.
    is_typed = metadata.title and not metadata.title.lower().startswith("untitled")
    return replace(document, title=metadata.title) if is_typed else document


def site_of(address: str) -> str:
    host = _HOST.match(address.strip().lower())
    return host[1] if host else ""


def _saved_from(markup: str) -> str:
    """The address that the browser noted, or else the one that the page gives as its own."""
    head = markup[:_HEAD_LENGTH]
    for place in _OWN_ADDRESS:
        if (found := place.search(head)) and (address := _ADDRESS.search(found[0])):
            return address[0]
    return ""


def _metadata(markup: str) -> Metadata:
    from bs4 import BeautifulSoup, SoupStrainer

    body = _END_OF_HEAD.search(markup)
    head = markup[: (body.end() if body else 0) + 20_000]
    # Beautiful Soup is slow, so it gets no more than it needs.
    head = head[: max((tag.end() for tag in _DESCRIBING.finditer(head)), default=0)]
    with warnings.catch_warnings(action="ignore"):  # It warns of pages that look like XML.
        soup = BeautifulSoup(head, "lxml", parse_only=SoupStrainer(["title", "meta", "svg"]))
    fields: dict[str, list[str]] = {}
    for meta in soup.find_all("meta", content=True):
        name = str(meta.get("name") or meta.get("property")).lower()
        fields.setdefault(name, []).append(str(meta["content"]))

    def values(*names: str) -> list[str]:
        return next((fields[name] for name in names if name in fields), [""])

    title = soup.find("title", recursive=False)
    return Metadata(
        title=(title.get_text().strip() if title else "")
        or values("citation_title", "og:title")[0],
        authors=tuple(values("citation_author", "dc.creator", "author")),
        date=values("citation_publication_date", "article:published_time", "dc.date", "date")[0],
        abstract=values("citation_abstract", "description", "og:description")[0],
    )


FORMAT = Format(Evidence.MARKUP, recognises, read)
