"""The files that could not be read, each with its reason."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from docgrove.engine.records import Skipped
from docgrove.gui.desktop import show_in_folder
from docgrove.gui.table import Table
from docgrove.gui.widgets import button, column, framed, label, row, styled
from docgrove.gui.wording import location, within


class SkippedFiles(QWidget):
    retry_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.table = styled(Table("Skipped files", {"File": _name, "Reason": _reason}), "bare")
        self._detail = label(look="muted", wrap=True)
        self._detail.setMinimumWidth(1)
        self._show = button("Show in folder", self._show_in_folder)
        self.retry = button("Retry all", self.retry_wanted.emit, "primary")
        foot = column(self._detail, row(None, self._show, self.retry), margins=(16, 10, 16, 10))
        self.setLayout(column(self.table, framed(foot, "below"), spacing=0))
        self.setFocusProxy(self.table)
        self.table.selectionModel().currentChanged.connect(self._describe)

    def show_skipped(self, skipped: Sequence[Skipped]) -> None:
        if skipped != self.table.records:
            self.table.show_records(skipped)
            self.table.setCurrentIndex(self.table.model().index(0, 0))
        self._describe()

    def _describe(self) -> None:
        skip = self.table.current_record()
        self._show.setEnabled(skip is not None)
        self._detail.setText(f"{location(skip.path, skip.part)}\n{_reason(skip)}" if skip else "")

    def _show_in_folder(self) -> None:
        show_in_folder(Path(self.table.current_record().path))


def _name(skip: Skipped) -> str:
    return within(Path(skip.path).name, skip.part)


def _reason(skip: Skipped) -> str:
    return skip.reason[:1].upper() + skip.reason[1:]
