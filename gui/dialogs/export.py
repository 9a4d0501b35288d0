"""Asks what to export and where, and lists what would be written."""

import os
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtWidgets import QWidget

from docgrove.engine.library.library import Library
from docgrove.engine.records import Exported, Tree, counted
from docgrove.engine.runtime.progress import Progress
from docgrove.gui.dialogs.files import FolderField
from docgrove.gui.dialogs.frame import Dialog, choice, form
from docgrove.gui.operations import Operations
from docgrove.gui.scope import TOP_RESULTS, Lens, Scope
from docgrove.gui.table import Table
from docgrove.gui.widgets import label
from docgrove.gui.wording import location, quoted

_THUNDERBIRD, _MAILDIR = "Mail folders for Thunderbird (mbox)", "Mail folders for Dovecot (Maildir)"
# Each with its kind, and whether it is made of links.
_FORMS = {
    "Folders of copies": ("folders", False),
    "Folders of links": ("folders", True),
    _THUNDERBIRD: ("mbox", False),
    _MAILDIR: ("maildir", False),
    "A web page": ("html", False),
    "A spreadsheet (CSV)": ("csv", False),
}
_DEPTHS: dict[str, object] = {"All levels": None, "The top level only": 1, "Two levels": 2}
_PROMISE = "Your own files are not moved or changed. An earlier export here is brought up to date."
_HINTS = {_THUNDERBIRD: "Close Thunderbird, and export to “Mail/Local Folders” in its profile."}
_TYPING_PAUSE_MS = 250


@dataclass(frozen=True)
class Order:
    destination: Path
    kind: str
    links: bool
    # None is the whole library.
    tree: Tree | None
    depth: int | None

    def carry_out(self, library: Library, progress: Progress, dry_run: bool = False) -> Exported:
        return library.export(
            self.destination, self.kind, self.links, dry_run, self.tree, progress, self.depth
        )


@dataclass(frozen=True)
class _Habit:
    form: str
    destination: Path | None = None
    depth: int | None = None


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, operations: Operations, scope: Scope) -> None:
        super().__init__(parent, "Export", "Export", width=680)
        self._operations = operations
        self._progress = Progress()
        self._trees = _choices(scope)
        self.what = choice(dict.fromkeys(self._trees))
        self.form = choice(dict.fromkeys(_FORMS))
        self.levels = choice(_DEPTHS)
        documents = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.DocumentsLocation
        )
        self._elsewhere = self._offered = location(str(Path(documents, "Docgrove export")))
        # By form: where the whole library usually goes.
        self._usual: dict[str, str] = {}
        self.destination = FolderField("Export to", self._offered)
        self.table = Table("Files that will be written", {"File": str})
        self.table.horizontalHeader().hide()
        self.table.setMinimumHeight(230)
        self.outcome = label(look="muted", wrap=True)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._hint = label(look="muted", wrap=True)
        fields = {"&What": self.what, "&As": self.form, "&Groups": self.levels}
        rows = form({**fields, "&To": self.destination})
        self.fill(label(_PROMISE, "muted"), rows, self._hint, self.table, self.outcome)

        self.what.currentIndexChanged.connect(self._offer_destination)
        self.form.currentIndexChanged.connect(self._offer_destination)
        self.levels.currentIndexChanged.connect(self._preview)
        self.destination.line.textChanged.connect(self._wait_for_typing)
        self._pause.timeout.connect(self._preview)
        self.finished.connect(self._stop)
        self.finished.connect(lambda: operations.forget("export formats"))
        operations.ask("export formats", _habit, self._suit)
        self._preview()

    def order(self) -> Order:
        kind, links = _FORMS[self.form.currentText()]
        destination = self.destination.path or Path.home()
        tree = self._trees[self.what.currentText()]
        return Order(destination, kind, links, tree, self.levels.currentData())

    def _suit(self, habit: _Habit) -> None:
        if habit.destination:
            self._usual[habit.form] = location(str(habit.destination))
        if not (self.form.currentIndex() or self.levels.currentIndex()):
            self.form.setCurrentText(habit.form)
            self.levels.setCurrentIndex(max(self.levels.findData(habit.depth), 0))
        self._offer_destination()

    def _offer_destination(self) -> None:
        """One that the user has given stays."""
        if self.destination.line.text() == self._offered:
            usual = self._usual if self._trees[self.what.currentText()] is None else {}
            self._offered = usual.get(self.form.currentText(), self._elsewhere)
            self.destination.line.setText(self._offered)
        self._preview()

    def _wait_for_typing(self) -> None:
        self._stop()
        self.proceed.setEnabled(self.destination.path is not None)
        self.table.show_records((), "Working out the files…")
        self._pause.start()

    def _preview(self) -> None:
        self._stop()
        self.complain("")
        self.outcome.setText(" ")
        self._hint.setText(_HINTS.get(self.form.currentText(), ""))
        self._hint.setVisible(bool(self._hint.text()))
        self.proceed.setEnabled(self.destination.path is not None)
        if not self.destination.path:
            self.table.show_records((), "Choose a folder to export to.")
            return
        self.table.show_records((), "Working out the files…")
        order = self.order()
        self._progress = progress = Progress()

        def rehearse(library: Library) -> tuple[Exported, list[str]]:
            exported = order.carry_out(library, progress, dry_run=True)
            inside = f"{order.destination}{os.sep}"
            names = [file.removeprefix(inside) for file in exported.files]
            return exported, names + [f"Remove {f.removeprefix(inside)}" for f in exported.removed]

        self._operations.ask("rehearsal", rehearse, lambda got: self._show(*got), self._fail)

    def _show(self, exported: Exported, names: list[str]) -> None:
        nothing = (
            "This export is up to date." if exported.unchanged else "There is nothing to write."
        )
        self.table.show_records(names, nothing)
        self.proceed.setEnabled(bool(names))
        sentence = f"{counted(len(exported.files), 'file')} will be written."
        if exported.removed:
            sentence += f" {counted(len(exported.removed), 'file')} will be moved or removed."
        if exported.unchanged:
            sentence += f" Already there: {counted(exported.unchanged, 'document')}."
        if skipped := exported.skipped:
            first = f"{Path(skipped[0].path).name}: {skipped[0].reason}".rstrip(".")
            sentence += f" {counted(len(skipped), 'document')} will be left out ({first})."
        self.outcome.setText(f"{sentence} {exported.what_stays()}".rstrip())

    def _fail(self, sentence: str) -> None:
        self.table.show_records((), "There is nothing to write.")
        self.proceed.setEnabled(False)
        self.complain(sentence)

    def _stop(self) -> None:
        self._pause.stop()
        self._progress.cancel()
        self._operations.forget("rehearsal")


def _habit(library: Library) -> _Habit:
    """As last time. At first, a library that is mostly mail is wanted in its mail program."""
    if last := library.last_export():
        caption = next(name for name, how in _FORMS.items() if how == (last.kind, last.links))
        return _Habit(caption, last.destination, last.depth)
    formats = library.facets().formats
    if not (formats and formats[0][0] == "email"):
        return _Habit(next(iter(_FORMS)))
    in_profiles = (Path(one.path, "Mail", "Local Folders") for one in library.status().sources)
    return _Habit(_THUNDERBIRD, next(filter(os.path.isdir, in_profiles), None))


def _choices(scope: Scope) -> dict[str, Tree | None]:
    """The first is what the left pane shows."""
    choices: dict[str, Tree | None] = {}
    if scope.search and scope.outline:
        which = f"top {TOP_RESULTS} " * (scope.search.results.total > TOP_RESULTS)
        choices[f"The {which}results for {quoted(scope.search.query)}"] = scope.outline.tree
    if scope.lens is Lens.CONCEPTS and scope.outline:
        choices["The whole library, by concept"] = scope.outline.tree
    choices["The whole library"] = None
    if scope.group:
        choices[f"Only {quoted(scope.group.label)}"] = Tree((scope.group,))
    return choices
