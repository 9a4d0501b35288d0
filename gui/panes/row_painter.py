"""Draws a row of the list: its columns on one line, and a passage right across below them."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPalette, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from docgrove.engine.records import Entry, Snippet
from docgrove.gui.icons import format_icon, icon
from docgrove.gui.offsets import qt_spans
from docgrove.gui.panes.rows import Rows
from docgrove.gui.table import Index
from docgrove.gui.theme import HIT
from docgrove.gui.wording import day, kind, person

# Room on the left for the icon, or for the arrow and count of a folded row.
GUTTER = 40
PADDING = 6

_NESTING = 20
_CELL_MARGIN = 8
_LONGEST_PASSAGE = 300
_LEAD_IN = 24


class RowPainter(QStyledItemDelegate):
    def __init__(self, rows: Rows, header: QHeaderView) -> None:
        super().__init__(header)
        self._rows = rows
        self._header = header

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, palette = option.rect, option.palette
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, palette.midlight())
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(area.x(), area.y(), 3, area.height(), palette.highlight())
        painter.fillRect(GUTTER, area.bottom(), area.width(), 1, palette.window())
        if entry := self._rows.entry(index.row()):
            left = GUTTER + _NESTING * (entry.id in self._rows.nested)
            height = area.height() // 2 - PADDING
            upper = QRect(left, area.y() + PADDING, area.width() - left - _CELL_MARGIN, height)
            small = QFont(option.font)
            small.setPointSizeF(small.pointSizeF() * 0.92)
            painter.setFont(small)
            painter.setPen(palette.placeholderText().color())
            self._draw_gutter(painter, entry, upper)
            title_end = self._draw_columns(painter, entry, upper)
            _draw_passage(painter, self._rows.passage(entry), upper.translated(0, height), palette)
            upper.setRight(title_end)
            painter.setFont(option.font)
            painter.setPen(palette.text().color())
            _draw_text(painter, entry.title, upper)
        painter.restore()

    def _draw_gutter(self, painter: QPainter, entry: Entry, line: QRect) -> None:
        picture = icon("paperclip") if entry.parent else format_icon(entry.format)
        picture.paint(painter, QRect(line.x() - 25, line.center().y() - 7, 16, 16))
        if behind := self._rows.folded.get(entry.id):
            below = QRect(line.x() - GUTTER + 4, line.bottom() + 1, GUTTER - 10, line.height())
            count = str(len(behind) + 1) if len(behind) < 99 else "99+"
            flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(below.adjusted(0, 0, -3, 0), flags, count)
            arrow = icon("caret-down" if entry.id in self._rows.unfolded else "caret-right")
            left = below.right() - painter.fontMetrics().horizontalAdvance(count) - 13
            arrow.paint(painter, QRect(left, below.center().y() - 4, 11, 11))

    def _draw_columns(self, painter: QPainter, entry: Entry, line: QRect) -> int:
        """Gives where the first of them starts, since the title may run on over empty ones."""
        cells = (", ".join(map(person, entry.authors[:3])), day(entry.date), kind(entry.format))
        start = line.right()
        for section, text in reversed(list(enumerate(cells, start=1))):
            if text and not self._header.isSectionHidden(section):
                start = self._header.sectionViewportPosition(section)
                width = self._header.sectionSize(section) - _CELL_MARGIN
                _draw_text(
                    painter, text, QRect(start + _CELL_MARGIN, line.y(), width, line.height())
                )
        return start


def _draw_text(painter: QPainter, text: str, area: QRect) -> None:
    fitted = painter.fontMetrics().elidedText(text[:400], Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, fitted)


def _draw_passage(painter: QPainter, passage: Snippet, area: QRect, palette: QPalette) -> None:
    if not passage.marks:
        _draw_text(painter, " ".join(passage.text[:_LONGEST_PASSAGE].split()), area)
        return
    passage = _from_first_hit(passage)
    metrics = QFontMetrics(painter.font())
    text = metrics.elidedText(passage.text, Qt.TextElideMode.ElideRight, area.width())
    look = QTextCharFormat()
    look.setBackground(HIT)
    look.setForeground(palette.text())
    ranges = []
    for start, end in qt_spans(passage.text, passage.marks):
        ranges.append(marked := QTextLayout.FormatRange())
        marked.start, marked.length, marked.format = start, end - start, look
    layout = QTextLayout(text, painter.font())
    layout.setFormats(ranges)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    top = area.y() + (area.height() - metrics.height()) / 2
    layout.draw(painter, QPointF(area.x(), top), [], QRectF(area))


def _from_first_hit(passage: Snippet) -> Snippet:
    """Drops enough of the start that one line has room for the first hit."""
    text, first = passage.text.replace("\n", " "), passage.marks[0][0]
    if first <= _LEAD_IN:
        return Snippet(text, passage.marks)
    cut = text.find(" ", first - _LEAD_IN, first) + 1 or first - _LEAD_IN
    marks = tuple((start - cut + 1, end - cut + 1) for start, end in passage.marks)
    return Snippet("…" + text[cut:], marks)
