"""The tags and saved searches, below the tree. Choosing one searches for it."""

import json
from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from docgrove.engine.records import Status
from docgrove.gui.icons import icon
from docgrove.gui.panes.document_list import DOCUMENTS_TYPE
from docgrove.gui.widgets import styled
from docgrove.gui.wording import as_tooltip

_MOST_ROWS = 7


@dataclass(frozen=True)
class Shortcut:
    name: str
    query: str
    # A tag's number of documents. None for a saved search.
    size: int | None = None

    @property
    def is_tag(self) -> bool:
        return self.size is not None


class Shortcuts(QTreeWidget):
    chosen = Signal(str)
    # The documents' ids, and the tag that they were dropped on.
    documents_dropped = Signal(list, str)

    def __init__(self) -> None:
        super().__init__()
        self._shown: list[Shortcut] = []
        styled(self, "sidebar").setAccessibleName("Tags and saved searches")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(18)
        self.setIconSize(QSize(16, 16))
        self.setAcceptDrops(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.itemSelectionChanged.connect(self._choose)

    @property
    def current(self) -> Shortcut | None:
        return next(map(self._shortcut_of, self.selectedItems()), None)

    def show_status(self, status: Status, query: str | None) -> bool:
        """Marks the one that is being searched for. Says whether there are any."""
        shortcuts = [Shortcut(name, f'tag:"{name}"', size) for name, size in status.tags]
        shortcuts += (Shortcut(name, saved) for name, saved in status.searches)
        with QSignalBlocker(self):
            if shortcuts != self._shown:
                self._shown = shortcuts
                self._rebuild()
            if not (self.current and self.current.query == query):
                self.clearSelection()
                at = next((n for n, each in enumerate(shortcuts) if each.query == query), None)
                if at is not None and (item := self.topLevelItem(at)):
                    self.setCurrentItem(item)
        return bool(shortcuts)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(DOCUMENTS_TYPE))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(bool(self._tag_under(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        if tag := self._tag_under(event):
            event.acceptProposedAction()
            ids = json.loads(bytes(event.mimeData().data(DOCUMENTS_TYPE).data()))
            self.documents_dropped.emit(ids, tag)

    def _rebuild(self) -> None:
        self.clear()
        for each in self._shown:
            item = QTreeWidgetItem(self, [each.name, f"{each.size:,} " if each.is_tag else ""])
            item.setIcon(0, icon("tag" if each.is_tag else "magnifying-glass"))
            item.setToolTip(0, as_tooltip(each.query))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setForeground(1, self.palette().placeholderText())
        self.ensurePolished()
        self.setFixedHeight(max(self.sizeHintForRow(0), 0) * min(len(self._shown), _MOST_ROWS) + 2)

    def _choose(self) -> None:
        if self.current:
            self.chosen.emit(self.current.query)

    def _shortcut_of(self, item: QTreeWidgetItem) -> Shortcut:
        return self._shown[self.indexOfTopLevelItem(item)]

    def _tag_under(self, event: QDropEvent) -> str | None:
        item = self.itemAt(event.position().toPoint())
        return self._shortcut_of(item).name if item and self._shortcut_of(item).is_tag else None
