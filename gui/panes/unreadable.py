"""What stands in for a library that cannot be read: why, and the ways on from there."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from docgrove.engine.runtime.progress import Step
from docgrove.gui.building import button, column, framed, row
from docgrove.gui.operations import Operations
from docgrove.gui.widgets import Hint

_MENDING = "Docgrove is building it again from your files, and keeps your edits."


class Unreadable(QWidget):
    def __init__(self, operations: Operations) -> None:
        super().__init__()
        self._sentence = ""
        self._mending = False
        self._hint = Hint("warning")
        self._buttons = row(spacing=12)
        self._ways_on = framed(row(None, self._buttons, None))
        self.setLayout(column(None, self._hint, self._ways_on, None))
        operations.progressed.connect(self._show_step)

    def offer(self, action: QAction) -> None:
        self._buttons.addWidget(button(action.text().replace("&", ""), action.trigger))

    def say(self, sentence: str) -> None:
        self._sentence = sentence
        self._show()

    def _show_step(self, step: Step | None) -> None:
        # Only a library that can be mended gets as far as counting its files.
        self._mending = step is not None and (self._mending or step.total > 0)
        self._show()

    def _show(self) -> None:
        self._ways_on.setVisible(not self._mending)
        if self._mending:
            self._hint.say("This library was damaged", _MENDING)
        else:
            self._hint.say("This library cannot be shown", self._sentence)
