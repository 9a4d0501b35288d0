"""Evernote's exports. Each note is a document, and its files are attachments."""

import base64
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from docgrove.importers.document import Document
from docgrove.importers.markup import first_text, texts
from docgrove.importers.metadata import Metadata
from docgrove.importers.prose import link_targets, prose
from docgrove.importers.source import PASSWORD, Evidence, Format, Member, Source, unread
from docgrove.importers.webpage import text_and_margins


def read(source: Source) -> Iterator[Document | Member]:
    from lxml import etree

    with source.open() as file:
        # Streamed, since an export holds years of pictures.
        events = etree.iterparse(file, tag="note", huge_tree=True, resolve_entities=False)
        notes = (note for _, note in events)
        first = list(islice(notes, 2))
        if len(first) != 1:
            for note in chain(first, notes):
                alone = b"<en-export>%s</en-export>" % etree.tostring(note, encoding="utf-8")
                name = first_text(note, "title").replace("/", "-") or "Untitled"
                yield Member(f"{name}.enex", partial(bytes, alone))
                note.clear()
            return
    [note] = first
    content = first_text(note, "content")
    text, margins = text_and_margins(
        content.replace("<en-crypt", "<script").replace("</en-crypt", "</script")
    )
    metadata = Metadata("", texts(note, "author"), first_text(note, "created"))
    text = "\n".join(
        [text, *texts(note, "tag"), *(task.findtext("title", "") for task in note.iter("task"))]
    )
    document = prose(
        "xml", text, metadata, margins=margins + link_targets(first_text(note, "source-url"))
    )
    yield replace(document, title=note.findtext("title") or document.title)
    if "<en-crypt" in content:
        yield unread("encrypted text", PASSWORD)
    for resource in note.iter("resource"):
        name = first_text(resource, "file-name", "mime").replace("/", ".")
        yield Member(name, partial(base64.b64decode, first_text(resource, "data").encode()))


def recognises(source: Source) -> bool:
    return source.opening.startswith(b"<") and b"<en-export" in source.opening[:500]


FORMAT = Format(Evidence.SIGNATURE, recognises, read)
