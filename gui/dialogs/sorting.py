"""Asks how to sort the library into the user's own groups."""

from PySide6.QtWidgets import QCheckBox, QWidget

from docgrove.engine.settings import SORT_METHODS
from docgrove.gui.building import label
from docgrove.gui.dialogs.frame import Dialog, choice, form


class SortDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Sort into my groups", "Sort", width=500)
        self.everything = QCheckBox("&Every document belongs in one of my groups")
        self.method = choice({method.caption: method.name for method in SORT_METHODS})
        about = label(SORT_METHODS[0].help, "small", wrap=True)
        self.method.currentIndexChanged.connect(lambda at: about.setText(SORT_METHODS[at].help))
        otherwise = label("Otherwise, those that fit none stay among the topics.", "small")
        self.fill(form({"&Method": self.method}), about, 4, self.everything, otherwise)

    def choices(self) -> tuple[bool, str]:
        return self.everything.isChecked(), self.method.currentData()
