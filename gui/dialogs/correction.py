"""Correcting the title or the date of one document, or of many."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from docgrove.engine.records import Entry, counted
from docgrove.gui.dialogs.frame import Dialog, form
from docgrove.gui.widgets import label

_ORIGINS = {
    "user": "You gave it this date.",
    "text": "Its date was read from its text.",
    "name": "Its date was read from its file's name.",
    "metadata": "Its date comes from its metadata.",
    "file": "It names no date, so this is when its file was last changed.",
}


class CorrectionDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        count: int,
        only: Entry | None,
        chosen: Callable[[str | None, str | None], object],
    ) -> None:
        """`chosen` gets the title and the date, with None for what is to stay."""
        many = f" of {counted(count, 'document')}" * (only is None)
        super().__init__(parent, f"Correct the title or date{many}", "Correct", width=520)
        self._chosen = chosen
        self._before = (only.title, (only.date or "")[:10]) if only else ("", "")
        self.title = QLineEdit(self._before[0], maxLength=300)
        self.date = QLineEdit(self._before[1], placeholderText="2024-03-31 or 31 March 2024")
        self.title.selectAll()
        origin = (
            _ORIGINS.get(only.date_from or "", "") if only else "An empty field is left as it is."
        )
        note = label(f"{origin} No file is changed.".strip(), "muted", wrap=True)
        self.fill(form({"&Title": self.title, "&Date": self.date}), note)
        self.proceed.setEnabled(False)
        for field in (self.title, self.date):
            field.textChanged.connect(lambda: self.proceed.setEnabled(any(self._changes())))

    def accept(self) -> None:
        from docgrove.importers.dates import typed_day

        title, date = self._changes()
        try:
            date = date and typed_day(date)
        except ValueError as error:
            self.complain(str(error))
        else:
            super().accept()
            self._chosen(title, date)

    def _changes(self) -> list[str | None]:
        typed = (self.title.text().strip(), self.date.text().strip())
        return [
            new if new not in ("", old) else None
            for new, old in zip(typed, self._before, strict=True)
        ]
