"""Excel's workbooks. calamine reads the cells; comments and text boxes are gathered here."""

import datetime
import struct
from collections.abc import Iterable, Iterator
from dataclasses import replace

from docgrove.importers import limits
from docgrove.importers.document import Document
from docgrove.importers.formats.doc import summary_of
from docgrove.importers.formats.office import PartReader, run_text
from docgrove.importers.markup import open_package, row_line, sheet_text
from docgrove.importers.metadata import Metadata, real_title
from docgrove.importers.prose import prose
from docgrove.importers.source import (
    DAMAGED,
    PASSWORD,
    Evidence,
    Format,
    Member,
    Source,
    Unreadable,
    check_size,
)

_WORKBOOKS = frozenset({"xl/workbook.xml", "xl/workbook.bin"})
_NOTES = ("xl/comments", "xl/drawings/drawing", "xl/charts/chart", "xl/diagrams/data")
# Records of [MS-XLS].
_FILE_PASS, _TEXT_OBJECT, _CONTINUE = 0x2F, 0x1B6, 0x3C
_DECIMALS = 4


def read_xlsx(source: Source) -> Iterator[Document | Member]:
    with open_package(source) as package:
        parts = sorted(name for name in package.names if name.endswith(".xml"))
        check_size(package.size_of(parts), limits.DOCUMENT_BYTES)
        notes = [run_text(package.xml(name)) for name in parts if name.startswith(_NOTES)]
        yield _document("xlsx", source, PartReader(package).metadata(), notes)
        embedded = (name for name in package.names if name.startswith("xl/embeddings/"))
        yield from map(package.member, sorted(embedded))


def read_xls(source: Source) -> Iterator[Document]:
    import olefile

    check_size(source.size)
    with source.open() as file, olefile.OleFileIO(file) as storage:
        stream = storage.openstream("Workbook" if "workbook" in source.entries else "Book").read()
        metadata = summary_of(storage)
    yield _document("xls", source, metadata, list(_text_objects(stream)))


def _document(format: str, source: Source, metadata: Metadata, notes: Iterable[str]) -> Document:
    sheets = "".join(_sheets(source))
    text = sheets + "\n".join(filter(None, map(str.strip, notes)))
    # A first row of one cell is a heading. One of several names the columns.
    first = sheets[:1000].partition("\n")[2].partition("\n")[0].strip()
    heading = real_title(first[:150]) if " " in first and "\t" not in first else ""
    return replace(prose(format, text, metadata), title=real_title(metadata.title) or heading)


def _sheets(source: Source) -> Iterator[str]:
    import python_calamine

    size = 0
    try:
        with source.open() as file, python_calamine.load_workbook(file) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                rows = sheet.iter_rows() if sheet.height else ()
                lines = (row_line(map(_shown, row)) for row in rows if row.count("") < len(row))
                yield (text := sheet_text(name, lines))
                check_size(size := size + len(text), limits.TEXT_BYTES)
    except python_calamine.PasswordError:
        raise Unreadable(PASSWORD) from None
    except BaseException as error:
        # A panic in Rust is no Exception, and its class cannot be imported.
        if isinstance(error, python_calamine.CalamineError) or "Panic" in type(error).__name__:
            raise Unreadable(DAMAGED) from None
        raise


def _shown(value: object) -> str:
    """The endless decimals of computed cells would each be a new word of the library."""
    if isinstance(value, float):
        if 0 < abs(value) < 10**-_DECIMALS or abs(value) >= 1e16:
            return f"{value:.{_DECIMALS}g}"
        whole, _, fraction = f"{value:.{_DECIMALS}f}".rstrip("0").partition(".")
        # An amount is searched for as it is printed: 12.50.
        return f"{whole}.{fraction:0<2}" if fraction else whole
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "minutes").removesuffix(" 00:00")
    return str(value)


def _text_objects(stream: bytes) -> Iterator[str]:
    """Comments and text boxes. Each one's characters are in the records that follow it."""
    at, wanted, text = 0, 0, ""
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        at += 4 + size
        if kind == _FILE_PASS:
            raise Unreadable(PASSWORD)
        if kind == _TEXT_OBJECT:
            wanted, text = int.from_bytes(stream[at - size + 10 : at - size + 12], "little"), ""
        elif kind == _CONTINUE and len(text) < wanted and (data := stream[at - size : at]):
            text += data[1:].decode("utf-16-le" if data[0] & 1 else "latin-1", "replace")
            if len(text) >= wanted:
                yield text


def _is_xls(source: Source) -> bool:
    return not source.entries.isdisjoint(("workbook", "book"))


XLSX = Format(Evidence.SIGNATURE, lambda source: _WORKBOOKS & source.entries, read_xlsx)
XLS = Format(Evidence.SIGNATURE, _is_xls, read_xls)
