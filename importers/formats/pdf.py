"""PDF, and PostScript, which Ghostscript turns into PDF so that both are read alike."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

from docgrove.importers import limits, programs
from docgrove.importers.document import Document
from docgrove.importers.metadata import iso_day
from docgrove.importers.source import Evidence, Format, Member, Source, Unreadable

_NOT_INSTALLED = "unsupported without Ghostscript: to read PostScript, install it and sync again"
_SWITCHES = (
    *("-q", "-dSAFER", "-dBATCH", "-dNOPAUSE", f"-K{limits.POSTSCRIPT_BYTES // 1024}"),
    *("-sDEVICE=pdfwrite", "-sstdout=%stderr", "-sOutputFile=-", "-"),
)
_LOADED_WHOLE = 32 * limits.MB
_END_OF_JOB = b"\x1b%-12345X"
_CREATED = re.compile(rb"%%CreationDate: *\(?([^\r\n)]+)")


def is_pdf(source: Source) -> bool:
    # A text may mention the signature, so junk before it is allowed only under the right name.
    return source.opening.startswith(b"%PDF-") or (
        source.extension == "pdf" and b"%PDF-" in source.opening
    )


def read_pdf(source: Source) -> Iterator[Document | Member]:
    from docgrove.importers import pdf

    if source.size <= _LOADED_WHOLE:
        source.data()
    with source.open() as file:
        yield from pdf.read(file, source.options)


def is_postscript(source: Source) -> bool:
    if source.extension in ("eps", "ps"):  # A printer's commands may come first.
        return b"%!" in source.opening
    return source.opening.startswith(b"%!PS-Adobe-")


def read_postscript(source: Source) -> Iterator[Document | Member]:
    from docgrove.importers import pdf

    ghostscript = programs.find("ghostscript")
    if ghostscript is None:
        raise Unreadable(_NOT_INSTALLED)
    program = source.data()[max(0, source.head.find(b"%!")) :].partition(_END_OF_JOB)[0]
    # The last page is printed only if asked for, which figures and some pages leave out.
    program += b"\nshowpage\n"
    converted = programs.run([ghostscript, *_SWITCHES], program, limits.SECONDS_PER_POSTSCRIPT)
    created = _CREATED.search(source.head)
    date = iso_day(created[1].decode("latin-1")) if created else None
    for item in pdf.read(io.BytesIO(converted), source.options):
        yield replace(item, format="ps", date=date) if isinstance(item, Document) else item


PDF = Format(Evidence.SIGNATURE, is_pdf, read_pdf)
POSTSCRIPT = Format(Evidence.SIGNATURE, is_postscript, read_postscript)
