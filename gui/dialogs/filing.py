"""Choosing a folder, and seeing every move before it is made."""

import os
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from docgrove.engine.filing.records import Plan
from docgrove.engine.imap.addresses import account_of, is_url, url_of
from docgrove.engine.ingest.sources import is_within
from docgrove.engine.records import Skipped, counted
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.store.moves import FileMove
from docgrove.gui.dialogs.files import FolderField, choose_folder
from docgrove.gui.dialogs.frame import Chooser, Dialog, form
from docgrove.gui.operations import Operations
from docgrove.gui.table import Columns, Table
from docgrove.gui.widgets import Part, button, label
from docgrove.gui.wording import file_name, folder_trail, location

_PROMISE = "Nothing is overwritten, and Undo moves them back."
_TYPING_PAUSE_MS = 400


class FolderChooser(Chooser):
    """What is typed can also be the name of a new folder, as in "Finance/Car"."""

    def __init__(self, parent: QWidget, title: str, chosen: Callable[[str], object]) -> None:
        self._home: str | None = None
        self._paths: list[str] = []
        self._likely: list[str] = []
        super().__init__(parent, title, "Choose", (), chosen)
        self.wanted.setPlaceholderText("Type part of a name, or a new one")

        def take(folder: Path) -> None:
            self.reject()
            chosen(str(folder))

        elsewhere = button("Elsewhere…", lambda: choose_folder(self, title, take))
        self.buttons.addButton(elsewhere, QDialogButtonBox.ButtonRole.ResetRole)

    def show_folders(self, folders: Mapping[str, str], home: str | None) -> None:
        """`folders` are paths by the names to show. A new one goes in `home`."""
        self._options, self._paths, self._home = list(folders.items()), [*folders.values()], home
        self._narrow(self.wanted.text())

    def put_first(self, likely: list[str]) -> None:
        """Unless the user has begun to choose. A new folder can also be made beside these."""
        if not self.wanted.text() and self.table.currentIndex().row() <= 0:
            self._likely = likely
            self._narrow("")

    def _narrow(self, text: str) -> None:
        super()._narrow(text.replace("/", " "))
        start = text.strip().rpartition("/")[2].casefold()
        found = sorted(self.table.records, key=lambda one: [*self._likely, one[1]].index(one[1]))
        found.sort(key=lambda one: not file_name(one[1]).casefold().startswith(start))
        beside = (above for one in self._likely if (above := os.path.dirname(one)) in self._paths)
        for new in dict.fromkeys(self._new_folder(text.strip(), h) for h in (self._home, *beside)):
            if new and new not in self._paths:
                found.append((f"New folder: {location(new)}", new))
        self.table.show_records(found)
        self.table.selectRow(0)
        self.proceed.setEnabled(bool(found))

    def _new_folder(self, typed: str, home: str | None) -> str | None:
        from docgrove.engine.export.names import folder_name

        if os.path.isabs(path := os.path.expanduser(typed)):
            return os.path.normpath(path)
        names = [folder_name(name) for name in typed.replace("\\", "/").split("/") if name.strip()]
        if not (names and home):
            return None
        above = os.sep.join(names[:-1]).casefold()
        known = (p for p in self._paths if above and p.casefold().endswith(os.sep + above))
        return os.path.join(next(known, os.path.join(home, *names[:-1])), names[-1])


class PlanDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, sources: Sequence[str], *above: Part) -> None:
        super().__init__(parent, title, "Move", width=760)
        self.plan = Plan()
        self._sources = sources
        columns: Columns = {"File": self._name, "Goes to": self._fate}
        self.table = Table("Moves", columns, "Working out the moves…")
        self.table.setMinimumHeight(300)
        self.outcome = label(look="muted", wrap=True)
        self.fill(*above, self.table, self.outcome)
        self.proceed.setEnabled(False)

    def show_plan(self, plan: Plan, if_empty: str = "They are in that folder already.") -> None:
        self.plan = plan
        self.table.show_records(
            [*sorted(plan.moves, key=attrgetter("target")), *plan.skipped], if_empty
        )
        self.proceed.setEnabled(bool(plan.moves))
        is_mail = all(move.id in plan.subjects for move in plan.moves)
        moved = counted(len(plan.moves), "message" if is_mail else "file")
        self.proceed.setText(f"Move {moved}" if plan.moves else "Move")
        moving = f"{moved} will move into {self._destination()}. {_PROMISE}"
        staying = f"{len(plan.skipped):,} will stay, as the end of the list explains."
        self.outcome.setText(" ".join([moving] * bool(plan.moves) + [staying] * bool(plan.skipped)))

    def _destination(self) -> str:
        return counted(len({self._folder(move) for move in self.plan.moves}), "folder")

    def _name(self, item: FileMove | Skipped) -> str:
        if isinstance(item, FileMove) and item.id in self.plan.subjects:
            return self.plan.subjects[item.id]
        if isinstance(item, Skipped):
            return folder_trail(item.path, (), 2)
        return folder_trail(item.source, (), 2) + ", with its folder" * ("along" in item.details)

    def _fate(self, item: FileMove | Skipped) -> str:
        if isinstance(item, Skipped):
            return f"Stays. {item.reason[:1].upper()}{item.reason[1:]}"
        if item.id in self.plan.subjects:
            return folder_trail(item.target, self._sources, 4)
        name = os.path.basename(item.target)
        renamed = f", as {name}" * (name != os.path.basename(item.source))
        folder = self._folder(item)
        new = " (new)" * (folder in self.plan.new_folders)
        return folder_trail(folder, self._sources, 4) + new + renamed

    def _folder(self, move: FileMove) -> str:
        folder = os.path.dirname(move.target)
        return os.path.dirname(folder) if move.id in self.plan.subjects else folder


class DiscardingDialog(PlanDialog):
    def _destination(self) -> str:
        return "the trash"

    def _fate(self, item: FileMove | Skipped) -> str:
        if isinstance(item, Skipped):
            return super()._fate(item)
        return f"Trash. You keep {folder_trail(item.details['kept'], self._sources, 3)}"


class TopicsDialog(PlanDialog):
    def __init__(
        self, parent: QWidget, operations: Operations, sources: Sequence[str], pile: str
    ) -> None:
        documents = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.DocumentsLocation
        )
        account = account_of(pile)
        place = account.url if account else location(str(Path(documents, "Filed")))
        pile_field = FolderField("The documents to file", url_of(pile) or location(pile))
        into = FolderField("Where to make the folders", place)
        fields = form({"&Documents in": pile_field, "&Make folders in": into})
        super().__init__(parent, "Make the topics into folders", sources, fields)
        self.pile, self.into = pile_field, into
        self._operations = operations
        self._progress = Progress()
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._preview)
        for field in (self.pile, self.into):
            field.line.textChanged.connect(self._wait_for_typing)
        self.finished.connect(self._stop)
        self._preview()

    def _wait_for_typing(self) -> None:
        self._stop()
        self.show_plan(Plan(), "Working out the moves…")
        self._pause.start()

    def _preview(self) -> None:
        self.complain("")
        pile, into = _place(self.pile), _place(self.into)
        # Half a typed path must not be read as a new source.
        if not (
            pile and into and (is_url(pile) or is_within(os.path.realpath(pile), self._sources))
        ):
            self.show_plan(Plan(), "Choose a folder that is in the library, and a place for them.")
            return
        self._progress = progress = Progress()
        self._operations.ask(
            "plan",
            lambda library: library.plan_filing([pile], into, True, False, progress),
            lambda plan: self.show_plan(plan, "There is nothing to move."),
            self._fail,
        )

    def _fail(self, sentence: str) -> None:
        self.show_plan(Plan(), "There is nothing to move.")
        self.complain(sentence)

    def _stop(self) -> None:
        self._pause.stop()
        self._progress.cancel()
        self._operations.forget("plan")


def _place(field: FolderField) -> str | Path | None:
    typed = field.line.text().strip()
    return typed if is_url(typed) else field.path


class StayedDialog(Dialog):
    def __init__(self, parent: QWidget, stayed: Sequence[Skipped], back: bool = False) -> None:
        title = f"{counted(len(stayed), 'file')} could not be moved{' back' * back}"
        super().__init__(parent, title, width=760)
        columns: Columns = {
            "File": lambda skip: location(skip.path),
            "Reason": attrgetter("reason"),
        }
        self.table = Table(title, columns)
        self.table.show_records(stayed)
        self.fill(self.table)
