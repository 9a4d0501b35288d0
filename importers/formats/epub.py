"""EPUB books."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from docgrove.importers.characters import decode
from docgrove.importers.document import Document
from docgrove.importers.markup import first_text, open_package, texts
from docgrove.importers.metadata import Metadata
from docgrove.importers.prose import prose
from docgrove.importers.source import DAMAGED, Evidence, Format, Member, Source, Unreadable, unread
from docgrove.importers.webpage import plain_text, text_and_margins

_CONTAINER = "META-INF/container.xml"


def read(source: Source) -> Iterator[Document | Member]:
    with open_package(source) as package:
        main = package.xml(_CONTAINER).xpath("string(//@full-path)")
        if main not in package.names:
            raise Unreadable(DAMAGED)
        book = package.xml(main)
        files = {
            item.get("id"): posixpath.normpath(
                posixpath.join(posixpath.dirname(main), unquote(item.get("href", "")))
            )
            for item in book.iter("{*}item")
            if item.get("media-type", "").endswith(("html", "html+xml", "dtbook+xml"))
            and "nav" not in item.get("properties", "")
        }
        order = [item.get("idref") for item in book.iter("{*}itemref")]
        # Notes may be outside the reading order.
        spine = [files[key] for key in dict.fromkeys([*order, *files]) if key in files]
        ciphers = package.xml("META-INF/encryption.xml").iter("{*}CipherReference")
        if {unquote(cipher.get("URI", "")) for cipher in ciphers}.intersection(spine):
            raise Unreadable("protected by a password or DRM")
        chapters = [
            text_and_margins(decode(package.data(name))) for name in spine if name in package.names
        ]
    description = plain_text(first_text(book, "description"))
    document = prose(
        "epub",
        "\n\n".join(text for text, _ in chapters),
        Metadata("", texts(book, "creator"), first_text(book, "date"), description),
        margins="".join(margins for _, margins in chapters),
    )
    yield replace(document, title=first_text(book, "title") or document.title)
    yield from (unread(name, DAMAGED) for name in spine if name not in package.names)


FORMAT = Format(Evidence.SIGNATURE, lambda source: _CONTAINER in source.entries, read)
