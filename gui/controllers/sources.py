"""Bringing documents in, keeping up with their sources, and taking them out."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from docgrove.engine.library.library import Library
from docgrove.engine.records import Change, Source
from docgrove.engine.runtime.progress import Progress
from docgrove.gui.browser import Browser
from docgrove.gui.controllers.controller import Controller
from docgrove.gui.dialogs.frame import confirm, inform
from docgrove.gui.dialogs.sources import SourcesDialog
from docgrove.gui.operations import Operations
from docgrove.gui.panes.status_bar import StatusBar
from docgrove.gui.scope import Shelf
from docgrove.gui.wording import counted, quoted, summary

_FILES_STAY = "The files themselves stay where they are. This cannot be undone."


class Sources(Controller):
    def __init__(
        self, parent: QWidget, operations: Operations, browser: Browser, status: StatusBar
    ) -> None:
        super().__init__(parent, operations, browser, status)
        self._opened = False
        self._watching = False
        self._sync_waiting = False
        self._cancelled = False
        operations.cancelled.connect(self._note_cancel)
        browser.refreshed.connect(self._keep_up)
        # A sync repairs a damaged library.
        browser.unreadable.connect(self._repair)

    def add(self, sources: Sequence[Path | Source], if_nothing: str = "") -> None:
        self._opened = True
        self._operations.work(
            "Looking for files",
            lambda library, progress: library.add(sources, progress),
            lambda change: self._tell(change, if_nothing),
        )

    def sync(self) -> None:
        self._sync("Everything is up to date")

    def retry(self) -> None:
        self._sync("Nothing more could be read", retry=True)

    def manage(self) -> None:
        dialog = SourcesDialog(self._parent, self._browser)
        dialog.source_changed.connect(lambda source: self.add([source]))
        dialog.removal_wanted.connect(lambda source: self._remove_source(dialog, source))
        dialog.open()

    def remove(self, ids: list[int]) -> None:
        question = f"Remove {counted(len(ids), 'document')} from the library?"
        confirm(self._parent, question, _FILES_STAY, "Remove", lambda: self._remove([], ids))

    def _remove_source(self, parent: QWidget, source: Source) -> None:
        question = f"Remove {quoted(Path(source.path).name)} and its documents from the library?"
        confirm(parent, question, _FILES_STAY, "Remove", lambda: self._remove([source.path], []))

    def _remove(self, paths: Sequence[str], ids: Sequence[int]) -> None:
        self._operations.work(
            "Removing", lambda library, progress: library.remove(paths, ids, progress), self._tell
        )

    def _keep_up(self) -> None:
        if not self._browser.snapshot.status.sources:
            return
        if not self._opened:
            self._opened = True
            self._sync_quietly()
        if not self._watching:
            self._watching = True
            self._operations.watch(self._sync_quietly)

    def _repair(self) -> None:
        if not self._opened:
            self._opened = True
            self._sync()

    def _sync_quietly(self) -> None:
        """However often it is called for, at most one waits behind the one that runs."""
        if not self._sync_waiting:
            self._sync_waiting = True
            self._operations.after_work(self._begin_quiet_sync)

    def _begin_quiet_sync(self) -> None:
        self._sync_waiting = False
        cancelled = self._cancelled

        def sync(library: Library, progress: Progress) -> Change:
            # An import that the user stopped is theirs to resume.
            if cancelled and library.status().unfinished:
                return Change()
            return library.sync(progress=progress)

        def tell_if_news(change: Change) -> None:
            if change.added or change.updated or change.removed or change.repair:
                self._tell(change)

        if self._operations.working:
            self._sync_quietly()
        else:
            self._operations.work("Looking for changes", sync, tell_if_news)

    def _note_cancel(self) -> None:
        self._cancelled = True

    def _sync(self, if_nothing: str = "", retry: bool = False) -> None:
        self._operations.work(
            "Looking for changes",
            lambda library, progress: library.sync(retry, progress),
            lambda change: self._tell(change, if_nothing),
        )

    def _tell(self, change: Change, if_nothing: str = "") -> None:
        why = [("See why", self._show_skipped)] if change.skipped or change.left_out else []
        self._status.say(summary(change) or if_nothing, *why)
        if change.repair:
            inform(self._parent, "The library was repaired", change.repair)

    def _show_skipped(self) -> None:
        self._browser.go_to_library(Shelf.SKIPPED)
