"""Putting documents into the user's own folders, always by way of a preview."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Signal

from docgrove.engine.filing.maildir import without_subfolders
from docgrove.engine.filing.records import Item, Plan, Suggestion
from docgrove.engine.imap.addresses import account_of
from docgrove.engine.ingest.sources import is_within
from docgrove.engine.library.library import Library
from docgrove.engine.records import counted
from docgrove.engine.runtime.progress import Progress
from docgrove.gui.controllers.controller import Controller
from docgrove.gui.dialogs.files import choose_folder
from docgrove.gui.dialogs.filing import (
    DiscardingDialog,
    FolderChooser,
    PlanDialog,
    StayedDialog,
    TopicsDialog,
)
from docgrove.gui.scope import Outline
from docgrove.gui.wording import file_name, noun_for, quoted
from docgrove.importers.mail.maildir import is_maildir


class Filer(Controller):
    # With the items that were moved, or are to stay where they are.
    filed = Signal(object)

    def choose_inbox(self) -> None:
        downloads = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.DownloadLocation
        )
        caption = "Choose the folder where new documents arrive"
        choose_folder(
            self._parent, caption, lambda path: self.mark_inbox(str(path)), Path(downloads)
        )

    def mark_inbox(self, folder: str, marked: bool = True) -> None:
        def done(_: None) -> None:
            self._status.say(
                f"{quoted(file_name(folder))} is {'no longer ' * (not marked)}an inbox"
            )
            if marked:
                self._browser.go_to_inbox()

        self._operations.work(
            "Looking for files",
            lambda library, progress: library.mark_inbox(folder, marked, progress),
            done,
        )

    def choose_folder(
        self, items: Sequence[Item], typed: str, likely: list[str], then: Callable[[str], object]
    ) -> FolderChooser:
        """Opens at once, so that no key is lost, and lists the folders when they come."""
        title = f"A folder for {counted(len(items), noun_for(items))}"
        chooser = FolderChooser(self._parent, title, then)
        chooser.put_first(likely)
        chooser.wanted.setText(typed)
        chooser.finished.connect(lambda: self._operations.forget("choice of folders", "likely"))
        chooser.open()
        inboxes = self._browser.snapshot.incoming.inboxes
        ids = [item for item in items if isinstance(item, int)]
        self._operations.ask(
            "choice of folders",
            lambda library: _open_folders(library, ids, inboxes),
            lambda found: chooser.show_folders(*found),
        )
        return chooser

    def file_somewhere(self, ids: Sequence[int]) -> None:
        chooser = self.choose_folder(ids, "", [], lambda folder: self.file_into(ids, folder))
        self._operations.ask(
            "likely",
            lambda library: library.suggest_anywhere(ids[:1]),
            lambda found: chooser.put_first([each.folder for one in found for each in one.folders]),
        )

    def file_into(self, ids: Sequence[int], folder: str) -> None:
        self.file(dict.fromkeys(ids, folder))

    def file(self, folders: Mapping[Item, str]) -> None:
        dialog = PlanDialog(self._parent, "File into your folders", self._browser.snapshot.sources)
        self._preview(dialog, lambda library: library.plan_moves(folders))
        self._confirm(dialog)

    def discard(self, copies: Sequence[Suggestion]) -> None:
        sources = self._browser.snapshot.sources
        dialog = DiscardingDialog(self._parent, "Copies of what you have filed", sources)
        self._preview(dialog, lambda library: library.plan_discarding(copies))
        self._confirm(dialog, "Moving to the trash", "Moved {} to the trash")

    def leave(self, ids: Sequence[int]) -> None:
        def tell(_: None) -> None:
            self.filed.emit(ids)
            left = f"{counted(len(ids), 'document')} will not be pointed out again"
            self._say_with_undo(left)

        if ids:
            self._operations.edit(lambda library: library.confirm_folders(ids), tell)

    def file_by_topics(self) -> None:
        snapshot = self._browser.snapshot
        piles = (self._browser.scope.folder, *snapshot.incoming.inboxes, *snapshot.sources)
        pile = next(filter(None, piles), "")
        self._confirm(TopicsDialog(self._parent, self._operations, snapshot.sources, pile))

    def _preview(self, dialog: PlanDialog, plan: Callable[[Library], Plan]) -> None:
        dialog.finished.connect(lambda: self._operations.forget("plan"))
        self._operations.ask("plan", plan, dialog.show_plan, dialog.complain)

    def _confirm(self, dialog: PlanDialog, doing: str = "Filing", did: str = "Filed {}") -> None:
        dialog.accepted.connect(lambda: self._carry_out(dialog.plan, doing, did))
        dialog.open()

    def _carry_out(self, plan: Plan, doing: str, did: str) -> None:
        def file(library: Library, progress: Progress) -> Plan:
            return library.file(Plan(plan.moves), progress)

        def tell(done: Plan) -> None:
            self.filed.emit(items := [move.id or move.source for move in done.moves])
            if done.moves:
                filed = did.format(counted(len(items), noun_for(items)))
                self._say_with_undo(filed)
            if done.skipped:
                StayedDialog(self._parent, done.skipped).open()

        self._operations.work(doing, file, tell, is_edit=True)


def _open_folders(
    library: Library, ids: Sequence[int], inboxes: Sequence[str]
) -> tuple[dict[str, str], str | None]:
    """Their paths by name, and where a new one goes: the largest source, or a message's own."""
    folders, inside = library.folders(), set(without_subfolders(inboxes))
    lies = next((entry.path for entry in library.entries(ids[:1])), "")
    account = account_of(lies)
    paths = {
        id_: path
        for id_ in folders.writable
        if account_of(path := folders.paths[id_]) == account
        and not is_within(os.path.join(path, "cur"), inside)
    }
    tops = sorted((g for g in folders.tree.groups if g.id in paths), key=lambda g: -g.size)
    if account or is_maildir(os.path.dirname(os.path.dirname(lies))):
        tops = [g for g in folders.tree.groups if is_within(lies, {folders.paths[g.id]})]
    named = {name: paths[id_] for name, id_ in Outline.of(folders.tree).names() if id_ in paths}
    return named, folders.paths[tops[0].id] if tops else None
