"""Reads a PDF: its pages, what was typed or noted on them, and the files inside it.

PDFium gives the text, since it is many times quicker; pdfminer.six lays out vertical writing.
"""

import contextlib
import ctypes
import logging
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from io import BytesIO, IOBase
from typing import Any, BinaryIO, cast

import pypdfium2
import pypdfium2.raw as pdfium

from docgrove.importers import limits, ocr
from docgrove.importers.characters import clean
from docgrove.importers.document import Document, Options, Span
from docgrove.importers.markup import parse_xml
from docgrove.importers.metadata import Metadata
from docgrove.importers.pdf_page import is_garbled, is_scan, is_vertical, page_heading, page_text
from docgrove.importers.prose import compounds, dehyphenate, link_targets, prose
from docgrove.importers.source import (
    DAMAGED,
    HEAD_BYTES,
    PASSWORD,
    Member,
    Unreadable,
    check_size,
    unread,
)

_DOTS_PER_POINT = 300 / 72
_PASSWORD_FIELD = 1 << 13
_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
# TeX's older fonts set an accent as a character of its own, before the letter.
_ACCENTS = {
    "¨": "\u0308",
    "´": "\u0301",
    "ˆ": "\u0302",
    "˜": "\u0303",
    "ˇ": "\u030c",
    "¸": "\u0327",
}
_LOOSE_ACCENT = re.compile(r"¨[aeiouıAOU]|´[aeiouıE]|ˆ[aeiouı]|˜[nao]|ˇ[cszreCSZ]|¸c")
_NUMBERS = re.compile(r"[\d\s]+")
_EDGE_LINES = 3
# The roots of ZUGFeRD, Factur-X and XRechnung, in UN/CEFACT's syntax and in UBL.
_E_INVOICE = re.compile(
    rb"<(?:\w+:)?CrossIndustry(?:Invoice|Document)\b|ubl:schema:xsd:(?:Invoice|CreditNote)-2"
)


def read(file: BinaryIO, options: Options) -> Iterator[Document | Member]:
    with contextlib.closing(_open(file)) as pdf:
        metadata = _metadata(pdf)
        reader = _Reader(pdf)
        pages = reader.pages
        if reader.vertical:
            # PDFium's text is still there if pdfminer.six cannot read the file.
            with contextlib.suppress(Exception):
                for number, text in zip(
                    reader.vertical, _laid_out(file, reader.vertical), strict=True
                ):
                    pages[number] = text or pages[number]
        if reader.scans:
            reader.recognise(options)
        if reader.heading and 0 not in reader.vertical + reader.scans:
            metadata = replace(metadata, heading=_joined([reader.heading])[0])
        text, heads = _joined(pages)
        text = "\n".join([text, *dict.fromkeys(filter(None, reader.notes + _xfa_values(pdf)))])
        margins, members = link_targets(" ".join(reader.links)), []
        files = map(_embedded, map(pdf.get_attachment, range(pdf.count_attachments())))
        for member in (*reader.members, *files):
            if (values := _invoice_values(member)) is None:
                members.append(member)
            else:
                margins += values
        yield prose("pdf", text, metadata, margins=margins, asides=heads)
        yield from members


class _Reader:
    """Goes through the pages once."""

    def __init__(self, pdf: pypdfium2.PdfDocument) -> None:
        self._pdf = pdf
        self.heading = ""
        self.pages = [""] * len(pdf)
        # The numbers of the pages that are set vertically, and of those that need OCR.
        self.vertical: list[int] = []
        self.scans: list[int] = []
        # Comments and the values of form fields.
        self.notes: list[str] = []
        self.links: list[str] = []
        self.members: list[Member] = []
        pdf.init_forms()
        size, backgrounds = 0, set[int]()
        for number in range(len(pdf)):
            try:
                with contextlib.closing(pdf[number]) as page:
                    characters = page.get_textpage()
                    self.pages[number] = text = page_text(characters)
                    if number == 0:
                        self.heading = page_heading(characters, text)
                    if not text.isascii() and is_vertical(characters, text):
                        self.vertical.append(number)
                    self._read_annotations(page)
                    if is_garbled(text) or is_scan(page, text, backgrounds):
                        self.scans.append(number)
            except pypdfium2.PdfiumError:
                self.members.append(unread(f"page {number + 1}", DAMAGED))
            size += len(self.pages[number])
            check_size(size, limits.TEXT_BYTES)

    def recognise(self, options: Options) -> None:
        """Adds what OCR reads on the scanned pages or, if it cannot run now, lists them."""
        pages = self.pages
        try:
            found = ocr.read((_drawn(self._pdf[number]) for number in self.scans), options)
        except Unreadable as error:
            if not any(page.strip() and not is_garbled(page) for page in pages):
                if not (self.members or any(self.notes) or self._pdf.count_attachments()):
                    raise
                pages[:] = [""] * len(pages)
            self.members.append(unread("scanned pages", str(error)))
            return
        for number, text in zip(self.scans, found, strict=True):
            if not is_garbled(pages[number]):
                stamps = pages[number].splitlines()
                pages[number] = "\n".join([text, *(line for line in stamps if line not in text)])
            elif text.strip() and not is_garbled(text):
                pages[number] = text

    def _read_annotations(self, page: pypdfium2.PdfPage) -> None:
        for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
            note = pdfium.FPDFPage_GetAnnot(page.raw, index)
            kind = pdfium.FPDFAnnot_GetSubtype(note)
            if kind == pdfium.FPDF_ANNOT_LINK:
                # A manual has thousands of links, nearly all to its own pages.
                action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(note))
                if pdfium.FPDFAction_GetType(action) == pdfium.PDFACTION_URI:
                    address = _filled(pdfium.FPDFAction_GetURIPath, self._pdf, action)
                    self.links.append(address.decode(errors="replace"))
            elif kind == pdfium.FPDF_ANNOT_WIDGET:
                self.notes.append(self._field_value(note))
            else:
                self.notes.append(_string(pdfium.FPDFAnnot_GetStringValue, note, b"Contents"))
                if file := pdfium.FPDFAnnot_GetFileAttachment(note):
                    self.members.append(_embedded(pypdfium2.PdfAttachment(file, self._pdf)))
            pdfium.FPDFPage_CloseAnnot(note)

    def _field_value(self, widget: object) -> str:
        form = self._pdf.formenv
        if not form:
            return _string(pdfium.FPDFAnnot_GetStringValue, widget, b"V")
        value = _string(pdfium.FPDFAnnot_GetFormFieldValue, form, widget)
        if pdfium.FPDFAnnot_GetFormFieldType(form, widget) in _TICKED:
            name = _string(pdfium.FPDFAnnot_GetFormFieldName, form, widget)
            return f"{name}: {value}" if pdfium.FPDFAnnot_IsChecked(form, widget) else ""
        # A list stores codes, and shows their labels.
        labels = [
            _string(pdfium.FPDFAnnot_GetOptionLabel, form, widget, option)
            for option in range(pdfium.FPDFAnnot_GetOptionCount(form, widget))
            if pdfium.FPDFAnnot_IsOptionSelected(form, widget, option)
        ]
        is_secret = pdfium.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD_FIELD
        return "" if is_secret else ", ".join(labels) or value


def _filled(function: Callable[..., int], *arguments: object, kind: Any = ctypes.c_void_p) -> bytes:
    """PDFium is asked twice: for the size of a value, and to fill a buffer with it."""
    buffer = ctypes.create_string_buffer(function(*arguments, None, 0))
    function(*arguments, ctypes.cast(buffer, kind), len(buffer))
    return buffer.raw


def _string(function: Callable[..., int], *arguments: object) -> str:
    data = _filled(function, *arguments, kind=pdfium.FPDF_WIDESTRING)
    return data.decode("utf-16-le", "replace").strip("\0 ")


def _xfa_values(pdf: pypdfium2.PdfDocument) -> list[str]:
    """A form made with Adobe's Designer keeps what was typed as XML, apart from its pages."""
    for index in range(pdfium.FPDF_GetXFAPacketCount(pdf)):
        if _filled(pdfium.FPDF_GetXFAPacketName, pdf, index) in (b"datasets\0", b"\0"):
            size = ctypes.c_ulong()
            pdfium.FPDF_GetXFAPacketContent(pdf, index, None, 0, size)
            buffer = ctypes.create_string_buffer(size.value)
            pdfium.FPDF_GetXFAPacketContent(pdf, index, buffer, len(buffer), size)
            data = parse_xml(buffer.raw.strip() or b"<none/>").iterfind(".//{*}data")
            return [value.strip() for one in data for value in one.itertext()]
    return []


def _invoice_values(member: Member) -> str | None:
    """If it is an e-invoice's XML, which says again what the pages say and is no document."""
    if member.name.lower().endswith(".xml"):
        with contextlib.suppress(Exception):  # Reading it as a member will give the reason.
            if _E_INVOICE.search(data := member.load(), 0, HEAD_BYTES):
                values = map(str.strip, parse_xml(data).itertext())
                # A longer one is a file in Base64.
                return "\n".join(dict.fromkeys(v for v in values if " " in v or len(v) < 200))
    return None


def _embedded(file: pypdfium2.PdfAttachment) -> Member:
    name = _string(pdfium.FPDFAttachment_GetName, file)
    return Member(name, lambda: bytes(file.get_data()))


def _open(file: BinaryIO) -> pypdfium2.PdfDocument:
    try:
        # From a file, PDFium calls back into Python for every few hundred bytes.
        return pypdfium2.PdfDocument(file.getvalue() if isinstance(file, BytesIO) else file)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        raise Unreadable(PASSWORD if is_locked else DAMAGED) from None


def _laid_out(file: BinaryIO, numbers: list[int]) -> list[str]:
    """The text of these pages, by pdfminer.six's analysis of their layout."""
    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams, LTTextContainer

    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    settings = LAParams(detect_vertical=True)
    pages = extract_pages(cast(IOBase, file), page_numbers=numbers, laparams=settings)
    return [
        "".join(box.get_text() for box in page if isinstance(box, LTTextContainer))
        for page in pages
    ]


def _drawn(page: pypdfium2.PdfPage) -> bytes:
    """As a PGM picture."""
    with contextlib.closing(page):
        area = max(1, math.prod(page.get_size()))
        bitmap = page.render(
            min(_DOTS_PER_POINT, math.sqrt(limits.SCAN_PIXELS / area)), grayscale=True
        )
        return b"P5 %d %d 255\n" % (bitmap.stride, bitmap.height) + bytes(bitmap.buffer)


def _metadata(pdf: pypdfium2.PdfDocument) -> Metadata:
    def field(name: str) -> str:
        with contextlib.suppress(UnicodeError):
            value = pdf.get_metadata_value(name)
            # Many programs write UTF-8 where PDF expects Latin-1.
            with contextlib.suppress(UnicodeError):
                return value.encode("latin-1").decode()
            return value
        return ""

    return Metadata(field("Title"), (field("Author"),), field("CreationDate"))


def _joined(pages: Sequence[str]) -> tuple[str, list[Span]]:
    """The clean text, and where its running heads and page numbers are."""
    known = compounds(pages)
    pages = [clean(_accented(dehyphenate(page, known))).strip() for page in pages]
    edges = [
        [(span, _NUMBERS.sub("", page[slice(*span)])) for span in _edges(page)] for page in pages
    ]
    uses = Counter(line for page in edges for line in {line for _, line in page})
    # Heads may alternate between left and right pages, and change with each chapter.
    enough = 2 if len(pages) < 7 else 3
    heads, offset = [], 0
    for page, lines in zip(pages, edges, strict=True):
        repeated = [(start, end) for (start, end), line in lines if uses[line] >= enough]
        # On slides and forms, the lines at the edge are all that there is.
        if 2 * sum(end - start for start, end in repeated) < len(page):
            heads += [(offset + start, offset + end) for start, end in repeated]
        offset += len(page) + 2
    return "\n\n".join(pages), heads


def _accented(page: str) -> str:
    if page.isascii():
        return page
    return _LOOSE_ACCENT.sub(lambda pair: pair[0][1].replace("ı", "i") + _ACCENTS[pair[0][0]], page)


def _edges(page: str) -> set[Span]:
    """The first and last lines."""
    spans, start, end = set(), 0, len(page)
    for line in page.split("\n", _EDGE_LINES)[:_EDGE_LINES]:
        spans.add((start, start + len(line)))
        start += len(line) + 1
    for line in page.rsplit("\n", _EDGE_LINES)[: -_EDGE_LINES - 1 : -1]:
        spans.add((end - len(line), end))
        end -= len(line) + 1
    return spans
