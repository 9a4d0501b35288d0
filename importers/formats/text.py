"""Plain text, which is whatever no other format claims and is not binary."""

import re
from collections.abc import Iterator

from docgrove.importers import limits
from docgrove.importers.characters import decode
from docgrove.importers.document import Document
from docgrove.importers.hyphens import mended
from docgrove.importers.prose import prose
from docgrove.importers.source import DAMAGED, HEAD_BYTES, Evidence, Format, Source, Unreadable

_EXPORTED_TABLE = (b"Docgrove group,", b"Docgrove group;")
# A file that has one of these names and gets this far has lost its signature.
_SIGNED = frozenset({"doc", "docx", "epub", "gz", "msg", "odt", "pdf", "pptx", "pst", "rtf", "zip"})
# The first line of a table or a program is no title, and its hyphens split no words.
_NOT_PROSE = frozenset(
    {"bib", "c", "cfg", "conf", "cpp", "css", "csv", "diff", "h", "ini", "java", "js", "json"}
    | {"log", "patch", "py", "sh", "sql", "srt", "tex", "toml", "tsv", "url", "vcf", "yaml", "yml"}
)
_PROGRAM = re.compile(rb"#!|diff -|Index: \S+\s+===|(?:---|\*\*\*) .*\n(?:\+\+\+|---) ")


def read(source: Source) -> Iterator[Document]:
    if source.opening.startswith(_EXPORTED_TABLE):
        return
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
        yield prose("txt", mended(text))


FORMAT = Format(Evidence.NONE, lambda source: True, read)
