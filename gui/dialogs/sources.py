"""Lists the folders, files and mail accounts of the library, with what to leave out of each."""

import re

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from docgrove.engine.imap.addresses import url_of
from docgrove.engine.records import Source
from docgrove.gui.browser import Browser
from docgrove.gui.dialogs.files import choose_folder
from docgrove.gui.dialogs.frame import Dialog, form
from docgrove.gui.table import Table
from docgrove.gui.widgets import button, column, framed, label, row
from docgrove.gui.wording import location


class SourcesDialog(Dialog):
    # Each with a Source. A changed one may be new.
    source_changed = Signal(object)
    removal_wanted = Signal(object)
    # With the URL of an account to sign in to again, or none for a new one.
    account_wanted = Signal(str)

    def __init__(self, parent: QWidget, browser: Browser) -> None:
        super().__init__(parent, "Sources", width=660)
        self._browser = browser
        self.table = Table("Sources", {"Source": self._describe}, "No folder has been added yet.")
        self.table.horizontalHeader().hide()
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.setMinimumHeight(150)
        self.leave_out = QLineEdit(placeholderText="drafts, *.log, archive/2019")
        self.spam = QCheckBox("Read &Spam and Trash in mailboxes")
        self.images = QCheckBox("Read the text in &pictures (needs Tesseract)")
        self.apply = button("&Apply", lambda: self.source_changed.emit(self._edited()), "primary")
        self.remove = button(
            "&Remove…", lambda: self.removal_wanted.emit(self.table.current_record())
        )
        add = button("Add a &folder…", self._add)
        add_account = button("Add a &mail account…", lambda: self.account_wanted.emit(""))
        self.sign_in = button(
            "Sign in a&gain…",
            lambda: self.account_wanted.emit(url_of(self.table.current_record().path)),
        )
        fields = form({"&Leave out": self.leave_out})
        fields.addRow("", label("Names or patterns, with commas between them.", "small"))
        fields.addRow("", self.spam)
        fields.addRow("", self.images)
        self._options = framed(column(fields, row(None, self.apply), margins=(14,) * 4), "box")
        advice = label(
            "Docgrove follows these while it is open. A file moves only when you file it.", "muted"
        )
        self.fill(
            advice,
            self.table,
            row(add, add_account, self.remove, self.sign_in, None),
            self._options,
        )

        self.table.selectionModel().currentChanged.connect(self._show_options)
        self.leave_out.returnPressed.connect(self.apply.click)
        for signal in (self.leave_out.textChanged, self.spam.toggled, self.images.toggled):
            signal.connect(self._check)
        browser.refreshed.connect(self._list)
        self._list()

    def _describe(self, source: Source) -> str:
        offline = source.path in self._browser.snapshot.status.offline
        return location(source.path) + "  (cannot be reached; its documents are kept)" * offline

    def _add(self) -> None:
        choose_folder(
            self, "Add a folder", lambda path: self.source_changed.emit(Source(str(path)))
        )

    def _list(self) -> None:
        sources, at = self._browser.snapshot.status.sources, self.table.currentIndex().row()
        if sources != self.table.records or not sources:
            self.table.show_records(sources)
            self.table.selectRow(min(max(at, 0), len(sources) - 1))
            self._show_options()

    def _show_options(self) -> None:
        current = self.table.current_record()
        source = current or Source("")
        self.leave_out.setText(", ".join(source.leave_out))
        self.sign_in.setVisible(bool(url_of(source.path)))
        self.spam.setChecked(source.spam_and_trash)
        self.images.setChecked(source.images)
        for part in (self._options, self.remove):
            part.setEnabled(current is not None)
        self._check()

    def _edited(self) -> Source | None:
        if not (source := self.table.current_record()):
            return None
        patterns = tuple(filter(None, map(str.strip, re.split("[,;]", self.leave_out.text()))))
        return Source(source.path, patterns, self.spam.isChecked(), self.images.isChecked())

    def _check(self) -> None:
        self.apply.setEnabled(self._edited() != self.table.current_record())
