"""The list of documents, with sortable columns, folded rows, and dragging."""

import json
from collections.abc import Mapping

from PySide6.QtCore import QItemSelectionModel, QMimeData, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QDrag, QKeyEvent, QMouseEvent, QResizeEvent, QStandardItemModel
from PySide6.QtWidgets import QApplication, QHeaderView, QWidget

from docgrove.engine.records import counted
from docgrove.engine.views.records import Listing
from docgrove.gui.operations import Operations
from docgrove.gui.panes.rows import GUTTER, PADDING, RowPainter, Rows
from docgrove.gui.table import RowView
from docgrove.gui.widgets import column, label, named, styled

DOCUMENTS_TYPE = "application/x-docgrove-documents"
# Each column's name, and a text as wide as it should be.
COLUMNS = {
    "Title": "",
    "Origin": "Alexandra Morrison",
    "Date": "28 May 2028 ",
    "Type": "DOCX",
    "Name": "invoice-12.pdf",
}

_FOLDER = "Folder or site"
_ORIGIN, _TYPE, _NAME = 1, 3, 4
_ROOM_FOR_ORIGIN, _ROOM_FOR_NAME = 460, 580


class _View(RowView):
    dragged = Signal()
    opened = Signal()

    def __init__(self, rows: Rows) -> None:
        super().__init__("Documents")
        self._rows = rows
        self._pressed_at: QPoint | None = None
        self.setModel(rows)
        self.horizontalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(2 * (self.fontMetrics().height() + PADDING + 1))
        self.doubleClicked.connect(self.opened)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.currentIndex().row()
        if row >= 0 and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._rows.set_unfolded(row, event.key() == Qt.Key.Key_Right)
        elif row >= 0 and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        elif self._rows.ids and event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.selectRow(0 if event.key() == Qt.Key.Key_Home else len(self._rows.ids) - 1)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().toPoint()
        if not self._toggle(event):
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._toggle(event):
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        # Qt's own dragging would visit every selected row.
        if self._pressed_at is not None and event.buttons() & Qt.MouseButton.LeftButton:
            distance = (event.position().toPoint() - self._pressed_at).manhattanLength()
            if distance >= QApplication.startDragDistance():
                self._pressed_at = None
                self.dragged.emit()

    def _toggle(self, event: QMouseEvent) -> bool:
        row = self.rowAt(int(event.position().y()))
        if row < 0 or event.position().x() > GUTTER or self._rows.ids[row] not in self._rows.folded:
            return False
        self._rows.set_unfolded(row, self._rows.ids[row] not in self._rows.unfolded)
        return True


class DocumentList(QWidget):
    document_chosen = Signal(int)
    selection_changed = Signal()
    sort_changed = Signal()

    def __init__(self, operations: Operations) -> None:
        super().__init__()
        self.rows = Rows(operations, self)
        self._listing = Listing()
        self._origins: Mapping[str, int] = {"from": 1}
        self._set_aside: tuple[int, Qt.SortOrder] | None = None
        self.view = styled(_View(self.rows), "bare")
        self.header = self._make_header()
        self.view.setItemDelegate(RowPainter(self.rows, self.header))
        self.setLayout(column(self.header, self.view, spacing=0))
        self.setFocusProxy(self.view)

        selection = self.view.selectionModel()
        selection.selectionChanged.connect(self.selection_changed)
        selection.currentChanged.connect(self._choose)
        self.view.clicked.connect(self._choose)
        self.view.dragged.connect(self._drag)

    @property
    def order(self) -> tuple[str | None, bool]:
        """The column to sort by, if any, and whether downwards."""
        section = self.header.sortIndicatorSection()
        if section < 0:
            return None, False
        descending = self.header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return list(COLUMNS)[section].lower(), descending

    def sort_by(self, section: int) -> None:
        """As a click on the column does: up, then down. Below 0 is the order as given."""
        again = self.header.sortIndicatorSection() == section and not self.order[1]
        order = Qt.SortOrder.DescendingOrder if again else Qt.SortOrder.AscendingOrder
        self.header.setSortIndicator(section, order)

    def set_searching(self, searching: bool) -> None:
        """Results start best first, and the library's own order comes back after them."""
        header = self.header
        with QSignalBlocker(header):
            if searching and self._set_aside is None:
                self._set_aside = header.sortIndicatorSection(), header.sortIndicatorOrder()
                header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            elif not searching and self._set_aside:
                header.setSortIndicator(*self._set_aside)
                self._set_aside = None

    def show_listing(self, listing: Listing, keep_place: bool, unfolded: bool) -> None:
        self._origins, self.rows.folders = listing.origins, listing.folders
        self._fit_columns()
        if listing == self._listing and unfolded == self.rows.show_locations:
            return
        row, bar = self.view.currentIndex().row(), self.view.verticalScrollBar()
        current = self.rows.ids[row] if row >= 0 else None
        scrolled, was_in_view = bar.value() if keep_place else 0, self._is_in_view(row)
        has_grown, self._listing = len(listing.ids) > len(self._listing.ids), listing
        self.rows.show_listing(listing, unfolded)
        self.view.updateGeometries()
        bar.setValue(scrolled)
        if keep_place and current in self.rows.ids:
            now = self.rows.ids.index(current)
            # The first row is chosen unasked, so arrivals may push it out of view.
            is_pushed_out = has_grown and was_in_view and not self._is_in_view(now)
            row = 0 if is_pushed_out and not row else now
        if self.rows.ids:
            row = min(max(row, 0), len(self.rows.ids) - 1) if keep_place else 0
            # The view's own way would heed any Ctrl or Shift that is held down.
            alone = QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.view.selectionModel().setCurrentIndex(self.rows.index(row), alone)
        bar.setValue(scrolled)
        if keep_place and was_in_view and not self._is_in_view(row):
            self.view.scrollTo(self.rows.index(row), RowView.ScrollHint.PositionAtCenter)
        self.selection_changed.emit()

    def has_selection(self) -> bool:
        return not self.view.selectionModel().selection().isEmpty()

    def selected(self) -> list[int]:
        """With the documents that are folded behind the selected rows."""
        rows = self.rows
        spans = self.view.selectionModel().selection().toList()
        ids = [each for span in spans for each in rows.ids[span.top() : span.bottom() + 1]]
        closed = (rows.folded.keys() - rows.unfolded).intersection(ids)
        return ids + [each for head in closed for each in rows.folded[head]]

    def drag_load(self) -> QMimeData:
        load = QMimeData()
        load.setData(DOCUMENTS_TYPE, json.dumps(self.selected()).encode())
        return load

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()

    def _is_in_view(self, row: int) -> bool:
        return self.view.visualRect(self.rows.index(row)).intersects(self.view.viewport().rect())

    def _fit_columns(self) -> None:
        """Where nearly all are files, their names tell their types too."""
        header, origins = self.header, self._origins
        commonest = sorted(origins, key=origins.__getitem__, reverse=True)[:2]
        caption = " or ".join(commonest).replace("from", "sender").capitalize()
        header.model().setHeaderData(
            _ORIGIN, Qt.Orientation.Horizontal, "From" if commonest == ["from"] else caption
        )
        are_files = origins.get("from", 0) < 0.2 * sum(origins.values())
        has_names = are_files and self.width() >= _ROOM_FOR_NAME
        widest = _FOLDER if are_files else COLUMNS["Origin"]
        header.resizeSection(_ORIGIN, self.fontMetrics().horizontalAdvance(widest) + 12)
        # Copies have no origins, since each row shows where it lies.
        header.setSectionHidden(_ORIGIN, self.width() < _ROOM_FOR_ORIGIN or not origins)
        header.setSectionHidden(_TYPE, has_names)
        header.setSectionHidden(_NAME, not has_names)

    def _make_header(self) -> QHeaderView:
        header = named(QHeaderView(Qt.Orientation.Horizontal), "Sort by")
        names = QStandardItemModel(header)
        names.setHorizontalHeaderLabels(list(COLUMNS))
        header.setModel(names)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setFixedHeight(self.fontMetrics().height() + 10)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for section, widest in enumerate(COLUMNS.values()):
            room = 28 if section >= _TYPE else 12
            header.resizeSection(section, self.fontMetrics().horizontalAdvance(widest) + room)
        header.sortIndicatorChanged.connect(self.sort_changed)
        return header

    def _choose(self) -> None:
        if (row := self.view.currentIndex().row()) >= 0:
            self.document_chosen.emit(self.rows.ids[row])

    def _drag(self) -> None:
        if count := len(self.selected()):
            tag = label(counted(count, "document"), "notice")
            tag.setMargin(6)
            drag = QDrag(self)
            drag.setMimeData(self.drag_load())
            drag.setPixmap(tag.grab())
            drag.setHotSpot(QPoint(-12, -8))
            drag.exec(Qt.DropAction.MoveAction)
