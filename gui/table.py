"""A read-only table of any length, whose cells are worked out as they come into view."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyleOptionViewItem, QTableView

from docgrove.gui.wording import as_tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Columns = dict[str, Callable[[Any], str]]


class _Cells(QAbstractTableModel):
    def __init__(self, columns: Columns, parent: QTableView) -> None:
        super().__init__(parent)
        self.records: Sequence[Any] = ()
        self._heads = list(columns)
        self._cells = list(columns.values())

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.records)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._heads)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        across = orientation == Qt.Orientation.Horizontal
        return self._heads[section] if across and role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> str | None:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self._cells[index.column()](self.records[index.row()])
        return text if role == Qt.ItemDataRole.DisplayRole else as_tooltip(text)


class RowView(QTableView):
    """Rows of one height. A list or tree view would visit every row to lay them out."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Home and End go to the first and the last row, as in a list."""
        if action in (self.CursorAction.MoveHome, self.CursorAction.MoveEnd):
            modifiers |= Qt.KeyboardModifier.ControlModifier
        return super().moveCursor(action, modifiers)

    def keyboardSearch(self, search: str) -> None:
        """Off, because it would read every row."""


class Table(RowView):
    def __init__(self, name: str, columns: Columns, if_empty: str = "") -> None:
        super().__init__(name)
        self._if_empty = if_empty
        self._model = _Cells(columns, self)
        self.setModel(self._model)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

    @property
    def records(self) -> Sequence[Any]:
        return self._model.records

    def show_records(self, records: Sequence[Any], if_empty: str = "") -> None:
        self._if_empty = if_empty or self._if_empty
        self._model.beginResetModel()
        self._model.records = records
        self._model.endResetModel()

    def current_record(self) -> Any:
        index = self.currentIndex()
        return self.records[index.row()] if index.isValid() else None

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.records:
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                painter.drawText(
                    self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, self._if_empty
                )


def draw_row_background(painter: QPainter, option: QStyleOptionViewItem, gutter: int) -> None:
    """With the marks of selection and focus, and a line under all but the gutter."""
    area, palette = option.rect, option.palette
    if option.state & QStyle.StateFlag.State_Selected:
        painter.fillRect(area, palette.midlight())
    if option.state & QStyle.StateFlag.State_HasFocus:
        painter.fillRect(area.x(), area.y(), 3, area.height(), palette.highlight())
    painter.fillRect(gutter, area.bottom(), area.width(), 1, palette.window())


def draw_elided(
    painter: QPainter, text: str, area: QRect, cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight
) -> str:
    """Gives what fitted."""
    fitted = painter.fontMetrics().elidedText(text[:400], cut, area.width())
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, fitted)
    return fitted
