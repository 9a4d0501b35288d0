"""Markdown, and plain text, which is whatever no other format claims and is not binary."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from docgrove.importers import limits
from docgrove.importers.characters import decode
from docgrove.importers.clutter import Rule
from docgrove.importers.document import Document
from docgrove.importers.markup import comments
from docgrove.importers.metadata import Metadata
from docgrove.importers.prose import dehyphenate, prose
from docgrove.importers.source import (
    DAMAGED,
    HEAD_BYTES,
    PASSWORD,
    Evidence,
    Format,
    Source,
    Unreadable,
)
from docgrove.importers.webpage import text_and_margins

_EXPORTED_TABLE = (b"Docgrove group,", b"Docgrove group;")
# A file that has one of these names and gets this far has lost its signature.
_SIGNED = frozenset(
    {"doc", "docx", "epub", "gz", "msg", "odt", "pdf", "ppt", "pptx", "pst", "rtf", "xlsx", "zip"}
)
# The first line of a table or a program is no title, and its hyphens split no words.
_NOT_PROSE = frozenset(
    {"bib", "c", "cfg", "conf", "cpp", "css", "csv", "diff", "h", "ini", "java", "js", "json"}
    | {"log", "patch", "py", "sh", "sql", "srt", "tex", "toml", "tsv", "url", "vcf", "yaml", "yml"}
)
_PROGRAM = re.compile(rb"#!|diff -|Index: \S+\s+===|(?:---|\*\*\*) .*\n(?:\+\+\+|---) ")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(\w+:.{0,5000}?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_FIELD = re.compile(r"^(\w[^:\n]*):[ \t]*(.*(?:\n[ \t-].*)*)", re.MULTILINE)
_YAML_MARKS = " \t\"'[]|>-"
_SHOWN_FIELDS = ("title", "author", "authors", "date", "tags")
_LOCAL_LINK = re.compile(r"\]\((?![a-z]+:|#)([^()\s]{1,300})")


def read_text(source: Source) -> Iterator[Document]:
    if source.opening.startswith(_EXPORTED_TABLE):
        raise Unreadable(Rule.EXPORT)
    if source.opening.startswith(b"-----BEGIN PGP MESSAGE-----"):
        raise Unreadable(PASSWORD)
    try:
        if source.size > HEAD_BYTES:
            decode(source.head)  # Turns a film away before it is loaded.
        text = decode(source.data(limits.TEXT_BYTES))
    except Unreadable:
        if source.extension in _SIGNED and source.size <= limits.TEXT_BYTES:
            raise Unreadable(DAMAGED) from None
        raise
    if source.extension in _NOT_PROSE or _PROGRAM.match(source.opening):
        yield Document("", text.rstrip(), "txt")
    else:
        yield prose("txt", dehyphenate(text))


def markdown_as_html(markdown: str) -> str:
    """Without its front matter."""
    front = _FRONT_MATTER.match(markdown)
    return _rendered(markdown[front.end() :] if front else markdown, breaks=False)


def _rendered(markdown: str, breaks: bool) -> str:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"breaks": breaks}).enable(["table", "strikethrough"])
    return parser.render(markdown)


def read_markdown(source: Source) -> Iterator[Document]:
    markdown = decode(source.data(limits.TEXT_BYTES))
    fields: dict[str, list[str]] = {}
    other = ""
    if front := _FRONT_MATTER.match(markdown):
        markdown = markdown[front.end() :]
        other = _FIELD.sub(
            lambda field: field[0] * (field[1].lower() not in _SHOWN_FIELDS), front[1]
        )
        for name, value in _FIELD.findall(front[1]):
            fields[name.lower()] = [line.strip(_YAML_MARKS) for line in value.split("\n")]
    metadata = Metadata(
        title=" ".join(fields.get("title", ())),
        authors=tuple(fields.get("author") or fields.get("authors", [])),
        date="".join(fields.get("date", ())),
        abstract=" ".join(fields.get("abstract") or fields.get("description", [])),
    )
    tags = " ".join(fields.get("tags", ())).strip()
    text, margins = text_and_margins(_rendered(markdown, breaks=True))
    margins = "\n".join([other.strip(), margins, *map(unquote, _LOCAL_LINK.findall(markdown))])
    yield prose("md", f"{text}\n\n{tags}", metadata, margins=margins + comments(markdown))


MARKDOWN = Format(
    Evidence.HEADERS, lambda source: source.extension in ("markdown", "md"), read_markdown
)
TEXT = Format(Evidence.NONE, lambda source: True, read_text)
