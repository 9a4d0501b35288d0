"""Asks for a name, or for one of the groups."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.records import Group
from gui.dialogs.frame import Dialog
from gui.scope import Outline, Shelf
from gui.table import Table
from gui.widgets import named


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


class GroupChooser(Dialog):
    """Typing narrows the list, and the arrow keys move through it."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        verb: str,
        outline: Outline,
        chosen: Callable[[Any], object],
        without: Group | None = None,
    ) -> None:
        """`without` is a group that is itself being moved, so Unsorted is no place for it."""
        super().__init__(parent, title, verb, width=520)
        barred = {group.id for group in without.walk()} if without else set()
        self._places: list[tuple[str, int | None]] = [
            (" › ".join(step.label for step in outline.path(id_)), id_)
            for id_ in outline.groups
            if id_ not in barred
        ]
        if not without:
            self._places.append((Shelf.UNSORTED.value, None))
        self.wanted = named(QLineEdit(placeholderText="Type part of a name"), "Find a group")
        self.table = Table("Groups", {"Group": lambda place: place[0]})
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
        places = [p for p in self._places if all(word in p[0].casefold() for word in words)]
        self.table.show_records(places)
        self.table.selectRow(0)
        self.proceed.setEnabled(bool(places))
        self.complain("" if places else "No group has that in its name.")
