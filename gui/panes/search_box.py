"""Search as you type, in the whole library or in the selected group."""

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QLineEdit

from docgrove.gui.controllers.browsing import Browser
from docgrove.gui.icons import icon
from docgrove.gui.wording import as_caption, shortened

SEARCH_FORMS = {
    "tax return": "both words",
    '"tax return"': "the exact phrase",
    "tax OR vat": "either word",
    "tax NOT vat": "the one without the other",
    "insur*": "insure, insurance and so on",
    "title:budget": "in the title",
    "from:ana  to:ben": "by writer or recipient",
    "type:pdf  group:travel": "by type or group",
    "date:2024  date:2023-06..2024": "by date",
}

_TYPING_PAUSE_MS = 130


class SearchBox(QLineEdit):
    # The user wants to move on to the results.
    left = Signal()

    def __init__(self, browser: Browser) -> None:
        super().__init__()
        self._browser = browser
        self.setAccessibleName("Search")
        self.setPlaceholderText('Search for words, a "phrase", from:name, type:pdf or date:2024')
        self.setClearButtonEnabled(True)
        self.setAcceptDrops(False)
        self.addAction(icon("magnifying-glass"), QLineEdit.ActionPosition.LeadingPosition)
        self.only_here = QCheckBox()
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)

        self._pause.timeout.connect(self._search)
        self.textChanged.connect(lambda text: self._pause.start() if text else self._search())
        self.only_here.toggled.connect(self._search)
        browser.moved.connect(self._name_group)
        browser.search_left.connect(self.clear)

    @property
    def typing(self) -> bool:
        return self._pause.isActive()

    def begin(self) -> None:
        self.setFocus()
        self.selectAll()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # An empty box leaves Undo and Redo to the library.
            keys = QKeySequence.StandardKey
            if not self.text() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False
            # On Linux and macOS these edit a line as in Emacs, and would hide Export and Review.
            if event.matches(keys.MoveToEndOfLine) or event.matches(keys.DeleteEndOfLine):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _search(self) -> None:
        self._pause.stop()
        within = self._browser.library_group if self.only_here.isChecked() else None
        self._browser.search(self.text(), within)

    def _name_group(self) -> None:
        group = self._browser.library_group
        self.only_here.setVisible(group is not None)
        if group:
            self.only_here.setText(f"Only in {as_caption(shortened(group.label, 24))}")
