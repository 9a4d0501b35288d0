"""The tree of groups in the left pane, on which documents and groups can be dropped."""

import json
from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QMimeData, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import (
    QDrag,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QIcon,
)
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from docgrove.engine.records import Group, counted
from docgrove.engine.views.records import hues_of
from docgrove.gui.icons import icon, swatch
from docgrove.gui.panes.document_list import DOCUMENTS_TYPE
from docgrove.gui.scope import TO_FILE, Lens, Place, Scope, Shelf
from docgrove.gui.theme import group_colour
from docgrove.gui.widgets import styled
from docgrove.gui.wording import as_tooltip

GROUP_TYPE = "application/x-docgrove-group"

_HEADINGS = {
    Lens.TOPICS: "Topics",
    Lens.FOLDERS: "Folders",
    Lens.CONCEPTS: "Concepts",
    Lens.RESULTS: "Topics of results",
}
_SHELF_ICONS = {
    Shelf.ALL: "books",
    Shelf.INBOX: "tray",
    Shelf.RECENT: "clock",
    Shelf.MISFILED: "question",
    Shelf.UNSORTED: "stack",
    Shelf.COPIES: "copy",
    Shelf.SKIPPED: "eye-slash",
    Shelf.LASSOED: "selection",
}
_AT_THE_TOP = (Shelf.ALL, Shelf.INBOX, Shelf.RECENT)


class _Item(QTreeWidgetItem):
    place: Place | None = None


class GroupTree(QTreeWidget):
    """A group's rows are made when its parent is first opened."""

    place_chosen = Signal(object)
    # The documents' ids, and the group's id or else None for Unsorted.
    documents_dropped = Signal(list, object)
    # The documents' ids, and a folder's path.
    filing_wanted = Signal(list, object)
    group_dropped = Signal(int, int)
    # With the ids of the examples, if any were dropped.
    new_group_wanted = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self._scope = Scope()
        self._shelves: Mapping[Shelf, int] = {}
        self._items: dict[Place, _Item] = {}
        self._new_group: _Item | None = None
        self._drop_target: QTreeWidgetItem | None = None
        self._opened: dict[Lens, set[Place]] = {lens: set() for lens in Lens}
        self._dominant: set[int] = set()
        self._scrolled = dict.fromkeys(Lens, 0)
        styled(self, "sidebar").setAccessibleName("Groups")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(18)
        self.setIconSize(QSize(16, 16))
        self.setDragDropMode(QTreeWidget.DragDropMode.DragDrop)
        self.setAutoExpandDelay(700)
        self.setDropIndicatorShown(False)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.itemExpanded.connect(self._open)
        self.itemCollapsed.connect(lambda item: self._opened[self._scope.lens].discard(item.place))
        self.currentItemChanged.connect(self._choose)
        self.itemClicked.connect(self._ask_for_new_group)
        self.itemActivated.connect(self._ask_for_new_group)

    def show_scope(self, scope: Scope, shelves: Mapping[Shelf, int]) -> None:
        """`shelves` are those to list beside the groups, each with its count."""
        before = self._scope
        self._scope = scope
        with QSignalBlocker(self.selectionModel()):
            if (scope.lens, scope.outline, shelves) != (before.lens, before.outline, self._shelves):
                self._scrolled[before.lens] = self.verticalScrollBar().value()
                self._shelves = shelves
                self._rebuild()
            self._select(
                scope.place, scroll=scope.lens is before.lens and scope.place != before.place
            )
        self.viewport().update()

    def item_of(self, place: Place) -> QTreeWidgetItem:
        return self._items[place]

    def _rebuild(self) -> None:
        scope, lens = self._scope, self._scope.lens
        self.clear()
        self._items, self._new_group, self._drop_target = {}, None, None
        if not scope.outline:
            self._opened[lens].clear()
        groups = scope.outline.tree.groups if scope.outline else ()
        if lens is Lens.FOLDERS and not self._opened[lens]:
            self._opened[lens].update(group.id for group in groups)
        elif lens is Lens.TOPICS:
            # A group with most of the library would hide most of its topics. It opens once.
            total = sum(group.size for group in groups)
            dominant = {group.id for group in groups if group.children and group.size > total / 2}
            self._opened[lens] |= dominant - self._dominant
            self._dominant = dominant
        hues = hues_of(groups)
        for shelf in filter(self._shelves.__contains__, _AT_THE_TOP):
            self._add_shelf(shelf)
        if lens is Lens.TOPICS:
            self._add_heading("My groups")
            self._add_groups([group for group in groups if group.taught], hues)
            self._new_group = self._add_remark("New group…", icon("plus"))
            self._new_group.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self._new_group.setToolTip(
                0, "Drop a few examples here, and similar documents join them"
            )
        self._add_heading(_HEADINGS[lens])
        topics = [group for group in groups if not group.taught]
        self._add_groups(topics, hues)
        if not topics:
            none = "None yet" if lens is Lens.TOPICS else "None"
            self._add_remark(none if scope.outline else "Working them out…", QIcon())
        self._add_remark("", QIcon()).setSizeHint(0, QSize(0, 10))
        for shelf in self._shelves:
            if shelf not in _AT_THE_TOP:
                self._add_shelf(shelf)
        widest = f"{max(self._shelves.values()):,}"
        self.setColumnWidth(1, self.fontMetrics().horizontalAdvance(widest) + 18)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(self._scrolled[lens])

    def _add_heading(self, text: str) -> None:
        item = self._add_remark(text.upper(), QIcon())
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.8)
        font.setBold(True)
        item.setFont(0, font)
        item.setSizeHint(0, QSize(0, self.fontMetrics().height() + 14))
        item.setTextAlignment(0, Qt.AlignmentFlag.AlignBottom)

    def _add_remark(self, text: str, picture: QIcon) -> _Item:
        item = _Item(self, [text])
        item.setIcon(0, picture)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setForeground(0, self.palette().placeholderText())
        item.setFirstColumnSpanned(True)
        return item

    def _add_shelf(self, shelf: Shelf) -> None:
        item = self._make_item(shelf, self._scope.shelf_name(shelf), self._shelves[shelf])
        item.setIcon(0, icon(_SHELF_ICONS[shelf]))
        if shelf in TO_FILE and not self._shelves[shelf]:
            item.setText(1, "")
        self.addTopLevelItem(item)

    def _add_groups(self, groups: list[Group], hues: Mapping[int, int]) -> None:
        for group in groups:
            item = self._add_group(self.invisibleRootItem(), group)
            if self._scope.lens is not Lens.FOLDERS:
                item.setIcon(0, swatch(group_colour(hues[group.id], self.palette()).name()))

    def _add_group(self, parent: QTreeWidgetItem, group: Group) -> _Item:
        size = self._scope.outline.folders.size(group) if self._scope.outline else group.size
        item = self._make_item(group.id, group.label + " · new" * group.new, size)
        item.setToolTip(0, as_tooltip(f"{group.label}\n{', '.join(group.keywords)}".strip()))
        if self._scope.outline and self._scope.lens is Lens.FOLDERS:
            writable = group.id in self._scope.outline.folders.writable
            item.setIcon(0, icon("folder" if writable else "envelope-simple"))
        if group.new:
            item.setForeground(0, self.palette().link())
        if group.children:
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        parent.addChild(item)
        item.setExpanded(group.id in self._opened[self._scope.lens])
        return item

    def _make_item(self, place: Place, name: str, count: int) -> _Item:
        item = self._items[place] = _Item([name, f"{count:,} "])
        item.place = place
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setForeground(1, self.palette().placeholderText())
        item.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, counted(count, "document"))
        return item

    def _open(self, item: _Item) -> None:
        if self._scope.outline and isinstance(item.place, int):
            self._opened[self._scope.lens].add(item.place)
            if not item.childCount():
                for child in self._scope.outline.groups[item.place].children:
                    self._add_group(item, child)

    def _select(self, place: Place, scroll: bool) -> None:
        if self._scope.outline and self._scope.group:
            for ancestor in self._scope.outline.path(self._scope.group.id)[:-1]:
                self._open(self._items[ancestor.id])
                self._items[ancestor.id].setExpanded(True)
        item = self._items.get(place, self._items[Shelf.ALL])
        self.setCurrentItem(item)
        if scroll:
            self.scrollToItem(item)

    def _choose(self, item: _Item | None) -> None:
        if item and item.place is not None:
            self.place_chosen.emit(item.place)

    def _ask_for_new_group(self, item: _Item) -> None:
        if item is self._new_group:
            self.new_group_wanted.emit([])

    def startDrag(self, actions: Qt.DropAction) -> None:
        if group := self._scope.library_group:
            load = QMimeData()
            load.setData(GROUP_TYPE, str(group.id).encode())
            drag = QDrag(self)
            drag.setMimeData(load)
            drag.setPixmap(self.viewport().grab(self.visualItemRect(self._items[group.id])))
            drag.exec(Qt.DropAction.MoveAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        ours = {DOCUMENTS_TYPE, GROUP_TYPE} & set(event.mimeData().formats())
        event.setAccepted(bool(ours) and self._scope.lens in (Lens.TOPICS, Lens.FOLDERS))
        if event.isAccepted():
            self.setState(QTreeWidget.State.DraggingState)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        # The base class scrolls at the edges, and opens the group that is hovered over.
        super().dragMoveEvent(event)
        self._light(self._target(event))
        event.setAccepted(self._drop_target is not None)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._light(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragLeaveEvent(QDragLeaveEvent())
        if not (target := self._target(event)):
            return
        event.acceptProposedAction()
        load = event.mimeData()
        dropped = json.loads(bytes(load.data(load.formats()[0]).data()))
        if folder := replace(self._scope, place=target.place or Shelf.ALL).folder:
            self.filing_wanted.emit(dropped, folder)
        elif load.hasFormat(GROUP_TYPE):
            self.group_dropped.emit(dropped, target.place)
        elif target is self._new_group:
            self.new_group_wanted.emit(dropped)
        else:
            group = None if target.place is Shelf.UNSORTED else target.place
            self.documents_dropped.emit(dropped, group)

    def _target(self, event: QDropEvent) -> _Item | None:
        item = self.itemAt(event.position().toPoint())
        if not isinstance(item, _Item) or not self._scope.outline:
            return None
        if self._scope.lens is Lens.FOLDERS:
            return item if item.place in self._scope.outline.folders.writable else None
        if not event.mimeData().hasFormat(GROUP_TYPE):
            takes_documents = isinstance(item.place, int) or item.place is Shelf.UNSORTED
            return item if takes_documents or item is self._new_group else None
        if isinstance(item.place, int):
            above = [group.id for group in self._scope.outline.path(item.place)]
            return None if self._scope.place in above else item
        return None

    def _light(self, item: QTreeWidgetItem | None) -> None:
        if self._drop_target:
            self._drop_target.setData(0, Qt.ItemDataRole.FontRole, None)
        self._drop_target = item
        if item:
            font = self.font()
            font.setBold(True)
            font.setUnderline(True)
            item.setFont(0, font)
