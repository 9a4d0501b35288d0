"""Draws the pages of a PDF, and finds the hits on them. Not for the UI thread."""

import io
import re
import threading
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from docgrove.engine.records import Span

# PDFium is not thread-safe, not even between documents.
_PDFIUM = threading.Lock()
# PDFium's marks for a hyphen at the end of a line, and the gaps in letter-spaced words.
_BREAK_HYPHEN = re.compile("[\ufffe\x02\u200b]")
_CUE_LETTERS = 24
_SCAN_PIXELS_ACROSS = 2000
_GRID = 10_000
_MOST_PIXELS = 16_000_000


@dataclass(frozen=True)
class PageHit:
    page: int
    # One a line, as shares of the page's width and height.
    boxes: tuple[QRectF, ...]
    cue: str = ""


def cue(text: str, start: int) -> str:
    """The letters from there on, by which a place in the stored text is known on a page."""
    following = unicodedata.normalize("NFKC", text[start : start + 10 * _CUE_LETTERS])
    return "".join(filter(str.isalnum, following))[:_CUE_LETTERS]


def page_shapes(content: bytes) -> list[float]:
    """Each page's height as a share of its width."""
    with _opened(content) as pdf:
        sizes = [pdf.get_page_size(number) for number in range(len(pdf))]
    return [height / max(width, 1) for width, height in sizes]


def picture_as_pdf(content: bytes) -> bytes:
    """So that a scan is shown, zoomed and marked alike in either form."""
    from PIL import Image, ImageOps, ImageSequence

    with Image.open(io.BytesIO(content)) as image:
        frames = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
        first, *others = (_on_paper(ImageOps.exif_transpose(frame)) for frame in frames)
    first.save(pdf := io.BytesIO(), "PDF", save_all=True, append_images=others, quality=90)
    return pdf.getvalue()


def _on_paper(picture: Any) -> Any:
    from PIL import Image

    picture.thumbnail((_SCAN_PIXELS_ACROSS * 2,) * 2)
    paper = Image.new("RGBA", picture.size, "white")
    return Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")


def scanned_pages(content: bytes, pages: range) -> list[int]:
    from docgrove.importers.pdf_page import is_scan, page_text

    found = []
    with _opened(content) as pdf:
        for number in pages:
            with closing(pdf[number]) as page, closing(page.get_textpage()) as letters:
                found += [number] * is_scan(page, page_text(letters), set())
    return found


def find_hits_by_ocr(
    content: bytes, number: int, marks: Callable[[str], Sequence[Span]]
) -> list[PageHit]:
    """The library keeps a scan's words but not their places, so this page is read again."""
    from docgrove.importers import ocr

    image = draw_page(content, number, _SCAN_PIXELS_ACROSS)
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    head = b"P5 %d %d 255\n" % (grey.bytesPerLine(), grey.height())
    words = ocr.word_boxes(head + bytes(grey.constBits()))
    starts = list(accumulate((len(word) + 1 for word, _ in words), initial=0))
    width, height = image.width(), image.height()
    boxes = [QRectF(x / width, y / height, w / width, h / height) for _, (x, y, w, h) in words]
    return [
        PageHit(number, tuple(boxes[bisect_right(starts, start) - 1 : bisect_left(starts, end)]))
        for start, end in marks(" ".join(word for word, _ in words))
    ]


def draw_page(content: bytes, number: int, pixels_across: int) -> QImage:
    with _opened(content) as pdf, closing(pdf[number]) as page:
        width, height = page.get_size()
        scale = min(pixels_across / width, (_MOST_PIXELS / (width * height)) ** 0.5)
        with closing(page.render(scale, rev_byteorder=True, prefer_bgrx=True)) as bitmap:
            shape = bitmap.width, bitmap.height, bitmap.stride
            image = QImage(bytes(bitmap.buffer), *shape, QImage.Format.Format_RGBX8888)
            return image.convertToFormat(QImage.Format.Format_RGB32)


def find_hits(
    content: bytes, pages: range, marks: Callable[[str], Sequence[Span]]
) -> list[PageHit]:
    from docgrove.importers.pdf_page import page_text

    hits = []
    with _opened(content) as pdf:
        for number in pages:
            with closing(pdf[number]) as page, closing(page.get_textpage()) as letters:
                text = page_text(letters)
                kept = [at for at, letter in enumerate(text) if not _BREAK_HYPHEN.match(letter)]
                for start, end in marks(_BREAK_HYPHEN.sub("", text)):
                    if boxes := _boxes(page, letters, text, kept[start], kept[end - 1]):
                        hits.append(PageHit(number, boxes, cue(text, kept[start])))
    return hits


def _boxes(page: Any, letters: Any, text: str, first: int, last: int) -> tuple[QRectF, ...]:
    from pypdfium2 import PdfPosConv

    from docgrove.importers.pdf_page import character_at

    first, last = (character_at(letters, text, at) for at in (first, last))
    # It allows for the page's rotation and cropping.
    to_grid = PdfPosConv(page, (0, 0, _GRID, _GRID, 0)).to_bitmap
    boxes = []
    for line in range(letters.count_rects(first, last - first + 1)):
        left, bottom, right, top = letters.get_rect(line)
        corners = (QPointF(*to_grid(x, y)) / _GRID for x, y in ((left, top), (right, bottom)))
        boxes.append(QRectF(*corners).normalized())
    return tuple(boxes)


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    """All is closed under the lock, so that no thread's garbage collector ever calls PDFium."""
    with _PDFIUM:
        import pypdfium2

        with closing(pypdfium2.PdfDocument(content)) as pdf:
            yield pdf
