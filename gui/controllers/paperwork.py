"""Correcting documents' details, and tidying their copies."""

from collections.abc import Sequence

from docgrove.engine.filing.records import Copy, Plan
from docgrove.engine.library.library import Library
from docgrove.engine.records import Entry, counted
from docgrove.engine.runtime.progress import Progress
from docgrove.gui.controllers.controller import Controller
from docgrove.gui.dialogs.correction import CorrectionDialog
from docgrove.gui.dialogs.filing import StayedDialog
from docgrove.gui.dialogs.frame import inform
from docgrove.gui.dialogs.tidying import TidyingDialog


class Paperwork(Controller):
    def correct(self, ids: Sequence[int]) -> None:
        def apply(title: str | None, date: str | None) -> None:
            self._operations.work(
                "Correcting",
                lambda library, progress: library.correct(ids, title, date, progress),
                lambda _: self._say_with_undo(f"Corrected {counted(len(ids), 'document')}"),
                is_edit=True,
            )

        def ask(entries: list[Entry]) -> None:
            # A row may stand for several copies.
            is_one = len(entries) == len(ids) and len({(e.title, e.date) for e in entries}) == 1
            CorrectionDialog(self._parent, len(ids), entries[0] if is_one else None, apply).open()

        self._operations.ask("correction", lambda library: library.entries(ids[:20]), ask)

    def keep(self, document: int) -> None:
        def preview(copies: list[Copy]) -> None:
            if len(copies) == 1:
                inform(self._parent, "Keep this one", "It has no copies, and no other versions.")
                return
            dialog = TidyingDialog(self._parent, copies)
            dialog.accepted.connect(lambda: self._tidy(document, dialog.going()))
            dialog.open()

        self._operations.ask("copies", lambda library: library.compare_copies(document), preview)

    def _tidy(self, keep: int, going: Sequence[Copy]) -> None:
        shown = {copy.entry.id for copy in going}
        similar = [copy.entry.id for copy in going if not copy.identical]

        def tidy(library: Library, progress: Progress) -> Plan:
            # A copy that has arrived since the preview was not confirmed.
            moves = library.plan_tidying(keep, similar).moves
            return library.file(Plan(tuple(one for one in moves if one.id in shown)), progress)

        def tell(done: Plan) -> None:
            if done.moves:
                self._say_with_undo(
                    f"Moved {counted(len(done.moves), 'copy', 'copies')} to the trash"
                )
            if done.skipped:
                StayedDialog(self._parent, done.skipped).open()

        self._operations.work("Moving to the trash", tidy, tell, is_edit=True)
