"""The preview of keeping one copy: which others go to the trash, and how they differ."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from docgrove.engine.filing.records import Copy
from docgrove.engine.records import counted
from docgrove.engine.views.paths import differing_parts
from docgrove.gui.dialogs.frame import Dialog
from docgrove.gui.widgets import label, named
from docgrove.gui.wording import as_tooltip, location, size, within

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class TidyingDialog(Dialog):
    def __init__(self, parent: QWidget, copies: Sequence[Copy]) -> None:
        """The first of `copies` is the one to keep."""
        super().__init__(parent, "Keep this one", "Move to the trash", width=680)
        kept, *self._others = copies
        names = differing_parts(copy.entry.path for copy in copies)
        place = location(kept.entry.path, kept.entry.part)
        self.list = named(QListWidget(), "The other copies")
        self.list.setWordWrap(True)
        self.list.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSpacing(3)
        self.list.setMinimumHeight(260)
        for copy in self._others:
            self._add(copy, names[copy.entry.path])
        self.outcome = label(look="muted", wrap=True)
        self.fill(
            label(f"{place} ({size(kept.entry.size)}) stays.", wrap=True), self.list, self.outcome
        )
        self.list.itemChanged.connect(self._count)
        self._count()

    def going(self) -> list[Copy]:
        ticked = (self.list.item(row).checkState() == _CHECKED for row in range(self.list.count()))
        return [copy for copy, goes in zip(self._others, ticked, strict=True) if goes]

    def _add(self, copy: Copy, name: str) -> None:
        entry = copy.entry
        likeness = "Identical, byte for byte." if copy.identical else f"Similar. {copy.difference}"
        fate = f" {copy.stays[:-1]}, so it stays." if copy.stays else ""
        item = QListWidgetItem(
            f"{within(name, entry.part)}  ·  {size(entry.size)}\n{likeness}{fate}", self.list
        )
        item.setToolTip(as_tooltip(location(entry.path, entry.part)))
        item.setCheckState(_CHECKED if copy.identical and not copy.stays else _UNCHECKED)
        if copy.stays:
            item.setFlags(Qt.ItemFlag.NoItemFlags)

    def _count(self) -> None:
        going = self.going()
        files, freed = counted(len(going), "file"), size(sum(copy.entry.size for copy in going))
        self.proceed.setEnabled(bool(going))
        self.proceed.setText(f"Move {files} to the trash" if going else "Move to the trash")
        them = "it" if len(going) == 1 else "them"
        outcome = f"{files} ({freed}) will go to the system's trash, and Undo brings {them} back."
        advice = "A similar one goes only if you tick it."
        has_similar = any(not (copy.identical or copy.stays) for copy in self._others)
        self.outcome.setText(" ".join([outcome] * bool(going) + [advice] * has_similar))
