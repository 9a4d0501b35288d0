"""The files that were not read, each with its reason or the rule that leaves it out."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from docgrove.engine.records import LeftOut, Skipped
from docgrove.gui.desktop import show_in_folder
from docgrove.gui.table import Table
from docgrove.gui.widgets import button, column, framed, label, row, styled
from docgrove.gui.wording import location, within
from docgrove.importers.clutter import Rule

_RULES: dict[str, str] = {
    Rule.SECRET: "It holds a private key or passwords. Once in, they show in search and exports.",
    Rule.PICTURE: "Taking it in reads its text by OCR. For all pictures, see File > Sources.",
    Rule.LINK: "What it leads to has a place of its own in your sources.",
    Rule.LINK_OUTSIDE: "Taking it in adds what it leads to as a source.",
    Rule.PATTERN: "It matches a pattern in File > Sources.",
}


class SkippedFiles(QWidget):
    retry_wanted = Signal()
    take_in_wanted = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.table = styled(Table("Files not read", {"File": _name, "Reason": _reason}), "bare")
        self._detail = label(look="muted", wrap=True)
        self._detail.setMinimumWidth(1)
        self._show = button("Show in folder", self._show_in_folder)
        self.retry = button("Retry all", self.retry_wanted.emit, "primary")
        self.take_in = button("Take in", self._take_in, "primary")
        buttons = row(None, self._show, self.retry, self.take_in)
        foot = column(self._detail, buttons, margins=(16, 10, 16, 10))
        self.setLayout(column(self.table, framed(foot, "below"), spacing=0))
        self.setFocusProxy(self.table)
        self.table.selectionModel().currentChanged.connect(self._describe)

    def show_files(self, files: Sequence[Skipped | LeftOut]) -> None:
        if files != self.table.records:
            place = max(0, min(self.table.currentIndex().row(), len(files) - 1))
            self.table.show_records(files)
            self.table.setCurrentIndex(self.table.model().index(place, 0))
        self._describe()

    def _describe(self) -> None:
        skip = self.table.current_record()
        self._show.setEnabled(skip is not None)
        rule = skip.rule if isinstance(skip, LeftOut) else ""
        self.retry.setVisible(not rule)
        self.take_in.setVisible(bool(rule))
        self.take_in.setEnabled(rule != Rule.LINK)
        why = skip and _RULES.get(rule, _reason(skip))
        self._detail.setText(f"{location(skip.path, skip.part)}\n{why}" if skip else "")

    def _take_in(self) -> None:
        item = self.table.current_record()
        self.take_in_wanted.emit(Path(f"{item.path}/{item.part or ''}"))

    def _show_in_folder(self) -> None:
        show_in_folder(Path(self.table.current_record().path))


def _name(skip: Skipped | LeftOut) -> str:
    return within(Path(skip.path).name, skip.part)


def _reason(skip: Skipped | LeftOut) -> str:
    if isinstance(skip, LeftOut):
        return f"Left out: {skip.rule}"
    return skip.reason[:1].upper() + skip.reason[1:]
