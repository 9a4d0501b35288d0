"""What stands in for the panes while a library is empty or cannot be read."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from docgrove.engine.runtime.progress import Step
from docgrove.gui.operations import Operations
from docgrove.gui.widgets import Hint, Meter, button, column, framed, label, row

_PROMISE = (
    "Docgrove reads your documents and mail, and sorts them into named topics.\n"
    "No file moves unless you say so, and nothing leaves this computer."
)
_FORMATS = "PDF · Word · mail and mailboxes · web pages · slides · e-books · text · archives"
_REPAIRING = "Docgrove is building it again from your files, and keeps your edits."


class Welcome(QWidget):
    folder_wanted = Signal()
    account_wanted = Signal()
    sample_wanted = Signal()

    def __init__(self, operations: Operations) -> None:
        super().__init__()
        picture = QLabel()
        picture.setPixmap(QApplication.windowIcon().pixmap(QSize(88, 88), self.devicePixelRatio()))
        self.title = label(look="banner")
        self.add = button("Add a folder", self.folder_wanted.emit, "primary")
        self.account = button("Add a mail account", self.account_wanted.emit)
        self.sample = button("Try the sample library", self.sample_wanted.emit)
        self._choices = self.add, self.account, self.sample
        self._meter = Meter(350)
        self._buttons = framed(row(None, *self._choices, self._meter, None, spacing=12))
        self._buttons.setMinimumHeight(38)
        for each in self._choices:
            each.setMinimumSize(170, 38)
            each.setAutoDefault(True)
        texts = (picture, self.title, label(_PROMISE, "muted"), label(_FORMATS, "small"))
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        parts = (*texts[:3], 14, self._buttons, 14, texts[3])
        target = framed(column(*parts, margins=(72, 48, 72, 40), spacing=12), "target")
        self.setLayout(column(None, row(None, target, None), None))
        self._show_step(None)
        operations.progressed.connect(self._show_step)

    def _show_step(self, step: Step | None) -> None:
        self.title.setText(f"{step.stage}…" if step else "Drop a folder here")
        self._meter.setVisible(step is not None)
        if step and self._buttons.isAncestorOf(self.focusWidget()):
            # Or Qt would pass it on to Cancel, where a second Space would stop the import.
            self.setFocus()
        for each in self._choices:
            each.setVisible(step is None)
        if step:
            self._meter.show_step(step)
        elif self.hasFocus():
            self.add.setFocus()


class Unreadable(QWidget):
    def __init__(self, operations: Operations) -> None:
        super().__init__()
        self._sentence = ""
        self._repairing = False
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
        # Only a library that can be repaired gets as far as counting its files.
        self._repairing = step is not None and (self._repairing or step.total > 0)
        self._show()

    def _show(self) -> None:
        self._ways_on.setVisible(not self._repairing)
        if self._repairing:
            self._hint.say("This library was damaged", _REPAIRING)
        else:
            self._hint.say("This library cannot be shown", self._sentence)
