"""Asks for a name, or for one of a long list of names."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from docgrove.gui.building import named
from docgrove.gui.dialogs.frame import Dialog
from docgrove.gui.table import Table


class NameDialog(Dialog):
    def __init__(
        self, parent: QWidget, title: str, verb: str, name: str, named_as: Callable[[str], object]
    ) -> None:
        super().__init__(parent, title, verb)
        self.name = named(QLineEdit(name), "Name")
        self.name.selectAll()
        self.fill(self.name)
        self.proceed.setEnabled(bool(name))
        self.name.textChanged.connect(lambda text: self.proceed.setEnabled(bool(text.strip())))
        self.accepted.connect(lambda: named_as(self.name.text()))


class Chooser(Dialog):
    """Typing narrows the list, and the arrow keys move through it."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        verb: str,
        options: Sequence[tuple[str, object]],
        chosen: Callable[[Any], object],
    ) -> None:
        """Each option is a name, and what `chosen` is called with."""
        super().__init__(parent, title, verb, width=520)
        self._options = options
        self.wanted = named(QLineEdit(placeholderText="Type part of a name"), "Part of a name")
        self.table = Table(title, {"Name": lambda option: option[0]}, "No name has that in it.")
        self.table.horizontalHeader().hide()
        self.table.setMinimumHeight(300)
        self.fill(self.wanted, self.table)
        self.wanted.textChanged.connect(self._narrow)
        self.table.doubleClicked.connect(self.accept)
        self.accepted.connect(lambda: chosen(self.table.current_record()[1]))
        self._narrow("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.wanted.hasFocus():
            self.table.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _narrow(self, text: str) -> None:
        words = text.casefold().split()
        found = [each for each in self._options if all(w in each[0].casefold() for w in words)]
        self.table.show_records(found)
        self.table.selectRow(0)
        self.proceed.setEnabled(bool(found))
