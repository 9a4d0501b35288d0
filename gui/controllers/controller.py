"""What each controller has to work with."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from docgrove.gui.browser import Browser
from docgrove.gui.operations import Operations
from docgrove.gui.panes.status_bar import StatusBar


class Controller(QObject):
    undo_wanted = Signal()

    def __init__(
        self, parent: QWidget, operations: Operations, browser: Browser, status: StatusBar
    ) -> None:
        super().__init__(parent)
        # Its dialogs open over this.
        self._parent = parent
        self._operations = operations
        self._browser = browser
        self._status = status

    def _say_with_undo(self, sentence: str) -> None:
        self._status.say(sentence, ("Undo", self.undo_wanted.emit))
