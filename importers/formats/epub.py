"""EPUB books."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from docgrove.importers.characters import decode
from docgrove.importers.document import Document
from docgrove.importers.markup import first_text, texts
from docgrove.importers.metadata import Metadata
from docgrove.importers.prose import prose
from docgrove.importers.source import Evidence, Format, Source, Unreadable
from docgrove.importers.webpage import plain_text

_CONTAINER = "META-INF/container.xml"


def read(source: Source) -> Iterator[Document]:
    from docgrove.importers.packages import open_package

    with open_package(source) as package:
        main = package.xml(_CONTAINER).find(".//{*}rootfile").get("full-path")
        book = package.xml(main)
        files = {
            item.get("id"): posixpath.normpath(
                posixpath.join(posixpath.dirname(main), unquote(item.get("href", "")))
            )
            for item in book.iter("{*}item")
            if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "")
        }
        spine = [files.get(item.get("idref"), "") for item in book.iter("{*}itemref")]
        ciphers = package.xml("META-INF/encryption.xml").iter("{*}CipherReference")
        if {unquote(cipher.get("URI", "")) for cipher in ciphers}.intersection(spine):
            raise Unreadable("protected by a password or DRM")
        chapters = [decode(package.data(name)) for name in spine if name in package.names]
    text = "\n\n".join(map(plain_text, chapters))
    description = plain_text(first_text(book, "description"))
    document = prose(
        "epub", text, Metadata("", texts(book, "creator"), first_text(book, "date"), description)
    )
    yield replace(document, title=first_text(book, "title") or document.title)


FORMAT = Format(Evidence.SIGNATURE, lambda source: _CONTAINER in source.entries, read)
