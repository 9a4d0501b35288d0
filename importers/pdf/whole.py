"""Reads a whole PDF, with OCR if it is a scan."""

import contextlib
import math
from dataclasses import replace
from typing import BinaryIO

import pypdfium2
import pypdfium2.raw as pdfium

from docgrove.importers import limits, ocr
from docgrove.importers.document import Document, Options
from docgrove.importers.metadata import Metadata, real_title
from docgrove.importers.pdf.joining import joined
from docgrove.importers.pdf.pages import is_vertical, laid_out, page_text
from docgrove.importers.pdf.title import largest_lines
from docgrove.importers.prose import prose
from docgrove.importers.source import DAMAGED, PASSWORD, Unreadable, check_size

# A scanner's stamp, such as a page number or its own name, is shorter than this.
_FEWEST_CHARACTERS = 40
_DOTS_PER_POINT = 300 / 72


def read_pdf(file: BinaryIO, options: Options) -> Document:
    with contextlib.closing(_open(file)) as pdf:
        pages, vertical, pictures = _pages(pdf)
        if vertical:
            # PDFium's text is still there if pdfminer.six cannot read the file.
            with contextlib.suppress(Exception):
                for number, text in zip(vertical, laid_out(file, vertical), strict=True):
                    pages[number] = text or pages[number]
        has_text = any(map(str.strip, pages))
        if 2 * len(pictures) > len(pages) and (not has_text or ocr.is_installed()):
            for number, text in zip(
                pictures, ocr.read((_drawn(pdf[n]) for n in pictures), options), strict=True
            ):
                pages[number] = max(text, pages[number], key=len)
        metadata = _metadata(pdf)
        if not real_title(metadata.title):
            title = (
                ""
                if 0 in vertical + pictures or not pages[0]
                else largest_lines(pdf[0].get_textpage(), pages[0])
            )
            metadata = replace(metadata, title=joined([title])[0])
    text, heads = joined(pages)
    if not text.strip():
        raise Unreadable("no text in this file")
    return prose("pdf", text, metadata, asides=heads)


def _open(file: BinaryIO) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(file)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        raise Unreadable(PASSWORD if is_locked else DAMAGED) from None


def _pages(pdf: pypdfium2.PdfDocument) -> tuple[list[str], list[int], list[int]]:
    """Each page's text; the pages that are set vertically; and those that are only pictures."""
    pages, vertical, pictures, size = [], [], [], 0
    for number in range(len(pdf)):
        try:
            page = pdf[number]
        except pypdfium2.PdfiumError:  # One damaged page.
            pages.append("")
            continue
        with contextlib.closing(page):
            characters = page.get_textpage()
            text = page_text(characters)
            if not text.isascii() and is_vertical(characters, text):
                vertical.append(number)
            if len(text.strip()) < _FEWEST_CHARACTERS and _is_picture(page, text):
                pictures.append(number)
        pages.append(text)
        size += len(text)
        check_size(size, limits.TEXT_BYTES)
    return pages, vertical, pictures


def _is_picture(page: pypdfium2.PdfPage, text: str) -> bool:
    """With no text at all, any drawing may be letters turned into outlines."""
    kinds = [pdfium.FPDF_PAGEOBJ_IMAGE] if text.strip() else None
    return next(page.get_objects(kinds), None) is not None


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
