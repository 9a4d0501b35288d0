"""Markdown, with or without YAML front matter."""

import re
from collections.abc import Iterator

from docgrove.importers import limits
from docgrove.importers.characters import decode
from docgrove.importers.document import Document
from docgrove.importers.metadata import Metadata
from docgrove.importers.prose import prose
from docgrove.importers.source import Evidence, Format, Source
from docgrove.importers.webpage import plain_text

_FRONT_MATTER = re.compile(r"---[ \t]*\n(\w+:.{0,5000}?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_FIELD = re.compile(r"^(\w+):[ \t]*(.*(?:\n[ \t-].*)*)", re.MULTILINE)
_YAML_MARKS = " \t\"'[]|>-"


def read(source: Source) -> Iterator[Document]:
    from markdown_it import MarkdownIt

    markdown = decode(source.data(limits.TEXT_BYTES))
    fields: dict[str, list[str]] = {}
    if front := _FRONT_MATTER.match(markdown):
        markdown = markdown[front.end() :]
        for name, value in _FIELD.findall(front[1]):
            fields[name.lower()] = [line.strip(_YAML_MARKS) for line in value.split("\n")]
    metadata = Metadata(
        title=" ".join(fields.get("title", ())),
        authors=tuple(fields.get("author") or fields.get("authors", [])),
        date="".join(fields.get("date", ())),
        abstract=" ".join(fields.get("abstract") or fields.get("description", [])),
    )
    page = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    tags = " ".join(fields.get("tags", ())).strip()
    yield prose("md", f"{plain_text(page.render(markdown))}\n\n{tags}", metadata)


FORMAT = Format(Evidence.HEADERS, lambda source: source.extension in ("markdown", "md"), read)
