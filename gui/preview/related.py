"""The foot of the preview: attachments, the conversation, copies and similar documents."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from docgrove.engine.library.library import Library
from docgrove.engine.records import Entry
from docgrove.gui.icons import format_icon
from docgrove.gui.widgets import Links, column, named, row, styled, tabs
from docgrove.gui.wording import (
    as_tooltip,
    byline,
    copy_captions,
    day,
    person,
    shortened,
    telling_title,
)

Kin = Mapping[str, Sequence[Entry]]

_MOST_LISTED = 300
_ROWS_ON_SHOW = 4


def _message(entry: Entry) -> str:
    who_and_when = ", ".join(filter(None, (*map(person, entry.authors), day(entry.date))))
    return f"{who_and_when}: {shortened(entry.excerpt, 80)}"


def _captions(kind: str, entries: Sequence[Entry]) -> Callable[[Entry], str]:
    if kind == "Copies":
        captions = copy_captions(entries)
        return lambda entry: captions[entry.id]
    return _message if kind == "Thread" else telling_title


def read_relatives(library: Library, entry: Entry) -> Kin:
    relatives = library.relatives(entry.id)
    kinds = {
        "Attached to": [entry.parent] if entry.parent else [],
        "Attachments": relatives.attachments,
        "Thread": relatives.thread if len(relatives.thread) > 1 else (),
        "Copies": relatives.copies if len(relatives.copies) > 1 else (),
    }
    return {kind: library.entries(ids[:_MOST_LISTED]) for kind, ids in kinds.items() if ids}


class Related(QFrame):
    document_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._kin: dict[str, Sequence[Entry] | None] = {}
        self._document = 0
        self._preferred = ""
        self._is_final = True
        self.kinds = tabs("Related documents")
        self.kinds.setElideMode(Qt.TextElideMode.ElideRight)
        self.list = styled(named(QListWidget(), "Related documents"), "bare")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setIconSize(QSize(16, 16))
        self._row_size = QSize(0, self.fontMetrics().height() + 6)
        self.list.setFixedHeight(_ROWS_ON_SHOW * self._row_size.height() + 4)
        self._links = Links()
        self._for_copies: QAction | None = None
        top = row(self.kinds, None, self._links, 8)
        self.setLayout(column(top, self.list, margins=(8, 0, 2, 4), spacing=4))
        styled(self, "below")
        self.kinds.currentChanged.connect(self._prefer)
        self.list.itemClicked.connect(self._choose)
        self.list.itemActivated.connect(self._choose)

    def offer_for_copies(self, action: QAction) -> None:
        self._for_copies = action
        self._links.offer([(action.iconText(), action.trigger)])
        action.enabledChanged.connect(self._show_links)

    def _show_links(self) -> None:
        can_tidy = bool(self._for_copies and self._for_copies.isEnabled())
        self._links.setVisible(can_tidy and bool(self._kin) and self._kind == "Copies")

    def show_relatives(self, document: int, kin: Kin) -> None:
        self._document = document
        self._kin = {**kin, "Similar": None}
        with QSignalBlocker(self.kinds):
            while self.kinds.count():
                self.kinds.removeTab(0)
            for kind, entries in self._kin.items():
                count = len(entries or ())
                self.kinds.addTab(f"{kind} {count}" if count > 1 else kind)
            if self._preferred in self._kin:
                self.kinds.setCurrentIndex(list(self._kin).index(self._preferred))
        self._fill()

    def show_similar(self, entries: Sequence[Entry], is_final: bool = True) -> None:
        """Until an import is done, finding none proves nothing."""
        before = self._kin["Similar"], self._is_final
        self._kin["Similar"], self._is_final = entries, is_final
        if self._kind == "Similar" and (entries, is_final) != before:
            self._fill()

    @property
    def _kind(self) -> str:
        return list(self._kin)[self.kinds.currentIndex()]

    def _prefer(self) -> None:
        self._preferred = self._kind
        self._fill()

    def _fill(self) -> None:
        entries = self._kin[self._kind]
        caption = _captions(self._kind, entries or ())
        self._show_links()
        self.list.clear()
        for entry in entries or ():
            item = QListWidgetItem(format_icon(entry.format), caption(entry), self.list)
            item.setSizeHint(self._row_size)
            item.setData(Qt.ItemDataRole.UserRole, entry.id)
            item.setToolTip(as_tooltip(f"{entry.title}\n{byline(entry)}"))
            if entry.id == self._document:
                self.list.setCurrentItem(item)
        if not entries:
            none = "Nothing else is much like it." if self._is_final else "None found yet."
            remark = "Looking…" if entries is None else none
            QListWidgetItem(remark, self.list).setFlags(Qt.ItemFlag.NoItemFlags)

    def _choose(self, item: QListWidgetItem) -> None:
        if document := item.data(Qt.ItemDataRole.UserRole):
            self.document_chosen.emit(document)
