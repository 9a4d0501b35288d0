"""The rows of the list, and how they are drawn. Only those that come into view are read."""

import os
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QAbstractListModel, QObject, QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPalette, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from docgrove.engine.library.library import Library
from docgrove.engine.records import Entry, Snippet
from docgrove.engine.views.records import Listing
from docgrove.gui.icons import format_icon, icon
from docgrove.gui.operations import Operations
from docgrove.gui.scope import Search
from docgrove.gui.table import ROOT, Index, draw_elided, draw_row_background
from docgrove.gui.theme import HIT
from docgrove.gui.wording import (
    as_tooltip,
    byline,
    copy_captions,
    day,
    kind,
    location,
    person,
    qt_spans,
)

_READ_AHEAD = 30
_MOST_KEPT = 3000
# Room on the left for the icon, or for the arrow and count of a folded row.
GUTTER = 40
PADDING = 6

_NESTING = 20
_CELL_MARGIN = 8
_LONGEST_PASSAGE = 300
_LEAD_IN = 24
_AT_END, _IN_MIDDLE = Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideMiddle


class Rows(QAbstractListModel):
    def __init__(self, operations: Operations, parent: QObject) -> None:
        super().__init__(parent)
        self._operations = operations
        self.ids: list[int] = []
        self.folded: Mapping[int, tuple[int, ...]] = {}
        self.unfolded: set[int] = set()
        self.nested: set[int] = set()
        self.folders: Mapping[str, str] = {}
        # Copies differ by where they are, so that is shown in place of their text.
        self.show_locations = False
        self._search: Search | None = None
        self._entries: dict[int, Entry] = {}
        self._snippets: dict[int, Snippet] = {}
        # Rows stay on show while they are read again, so that the list does not flicker.
        self._fresh: set[int] = set()
        self._missed: list[int] = []
        self._fetcher = QTimer(self, singleShot=True, interval=0)
        self._fetcher.timeout.connect(self._fetch)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.ids)

    def data(self, index: Index, role: int = 0) -> str | None:
        roles = Qt.ItemDataRole
        if role not in (roles.DisplayRole, roles.AccessibleTextRole, roles.ToolTipRole):
            return None
        if not (entry := self.entry(index.row())):
            return None
        if role == roles.ToolTipRole:
            place = location(entry.path, entry.part)
            return as_tooltip(f"{entry.title}\n{byline(entry)}\n{place}")
        return entry.title if role == roles.DisplayRole else f"{entry.title}, {byline(entry)}"

    def show_listing(self, listing: Listing, unfolded: bool) -> None:
        self.beginResetModel()
        self.folded = listing.folded
        self.unfolded = set(listing.folded) if unfolded else set()
        self.nested = {each for head in self.unfolded for each in listing.folded[head]}
        self.ids = list(listing.ids)
        if unfolded:
            self.ids = [each for head in self.ids for each in (head, *listing.folded[head])]
        self.show_locations = unfolded
        self.endResetModel()

    def read_again(self, search: Search | None) -> None:
        self._search = search
        self._fresh.clear()
        if not search:
            self._snippets.clear()
        self._operations.forget("rows", "snippets")
        self._repaint()

    def entry(self, row: int) -> Entry | None:
        """None until it has been read, which asking for it brings about."""
        document = self.ids[row]
        if document not in self._fresh:
            self._missed.append(row)
            self._fetcher.start()
        return self._entries.get(document)

    def origin(self, entry: Entry) -> str:
        """The sender for mail, the site for a saved page, and the folder for any other file."""
        if entry.format == "email" or entry.parent:
            return ", ".join(map(person, entry.authors[:3]))
        folder = entry.path.rpartition(os.sep)[0]
        return entry.site or self.folders.get(folder) or os.path.basename(folder)

    def passage(self, entry: Entry) -> Snippet:
        """What is shown under the title."""
        if self.show_locations:
            ids = (
                entry.copy_of or entry.id,
                *self.folded.get(entry.copy_of or 0, ())[:_READ_AHEAD],
            )
            copies = {one.id: one for one in (*filter(None, map(self._entries.get, ids)), entry)}
            return Snippet(copy_captions(list(copies.values()))[entry.id])
        return self._snippets.get(entry.id) or Snippet(entry.abstract or entry.excerpt)

    def lacking(self, entry: Entry) -> str:
        """What a partial match says about itself."""
        words = self._search.results.lacking.get(entry.id) if self._search else None
        return f"lacks {', '.join(words)}" if words else ""

    def set_unfolded(self, row: int, unfolded: bool) -> None:
        head = self.ids[row]
        behind = self.folded.get(head)
        if not behind or unfolded == (head in self.unfolded):
            return
        self.unfolded ^= {head}
        self.nested ^= set(behind)
        if unfolded:
            self.beginInsertRows(ROOT, row + 1, row + len(behind))
            self.ids[row + 1 : row + 1] = behind
            self.endInsertRows()
        else:
            self.beginRemoveRows(ROOT, row + 1, row + len(behind))
            del self.ids[row + 1 : row + 1 + len(behind)]
            self.endRemoveRows()

    def _fetch(self) -> None:
        latest = self._missed[-1]
        first = min(row for row in self._missed if abs(row - latest) <= _READ_AHEAD)
        self._missed.clear()
        wanted = self.ids[first : latest + _READ_AHEAD] + self.ids[max(0, first - 5) : first]
        self._operations.ask(
            "rows", lambda library: library.entries(wanted), partial(self._take_entries, wanted)
        )

    def _take_entries(self, wanted: list[int], entries: list[Entry]) -> None:
        if len(self._entries) > _MOST_KEPT:
            for kept in (self._entries, self._snippets, self._fresh):
                kept.clear()
        self._entries.update((entry.id, entry) for entry in entries)
        self._fresh.update(wanted)
        self._repaint()
        if search := self._search:
            ids = [entry.id for entry in entries]

            def read(library: Library) -> dict[int, Snippet]:
                snippets = library.snippets(search.query, ids, search.results.widened)
                return dict(zip(ids, snippets, strict=False))

            self._operations.ask("snippets", read, self._take_snippets)

    def _take_snippets(self, snippets: dict[int, Snippet]) -> None:
        self._snippets.update(snippets)
        self._repaint()

    def _repaint(self) -> None:
        if self.ids:
            self.dataChanged.emit(self.index(0), self.index(len(self.ids) - 1))


class RowPainter(QStyledItemDelegate):
    def __init__(self, rows: Rows, header: QHeaderView) -> None:
        super().__init__(header)
        self._rows = rows
        self._header = header

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, palette = option.rect, option.palette
        painter.save()
        draw_row_background(painter, option, GUTTER)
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
            lower = upper.translated(0, height)
            if lacking := self._rows.lacking(entry):
                lower.setRight(_draw_remark(painter, lacking, lower))
            _draw_passage(painter, self._rows.passage(entry), lower, palette)
            upper.setRight(title_end)
            font = QFont(option.font)
            font.setBold(bool(entry.unread))
            painter.setFont(font)
            painter.setPen(palette.text().color())
            draw_elided(painter, entry.title, upper)
        painter.restore()

    def _draw_gutter(self, painter: QPainter, entry: Entry, line: QRect) -> None:
        picture = icon("paperclip") if entry.parent else format_icon(entry.format)
        picture = icon("star") if entry.flagged else picture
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
        is_message = entry.format == "email"
        name = "" if is_message else os.path.basename(entry.part or entry.path)
        cells = (self._rows.origin(entry), day(entry.date), kind(entry.format), name)
        start = line.right()
        for section, text in reversed(list(enumerate(cells, start=1))):
            if text and not self._header.isSectionHidden(section):
                start = self._header.sectionViewportPosition(section)
                width = self._header.sectionSize(section) - _CELL_MARGIN
                area = QRect(
                    start + _CELL_MARGIN, line.y(), width - _CELL_MARGIN // 2, line.height()
                )
                # The header runs on over the scroll bar.
                area.setRight(min(area.right(), line.right()))
                font = painter.font()
                # A file's own time is only a guess at its date.
                font.setItalic(section == 2 and entry.date_from == "file")
                painter.save()
                painter.setFont(font)
                draw_elided(painter, text, area, _AT_END if is_message else _IN_MIDDLE)
                painter.restore()
        return start


def _draw_remark(painter: QPainter, text: str, line: QRect) -> int:
    """In italics at the end of the line, of which it may take half. Gives where the rest ends."""
    painter.save()
    font = painter.font()
    font.setItalic(True)
    painter.setFont(font)
    width = min(painter.fontMetrics().horizontalAdvance(text) + 2, line.width() // 2)
    draw_elided(painter, text, line.adjusted(line.width() - width, 0, 0, 0))
    painter.restore()
    return line.right() - width - 2 * _CELL_MARGIN


def _draw_passage(painter: QPainter, passage: Snippet, area: QRect, palette: QPalette) -> None:
    if not passage.marks:
        draw_elided(painter, " ".join(passage.text[:_LONGEST_PASSAGE].split()), area)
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
