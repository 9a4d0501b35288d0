"""Reads what the preview shows of a document. Not for the UI thread."""

import html
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageReader

from docgrove.engine.library.library import Library
from docgrove.engine.records import Entry, Span
from docgrove.gui.preview.grid_view import Workbook, csv_as_sheet
from docgrove.gui.preview.pdf import page_shapes, picture_as_pdf
from docgrove.gui.preview.related import Kin, read_relatives
from docgrove.gui.preview.text_view import Finder, Passages, RichPassages, join_quoted_lines
from docgrove.gui.scope import Search

log = logging.getLogger(__name__)

_SHEETS = ("xlsx", "xls", "ods")
_SCANS = ("png", "jpg", "tiff", "gif", "bmp", "webp")
# To reach a part of one of these takes too long for a preview.
_READ_FROM_THE_START = (".pst", ".ost", ".gz", ".tgz", ".bz2", ".xz")
_LONGEST_LAID_OUT = 1_000_000
_WIDEST_PICTURE = 760


@dataclass(frozen=True)
class Reading:
    entry: Entry
    # As the library holds it.
    text: str
    passages: Passages
    kin: Kin
    # Empty unless it is a PDF whose file can be read now.
    pdf: bytes = b""
    page_shapes: Sequence[float] = ()
    # As it looks, unless it has pages or is plain.
    rich: RichPassages | None = None
    workbook: Workbook | None = None

    @property
    def form(self) -> str:
        """What its view is called, if it has one besides the plain text."""
        return (
            "Pages" if self.pdf else "Grid" if self.workbook else "Formatted" if self.rich else ""
        )

    def is_stale(self, library: Library) -> bool:
        """Whether it has been changed, moved or removed since, or its relatives have."""
        document = self.entry.id
        return (
            library.entries([document]) != [self.entry]
            or library.text(document) != self.text
            or read_relatives(library, self.entry) != self.kin
        )


def read_document(library: Library, document: int, search: Search | None) -> Reading | None:
    """None if the library no longer has it."""
    entries = library.entries([document])
    if not entries:
        return None
    entry, stored = entries[0], library.text(document)
    text = join_quoted_lines(stored) if entry.format == "email" else stored
    # The heading already shows the title.
    if not search:
        text = text.removeprefix(f"{entry.title}\n").lstrip("\n") or text

    def find(text: str) -> tuple[Sequence[Span], int]:
        hits = library.marks(search.query, text, search.results.widened) if search else []
        if not (search and hits):
            return [], 0
        return hits, library.best_mark(search.query, text, search.results.widened)

    plain = Reading(entry, stored, Passages(text, *find(text)), read_relatives(library, entry))
    try:
        return _as_it_looks(library, plain, find if search else None)
    except Exception:
        # The file may be on an unplugged drive, or damaged since. The stored text stands in.
        log.info("Document %d can be shown only as text", document, exc_info=True)
        return plain


def _as_it_looks(library: Library, plain: Reading, find: Finder | None) -> Reading:
    from docgrove.importers.richtext.converting import CONVERTERS, LARGEST_BYTES, rich_text

    entry, text = plain.entry, plain.text
    is_csv = (entry.part or entry.path).lower().endswith((".csv", ".tsv"))
    if (is_csv or entry.format in _SHEETS) and len(text) < _LONGEST_LAID_OUT * 10:
        text = csv_as_sheet(text) if is_csv else text
        workbook = Workbook(text, *find(text) if find else ())
        return replace(plain, workbook=workbook if workbook.sheets else None)
    if entry.format in ("pdf", *_SCANS):
        _, content = library.original(entry.id)
        content = content if entry.format == "pdf" else picture_as_pdf(content)
        return replace(plain, pdf=content, page_shapes=page_shapes(content))
    is_slow = entry.part and entry.path.lower().endswith(_READ_FROM_THE_START)
    is_large = entry.size > LARGEST_BYTES or len(text) > _LONGEST_LAID_OUT
    can_convert = entry.format in CONVERTERS and not (is_slow or is_large)
    if can_convert and (rich := rich_text(entry.format, library.original(entry.id)[1])):
        pictures = {name: _decoded(data) for name, data in rich.pictures.items()}
        # The heading already shows the title.
        title = "" if find else f"<h1>{html.escape(entry.title, quote=False)}</h1>"
        parts = [rich.parts[0].replace(title, "", 1), *rich.parts[1:]]
        pictures = {name: picture for name, picture in pictures.items() if not picture.isNull()}
        return replace(plain, rich=RichPassages(parts, pictures, find))
    return plain


def _decoded(picture: bytes) -> QImage:
    """An SVG is left out, since it can name other files."""
    buffer = QBuffer()
    buffer.setData(picture)
    reader = QImageReader(buffer)
    if reader.format() not in (b"png", b"jpeg", b"gif", b"bmp", b"webp"):
        return QImage()
    if reader.size().width() > _WIDEST_PICTURE:
        reader.setScaledSize(reader.size() * (_WIDEST_PICTURE / reader.size().width()))
    return reader.read()
