"""The rows of the list. It knows every id, and reads only the documents that come into view."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QAbstractListModel, QObject, Qt, QTimer

from docgrove.engine.library.library import Library
from docgrove.engine.records import Entry, Snippet
from docgrove.engine.views.records import Listing
from docgrove.gui.operations import Operations
from docgrove.gui.scope import Search
from docgrove.gui.table import ROOT, Index
from docgrove.gui.wording import as_tooltip, byline, location

_READ_AHEAD = 30
_MOST_KEPT = 3000


class Rows(QAbstractListModel):
    def __init__(self, operations: Operations, parent: QObject) -> None:
        super().__init__(parent)
        self._operations = operations
        self.ids: list[int] = []
        self.folded: Mapping[int, tuple[int, ...]] = {}
        self.unfolded: set[int] = set()
        self.nested: set[int] = set()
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
            return as_tooltip(f"{entry.title}\n{location(entry.path, entry.part)}")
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

    def passage(self, entry: Entry) -> Snippet:
        """What is shown under the title."""
        if self.show_locations:
            return Snippet(location(entry.path, entry.part))
        return self._snippets.get(entry.id) or Snippet(entry.abstract or entry.excerpt)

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
