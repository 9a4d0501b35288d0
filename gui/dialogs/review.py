"""Shows a taught group's least certain documents, for a quick yes or no."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QDialogButtonBox, QStackedWidget, QWidget

from docgrove.engine.library.library import Library
from docgrove.engine.records import Entry, Group
from docgrove.gui.dialogs.frame import Dialog
from docgrove.gui.operations import Operations
from docgrove.gui.preview.heading import Heading
from docgrove.gui.preview.text_view import Passages, TextView
from docgrove.gui.widgets import Hint, button, column, framed, label
from docgrove.gui.wording import quoted

_ROUND = 10
_LONGEST_TEXT = 8000


class ReviewDialog(Dialog):
    # A document's id, and whether it belongs.
    answered = Signal(int, bool)

    def __init__(self, parent: QWidget, operations: Operations, group: Group) -> None:
        super().__init__(parent, f"Does this belong in {quoted(group.label)}?", width=640)
        self._group = group
        self.waiting: list[tuple[Entry, str]] = []
        self._total = 0
        self._position = label(look="muted")
        self._document = Heading()
        self._text = TextView()
        self.hint = Hint("checks", "Looking…")
        self._pages = QStackedWidget()
        self._pages.setMinimumHeight(380)
        self._pages.addWidget(self.hint)
        margins = (1, 14, 1, 6)
        self._pages.addWidget(framed(column(self._document, self._text, margins=margins), "box"))
        self.yes = button("&Yes", lambda: self._answer(True), "primary")
        self.no = button("&No", lambda: self._answer(False))
        self.skip = button("&Skip", self._move_on)
        for each, key in (
            (self.yes, Qt.Key.Key_Y),
            (self.no, Qt.Key.Key_N),
            (self.skip, Qt.Key.Key_S),
        ):
            self.buttons.addButton(each, QDialogButtonBox.ButtonRole.ActionRole)
            QShortcut(key, self).activated.connect(each.click)
            each.setEnabled(False)
        self.fill(self._position, self._pages)
        self.finished.connect(lambda: operations.forget("review"))
        operations.ask("review", self._look_up, self._begin, self.complain)

    def _look_up(self, library: Library) -> list[tuple[Entry, str]]:
        entries = library.entries(library.uncertain(self._group.id, _ROUND))
        return [(entry, library.text(entry.id)[:_LONGEST_TEXT]) for entry in entries]

    def _begin(self, waiting: list[tuple[Entry, str]]) -> None:
        self.waiting, self._total = waiting, len(waiting)
        self._show()
        self.yes.setFocus()

    def _answer(self, belongs: bool) -> None:
        self.answered.emit(self.waiting[0][0].id, belongs)
        self._move_on()

    def _move_on(self) -> None:
        del self.waiting[0]
        self._show()

    def _show(self) -> None:
        for each in (self.yes, self.no, self.skip):
            each.setEnabled(bool(self.waiting))
        self._pages.setCurrentIndex(1 if self.waiting else 0)
        if self.waiting:
            entry, text = self.waiting[0]
            self._document.show_entry(entry)
            self._text.show_passages(Passages(text))
            number = self._total - len(self.waiting) + 1
            self._position.setText(f"{number} of {self._total}. Press Y for yes, or N for no.")
            return
        self._position.clear()
        if self._total:
            self.hint.say("That is all for now", "The group learns from each of your answers.")
        else:
            self.hint.say("Nothing to review", "You chose every document in this group yourself.")
