"""Search as you type, and what there is to say about its results."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu

from docgrove.engine.records import Skipped, counted
from docgrove.gui import desktop
from docgrove.gui.browser import Browser
from docgrove.gui.icons import icon
from docgrove.gui.scope import TOP_RESULTS, Search
from docgrove.gui.widgets import Notice, Offer
from docgrove.gui.wording import as_caption, as_tooltip, location, quoted, shortened

_TYPING_PAUSE_MS = 130
_FILES_OFFERED = 25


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


class SearchNotice(Notice):
    query_chosen = Signal(str)
    all_wanted = Signal()

    def show_search(self, search: Search | None) -> None:
        if not search:
            self.say("")
            return
        results = search.results
        sentences = [results.message] if results.message else []
        links: list[Offer] = []
        if results.widened:
            sentences.append(f"Few matches, so this also looks for {', '.join(results.widened)}.")
        if results.total > TOP_RESULTS:
            sentences.append(f"Topics cover the top {TOP_RESULTS} of {results.total:,} results.")
        if results.total > len(results.ids):
            links.append(("List them all", self.all_wanted.emit))
        if results.unread:
            label = f"{counted(len(results.unread), 'unread file')} by that name"
            links.append((label, lambda: self._offer_files(results.unread)))
            sentences = sentences or ["Also found:" if results.total else "Found:"]
        if as_typed := results.as_typed:
            sentences.insert(0, f"Showing results for {quoted(search.query)}.")
            links.insert(0, ("Search as typed", lambda: self.query_chosen.emit(as_typed)))
        elif suggestion := results.suggestion:
            sentences.append("Did you mean")
            links.insert(0, (f"{quoted(suggestion)}?", lambda: self.query_chosen.emit(suggestion)))
        self.say(" ".join(sentences), *links)

    def _offer_files(self, files: Sequence[Skipped]) -> None:
        """Nothing is known of what they hold, so they are shown in their folder, not opened."""
        menu = QMenu(self, toolTipsVisible=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for file in files[:_FILES_OFFERED]:
            path = Path(file.path)
            action = menu.addAction(
                as_caption(location(str(Path(path.parent.name, path.name)), None))
            )
            action.setToolTip(as_tooltip(f"Show in its folder. Not read: {file.reason}"))
            action.triggered.connect(lambda *_, path=path: desktop.show_in_folder(path))
        if more := len(files[_FILES_OFFERED:]):
            menu.addAction(f"and {more:,} more: add a word to narrow them").setEnabled(False)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
