"""The left pane: the tree of topics, folders or concepts, and the broader/finer slider."""

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from docgrove.engine.records import Breadth
from docgrove.gui.browser import Browser
from docgrove.gui.operations import Operations
from docgrove.gui.panes.group_tree import GroupTree
from docgrove.gui.panes.shortcuts import Shortcuts
from docgrove.gui.scope import Lens, Scope, Shelf
from docgrove.gui.widgets import column, framed, label, named, row, tabs

_LENSES = {"Topics": Lens.TOPICS, "Folders": Lens.FOLDERS, "Concepts": Lens.CONCEPTS}


class Sidebar(QWidget):
    breadth_chosen = Signal(int)

    def __init__(self, operations: Operations, browser: Browser) -> None:
        super().__init__()
        self._operations = operations
        self._browser = browser
        self._copies = 0
        self.lenses = tabs("Browse by", list(_LENSES))
        self.tree = GroupTree()
        self.shortcuts = Shortcuts()
        self._saved = framed(column(self.shortcuts, margins=(0, 6, 0, 6)), "below")
        self._saved.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._saved.hide()
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Broader or finer topics")
        self.slider.setPageStep(1)
        self.slider.setEnabled(False)
        self.slider.setToolTip("How many topics the top level has")
        self._head = framed(row(self.lenses, None, margins=(12, 4, 0, 0)))
        ends = label("Broader", "small"), label("Finer", "small")
        self._foot = framed(row(ends[0], self.slider, ends[1], margins=(14, 8, 14, 8)), "below")
        self.setLayout(column(self._head, 6, self.tree, self._saved, self._foot, spacing=0))
        self.setMinimumWidth(210)

        lenses = list(_LENSES.values())
        self.lenses.currentChanged.connect(lambda index: browser.look_through(lenses[index]))
        self.slider.valueChanged.connect(self.breadth_chosen)
        self.tree.place_chosen.connect(browser.go)
        browser.moved.connect(self._show)
        browser.refreshed.connect(self._take_snapshot)

    def nudge_breadth(self, step: int) -> None:
        self.slider.setValue(self.slider.value() + step)

    def changeEvent(self, event: QEvent) -> None:
        # The rows hold colours from the palette.
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._operations.post(self._recolour)

    def _recolour(self) -> None:
        self.tree.show_scope(Scope(self._browser.scope.lens), {Shelf.ALL: 0})
        self._show()

    def _take_snapshot(self) -> None:
        self._operations.ask("copies", lambda library: library.copies(), self._count_copies)
        self._operations.ask("notches", lambda library: library.breadth(), self._set_notches)

    def _set_notches(self, breadth: Breadth) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setRange(breadth.broadest, breadth.finest)
            if not self.slider.isSliderDown() and not self._operations.awaits("breadth"):
                self.slider.setValue(breadth.notch)
        self.slider.setEnabled(breadth.broadest < breadth.finest)

    def _count_copies(self, copies: list[tuple[int, ...]]) -> None:
        self._copies = sum(map(len, copies))
        self._show()

    def _incoming(self, scope: Scope) -> dict[Shelf, int]:
        """What is out of place is not counted, since that takes a while."""
        incoming = self._browser.snapshot.incoming
        shelves = {Shelf.INBOX: incoming.waiting}
        if incoming.recent or scope.place is Shelf.RECENT:
            shelves[Shelf.RECENT] = len(incoming.recent)
        return shelves | ({Shelf.MISFILED: 0} if scope.lens is Lens.FOLDERS else {})

    def _show(self) -> None:
        scope, status = self._browser.scope, self._browser.snapshot.status
        counts = {
            Shelf.UNSORTED: len(scope.outline.tree.unsorted) if scope.outline else 0,
            Shelf.LASSOED: len(scope.lassoed),
        }
        if not scope.search:
            not_read = len(status.skipped) + len(status.left_out)
            counts |= {Shelf.COPIES: self._copies, Shelf.SKIPPED: not_read}
            with QSignalBlocker(self.lenses):
                self.lenses.setCurrentIndex(list(_LENSES.values()).index(scope.lens))
        shelves = {shelf: count for shelf, count in counts.items() if count or shelf is scope.place}
        if scope.lens in (Lens.TOPICS, Lens.FOLDERS):
            shelves = {**self._incoming(scope), **shelves}
        everything = scope.search.results.total if scope.search else status.documents
        self.tree.show_scope(scope, {Shelf.ALL: everything, **shelves})
        query = scope.search.query if scope.search else None
        self._saved.setVisible(self.shortcuts.show_status(status, query))
        self._head.setVisible(not scope.search)
        self._foot.setVisible(scope.lens is Lens.TOPICS)
