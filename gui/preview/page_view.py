"""A PDF or a scan as pages. Only those in view are drawn."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea

from docgrove.engine.library.library import Library
from docgrove.engine.records import Span
from docgrove.gui.operations import Operations
from docgrove.gui.preview.pdf import PageHit, draw_page, find_hits, find_hits_by_ocr, scanned_pages
from docgrove.gui.scope import Search
from docgrove.gui.theme import CURRENT_HIT, HIT
from docgrove.gui.widgets import styled

# Round each page, as a share of its width.
_GAP = 0.025
_PAGES_KEPT = 12
_PAGES_SEARCHED_AT_ONCE = 10
_PAGES_READ_BY_OCR = 20


class PageView(QAbstractScrollArea):
    hits_found = Signal()

    def __init__(self, operations: Operations) -> None:
        super().__init__()
        self._operations = operations
        self._content = b""
        self._shapes: Sequence[float] = ()
        # Where each page starts, and the last ends, in page widths.
        self._tops = [0.0]
        self._zoom = 1.0
        # Each with the width that it was drawn for.
        self.images: dict[int, tuple[int, QImage]] = {}
        self._drawing: tuple[int, int] | None = None
        self.hits: list[PageHit] = []
        self._best_passage = ""
        self._current: PageHit | None = None
        styled(self, "bare").setAccessibleName("Pages of the document")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(40)

    @property
    def hit_count(self) -> int:
        return len(self.hits)

    @property
    def best_hit(self) -> int:
        """The first, until the pages have been searched as far as the best passage."""
        # A cue is shorter where its page ends.
        fits = [len(hit.cue) * self._best_passage.startswith(hit.cue) for hit in self.hits]
        return fits.index(max(fits)) if fits else 0

    def show_pdf(
        self, content: bytes, shapes: Sequence[float], search: Search | None, best_passage: str = ""
    ) -> None:
        self._best_passage = best_passage
        self._operations.forget("page", "page hits")
        if content != self._content:
            self._content, self._shapes, self.images = content, shapes, {}
            self._tops = list(accumulate((shape + _GAP for shape in shapes), initial=_GAP))
            self.verticalScrollBar().setValue(0)
        self.hits, self._current, self._drawing = [], None, None
        self._fit()
        if search and shapes:
            self._search_from(0, search)

    def show_hit(self, hit: int) -> None:
        self._current = found = self.hits[hit]
        centre, view = self._on_page(found.page, found.boxes[0]).center(), self.viewport().rect()
        for bar, offset in (
            (self.verticalScrollBar(), centre.y() - view.height() / 3),
            (self.horizontalScrollBar(), centre.x() - view.width() / 2),
        ):
            bar.setValue(bar.value() + round(offset))
        self.viewport().update()

    def zoom(self, factor: float) -> None:
        self._zoom = min(max(self._zoom * factor, 1.0), 4.0)
        self._fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.0015 ** event.angleDelta().y())
        else:
            super().wheelEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        top, bottom = (
            bisect_right(self._tops, (self.verticalScrollBar().value() + y) / self._page_width)
            for y in (0, self.viewport().height())
        )
        in_view = range(max(top - 1, 0), min(bottom, len(self._shapes)))
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(event.rect(), self.palette().mid())
            for page in in_view:
                area = self._on_page(page, QRectF(0, 0, 1, 1))
                painter.fillRect(area, Qt.GlobalColor.white)
                if page in self.images:
                    painter.drawImage(area, self.images[page][1])
            for hit in self.hits:
                for box in hit.boxes if hit.page in in_view else ():
                    area = self._on_page(hit.page, box).adjusted(-1, -1, 1, 1)
                    painter.fillRect(area, CURRENT_HIT if hit is self._current else HIT)
        self._draw_missing(in_view)

    @property
    def _page_width(self) -> int:
        return max(1, round(self.viewport().width() * self._zoom / (1 + 2 * _GAP)))

    def _on_page(self, page: int, box: QRectF) -> QRectF:
        width = self._page_width
        height = round(width * self._shapes[page])
        left = round(_GAP * width) - self.horizontalScrollBar().value()
        top = round(self._tops[page] * width) - self.verticalScrollBar().value()
        x, y = left + box.x() * width, top + box.y() * height
        return QRectF(x, y, box.width() * width, box.height() * height)

    def _fit(self) -> None:
        view = self.viewport().size()
        for bar, whole, seen in (
            (self.verticalScrollBar(), self._tops[-1] * self._page_width, view.height()),
            (self.horizontalScrollBar(), view.width() * self._zoom, view.width()),
        ):
            share = bar.value() / max(bar.maximum() + bar.pageStep(), 1)
            bar.setPageStep(seen)
            bar.setMaximum(max(0, round(whole) - seen))
            bar.setValue(round(share * whole))
        self.viewport().update()

    def _draw_missing(self, in_view: range) -> None:
        pixels = round(self._page_width * self.devicePixelRatio())
        missing = [page for page in in_view if self.images.get(page, (0,))[0] != pixels]
        if missing and self._drawing != (missing[0], pixels):
            self._drawing = (missing[0], pixels)
            content = self._content
            self._operations.ask(
                "page",
                lambda library: draw_page(content, missing[0], pixels),
                partial(self._take_image, in_view, missing[0], pixels),
                # A damaged page stays blank, and the others are still drawn.
                lambda sentence: self._take_image(in_view, missing[0], pixels, QImage()),
            )

    def _take_image(self, in_view: range, page: int, pixels: int, image: QImage) -> None:
        if len(self.images) >= _PAGES_KEPT:
            self.images = {kept: self.images[kept] for kept in in_view if kept in self.images}
        self.images[page] = (pixels, image)
        self._drawing = None
        self.viewport().update()

    def _search_from(self, first: int, search: Search) -> None:
        """A few pages at a time, so that a long book opens at its first hit without a wait."""
        content = self._content
        pages = range(first, min(first + _PAGES_SEARCHED_AT_ONCE, len(self._shapes)))

        def find(library: Library) -> tuple[list[PageHit], int]:
            """OCR takes a second or two, so it stops after a page of that."""

            def marks(text: str) -> list[Span]:
                return library.marks(search.query, text, search.results.widened)

            scans = scanned_pages(content, pages)[:1] if first < _PAGES_READ_BY_OCR else []
            stop = scans[0] + 1 if scans else pages.stop
            hits = find_hits(content, range(first, stop), marks)
            if scans and (seen := find_hits_by_ocr(content, scans[0], marks)):
                hits = [hit for hit in hits if hit.page != scans[0]] + seen
            return hits, stop

        def take(found: tuple[list[PageHit], int]) -> None:
            self.hits += found[0]
            self.hits_found.emit()
            self.viewport().update()
            if found[1] < len(self._shapes):
                self._search_from(found[1], search)

        self._operations.ask("page hits", find, take, lambda sentence: take(([], pages.stop)))
