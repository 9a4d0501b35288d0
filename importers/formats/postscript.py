"""PostScript, which Ghostscript turns into PDF so that a paper is read alike in either form."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

from docgrove.importers import limits, programs
from docgrove.importers.document import Document
from docgrove.importers.metadata import iso_day
from docgrove.importers.source import Evidence, Format, Source, Unreadable

_NOT_INSTALLED = "unsupported without Ghostscript: to read PostScript, install it and sync again"
_SWITCHES = (
    *("-q", "-dSAFER", "-dBATCH", "-dNOPAUSE", f"-K{limits.POSTSCRIPT_BYTES // 1024}"),
    *("-sDEVICE=pdfwrite", "-sstdout=%stderr", "-sOutputFile=-", "-"),
)
_END_OF_JOB = b"\x1b%-12345X"
_CREATED = re.compile(rb"%%CreationDate: *\(?([^\r\n)]+)")


def recognises(source: Source) -> bool:
    if source.extension in ("eps", "ps"):  # A printer's commands may come first.
        return b"%!" in source.opening
    return source.opening.startswith(b"%!PS-Adobe-")


def read(source: Source) -> Iterator[Document]:
    from docgrove.importers.pdf.whole import read_pdf

    ghostscript = programs.find("ghostscript")
    if ghostscript is None:
        raise Unreadable(_NOT_INSTALLED)
    program = source.data()[source.head.index(b"%!") :].partition(_END_OF_JOB)[0]
    # The last page is printed only if asked for, which figures and some pages leave out.
    program += b"\nshowpage\n"
    pdf = programs.run([ghostscript, *_SWITCHES], program, limits.SECONDS_PER_POSTSCRIPT)
    document = read_pdf(io.BytesIO(pdf), source.options)
    created = _CREATED.search(source.head)
    yield replace(
        document, format="ps", date=iso_day(created[1].decode("latin-1")) if created else None
    )


FORMAT = Format(Evidence.SIGNATURE, recognises, read)
