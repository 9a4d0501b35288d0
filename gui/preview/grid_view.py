"""A workbook or a CSV file as a grid, made from the text that the library holds."""

import csv
import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QAbstractTableModel, QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QTableView, QWidget

from docgrove.engine.records import Span
from docgrove.gui.table import ROOT, Index
from docgrove.gui.theme import CURRENT_HIT, HIT
from docgrove.gui.widgets import column, named, row, styled, tabs
from docgrove.gui.wording import as_caption, as_tooltip, shortened
from docgrove.importers.markup import row_line, sheet_text

_BLOCK = re.compile(r"(?:^|(?<=\n\n))([^\t\n]*)\t\n((?:.+\n?)+)")
_NUMBER = re.compile(r"[-+(]?[$£€]? ?\d[\d.,' ]*[%)€]?")
_WIDEST_COLUMN = 260
_ROWS_MEASURED, _COLUMNS_MEASURED = 30, 30


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[str]
    # Where each row starts in the text, and the last one ends.
    starts: list[int]
    width: int


def csv_as_sheet(text: str) -> str:
    """In the form of a workbook's text, or unchanged if it is no table."""
    with suppress(csv.Error):
        # The one on most lines, since titles may come first. A comma may be a decimal point.
        lines = text[:10_000].splitlines()
        delimiter = max("\t;|,", key=lambda sign: sum(sign in line for line in lines))
        rows = csv.reader(io.StringIO(text), delimiter=delimiter)
        return sheet_text("", map(row_line, rows))
    return text


class Workbook:
    def __init__(self, text: str, hits: Sequence[Span] = (), best: int = 0) -> None:
        self.sheets: list[Sheet] = []
        end = 0
        for block in _BLOCK.finditer(text):
            self._add(block[1], block[2], block.start(2))
            end = block.end()
        if self.sheets and text[end:].strip():
            self._add("Notes", text[end:].lstrip("\n"), len(text) - len(text[end:].lstrip("\n")))
        self.hits = [start for start, _ in hits if self._sheet_at(start) is not None]
        self.best_hit = max(bisect_right(self.hits, best) - 1, 0)

    def place_of(self, hit: int) -> tuple[int, int, int]:
        """Its sheet, row and column."""
        at = self.hits[hit]
        sheet = self.sheets[number := self._sheet_at(at) or 0]
        line = bisect_right(sheet.starts, at) - 1
        return number, line, sheet.rows[line].count("\t", 0, at - sheet.starts[line])

    def hits_between(self, start: int, end: int) -> range:
        return range(bisect_left(self.hits, start), bisect_left(self.hits, end))

    def _add(self, name: str, text: str, start: int) -> None:
        rows = text.rstrip("\n").split("\n")
        starts = list(accumulate((len(line) + 1 for line in rows), initial=start))
        self.sheets.append(Sheet(name, rows, starts, 1 + max(line.count("\t") for line in rows)))

    def _sheet_at(self, at: int) -> int | None:
        return next(
            (n for n, s in enumerate(self.sheets) if s.starts[0] <= at < s.starts[-1]), None
        )


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.book = Workbook("")
        self.sheet = Sheet("", [], [], 0)
        self.current = -1

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.sheet.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        # An empty last column takes the spare room, and headings run on into it.
        return self.sheet.width + (self.sheet.width > 1)

    def data(self, index: Index, role: int = 0) -> object:
        roles = Qt.ItemDataRole
        if role not in _ROLES:
            return None
        *before, text = self.sheet.rows[index.row()].split("\t")[: index.column() + 1]
        if len(before) < index.column() or not text:
            return None
        if role == roles.BackgroundRole:
            start = self.sheet.starts[index.row()] + sum(map(len, before)) + len(before)
            hits = self.book.hits_between(start, start + len(text))
            return CURRENT_HIT if self.current in hits else HIT if hits else None
        if role == roles.TextAlignmentRole:
            flags = Qt.AlignmentFlag
            return flags.AlignRight | flags.AlignVCenter if _NUMBER.fullmatch(text) else None
        return text[:1000] if role == roles.DisplayRole else as_tooltip(text)


_ROLES = {
    Qt.ItemDataRole.DisplayRole,
    Qt.ItemDataRole.ToolTipRole,
    Qt.ItemDataRole.BackgroundRole,
    Qt.ItemDataRole.TextAlignmentRole,
}


class GridView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._cells = _Cells(self)
        self.table = styled(named(QTableView(), "Cells of the sheet"), "grid")
        self.table.setModel(self._cells)
        self.table.setWordWrap(False)
        self.table.setTabKeyNavigation(False)
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        # Empty rows and columns are not stored, so numbers and letters would mislead.
        self.table.horizontalHeader().hide()
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.sheets = tabs("Sheets")
        self.sheets.setUsesScrollButtons(True)
        self.setLayout(column(self.table, row(self.sheets, margins=(8, 0, 8, 0)), spacing=0))
        self.setFocusProxy(self.table)
        self.sheets.currentChanged.connect(self._show_sheet)

    @property
    def hit_count(self) -> int:
        return len(self._cells.book.hits)

    @property
    def best_hit(self) -> int:
        return self._cells.book.best_hit

    def show_workbook(self, book: Workbook) -> None:
        self._cells.book, self._cells.current = book, -1
        with QSignalBlocker(self.sheets):
            while self.sheets.count():
                self.sheets.removeTab(0)
            for sheet in book.sheets:
                self.sheets.addTab(as_caption(shortened(sheet.name, 24)))
        self.sheets.setVisible(len(book.sheets) > 1)
        self._show_sheet(0)

    def show_hit(self, hit: int) -> None:
        sheet, line, cell = self._cells.book.place_of(hit)
        self._cells.current = hit
        self.sheets.setCurrentIndex(sheet)
        self.table.scrollTo(self._cells.index(line, cell))
        self.table.viewport().update()

    def _show_sheet(self, number: int) -> None:
        self._cells.beginResetModel()
        sheet = self._cells.sheet = self._cells.book.sheets[number]
        self._cells.endResetModel()
        self.table.clearSpans()
        self.table.scrollTo(self._cells.index(0, 0))
        # A row of one cell is a heading or a note, which runs on over its empty neighbours.
        rows = [line.split("\t") for line in sheet.rows[:_ROWS_MEASURED]]
        for line, cells in enumerate(rows):
            if len(cells) == 1 < sheet.width:
                self.table.setSpan(line, 0, 1, sheet.width + 1)
        rows = [cells for cells in rows if len(cells) > 1] or rows
        measure = self.fontMetrics().horizontalAdvance
        for at in range(min(sheet.width, _COLUMNS_MEASURED)):
            widest = max(
                (cells[at][:200] for cells in rows if at < len(cells)), key=len, default=""
            )
            self.table.setColumnWidth(at, min(measure(widest) + 20, _WIDEST_COLUMN))
        self.table.setColumnWidth(sheet.width, 1)
