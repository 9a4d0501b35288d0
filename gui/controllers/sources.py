"""Bringing documents in, keeping up with their sources, and taking them out."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from docgrove.engine.imap.addresses import url_of
from docgrove.engine.library.library import Library
from docgrove.engine.records import Change, Login, Source, counted
from docgrove.engine.runtime.errors import AccountError, PasswordWanted
from docgrove.engine.runtime.progress import READING_SCANS, Progress
from docgrove.gui.browser import Browser
from docgrove.gui.controllers.controller import Controller
from docgrove.gui.dialogs.account import AccountDialog
from docgrove.gui.dialogs.frame import confirm, inform
from docgrove.gui.dialogs.sources import SourcesDialog
from docgrove.gui.operations import Operations
from docgrove.gui.panes.status_bar import StatusBar
from docgrove.gui.scope import Shelf
from docgrove.gui.wording import location, quoted, summary

_FILES_STAY = "The files themselves stay where they are. This cannot be undone."
_MAIL_STAYS = "The mail stays on the server. Docgrove erases its copy, and forgets the password."
_MAIL_CHECK_MS = 5 * 60_000
# Erasing takes seconds, and the next removal would wait for it. So it waits for a pause in them.
_ERASING_DELAY_MS = 5_000


class Sources(Controller):
    def __init__(
        self, parent: QWidget, operations: Operations, browser: Browser, status: StatusBar
    ) -> None:
        super().__init__(parent, operations, browser, status)
        self._opened = False
        self._watching = False
        self._sync_waiting = False
        self._cancelled = False
        self._fetch_due = True
        # Those that the last OCR was started for, or left unread. It goes on only for others.
        self._scans_tried: set[str] = set()
        self.mail_check = QTimer(parent, interval=_MAIL_CHECK_MS)
        self.mail_check.timeout.connect(self._check_mail)
        self.mail_check.start()
        self._has_removed = False
        self.erasing = QTimer(parent, singleShot=True, interval=_ERASING_DELAY_MS)
        self.erasing.timeout.connect(self._erase)
        operations.cancelled.connect(self._note_cancel)
        browser.refreshed.connect(self._keep_up)
        # A sync repairs a damaged library.
        browser.unreadable.connect(self._repair)

    def add(self, sources: Sequence[str | Path | Source], if_nothing: str = "") -> None:
        self._opened = True
        self._scans_tried.clear()
        self._operations.work(
            "Looking for files",
            lambda library, progress: library.add(sources, progress, scans=False, early=True),
            lambda change: self._tell(change, if_nothing),
        )

    def add_account(self, url: str = "", parent: QWidget | None = None) -> None:
        dialog = AccountDialog(parent or self._parent, url)

        def sign_in(url: str, login: Login) -> None:
            def let_in(_: None) -> None:
                dialog.let_in()
                self.mail_check.start()
                self.add([url], "No new mail was found there")

            self._operations.ask(
                "sign in", lambda library: library.sign_in(url, login), let_in, dialog.refuse
            )

        dialog.login_wanted.connect(sign_in)
        dialog.rejected.connect(lambda: self._operations.forget("sign in"))
        dialog.open()

    def sync(self) -> None:
        self.mail_check.start()
        self._sync("Everything is up to date")

    def retry(self) -> None:
        self._sync("Nothing more could be read", retry=True)

    def manage(self) -> None:
        dialog = SourcesDialog(self._parent, self._browser)
        dialog.source_changed.connect(lambda source: self.add([source]))
        dialog.removal_wanted.connect(lambda source: self._remove_source(dialog, source))
        dialog.account_wanted.connect(lambda url: self.add_account(url, dialog))
        dialog.open()

    def remove(self, ids: list[int]) -> None:
        question = f"Remove {counted(len(ids), 'document')} from the library?"
        confirm(self._parent, question, _FILES_STAY, "Remove", lambda: self._remove([], ids))

    def leave(self) -> None:
        """An edit is waited for, so nothing that was removed stays on the disk after Quit."""
        if self._has_removed:
            self._operations.edit(lambda library: library.erase_removed())

    def _remove_source(self, parent: QWidget, source: Source) -> None:
        name, consequence = Path(source.path).name, _FILES_STAY
        if url_of(source.path):
            name, consequence = location(source.path), _MAIL_STAYS
        question = f"Remove {quoted(name)} and its documents from the library?"
        confirm(parent, question, consequence, "Remove", lambda: self._remove([source.path], []))

    def _remove(self, paths: Sequence[str], ids: Sequence[int]) -> None:
        def remove(library: Library, progress: Progress) -> Change:
            return library.remove(paths, ids, progress, erase=False)

        self.erasing.start()
        self._has_removed = self._status.will_resume = True
        self._operations.work("Removing", remove, self._tell)

    def _erase(self) -> None:
        self._status.will_resume = False
        self._operations.work(
            "Erasing what was removed", lambda library, progress: library.erase_removed(progress)
        )

    def _keep_up(self) -> None:
        if not self._browser.snapshot.status.sources:
            self._operations.ask(
                "readers", lambda library: library.prepare_import(), lambda _: None
            )
            return
        if not self._opened:
            self._opened = True
            self._sync_quietly()
        if not self._watching:
            self._watching = True
            self._operations.watch(self._sync_quietly)
        self._read_scans()

    def _read_scans(self) -> None:
        operations, status = self._operations, self._browser.snapshot.status
        busy = operations.working or operations.working_in_background or status.unfinished
        if busy or self._scans_tried.issuperset(status.scans):
            return

        def read(library: Library, progress: Progress) -> tuple[Change, Sequence[str]]:
            return library.sync(progress=progress, fetch=False, early=True), library.status().scans

        def tell(change: Change, left: Sequence[str]) -> None:
            self._scans_tried = set(left)
            self._tell(change, lead="Scans: ")

        self._scans_tried = set(status.scans)
        operations.work(READING_SCANS, read, lambda done: tell(*done), in_background=True)

    def _repair(self) -> None:
        if not self._opened:
            self._opened = True
            self._sync()

    def _check_mail(self) -> None:
        if any(url_of(source.path) for source in self._browser.snapshot.status.sources):
            self._fetch_due = True
            self._sync_quietly()

    def _sync_quietly(self) -> None:
        """However often it is called for, at most one waits behind the one that runs."""
        if not self._sync_waiting:
            self._sync_waiting = True
            self._operations.after_work(self._begin_quiet_sync)

    def _begin_quiet_sync(self) -> None:
        self._sync_waiting = False
        cancelled, fetch = self._cancelled, self._fetch_due

        def sync(library: Library, progress: Progress) -> Change | AccountError:
            # An import that the user stopped is theirs to resume.
            if cancelled and library.status().unfinished:
                return Change()
            try:
                return library.sync(progress=progress, fetch=fetch, scans=False, early=True)
            except AccountError as error:
                return error

        def tell_if_news(change: Change | AccountError) -> None:
            if isinstance(change, AccountError):
                self._tell_of_account(change)
            elif any((change.added, change.updated, change.removed, change.repair, change.notices)):
                self._tell(change)

        if self._operations.working:
            self._sync_quietly()
        else:
            self._fetch_due = False
            self._operations.work("Looking for changes", sync, tell_if_news)

    def _tell_of_account(self, error: AccountError) -> None:
        """Being offline is no cause for alarm, but a password that fails needs the user."""
        if isinstance(error, PasswordWanted):
            # Servers lock out whoever keeps trying a wrong one.
            self.mail_check.stop()
            self._operations.failed.emit(f"{error} Sign in again under File › Sources.")
        else:
            self._status.say(str(error))

    def _note_cancel(self) -> None:
        self._cancelled = True

    def _sync(self, if_nothing: str = "", retry: bool = False) -> None:
        self._scans_tried.clear()
        self._operations.work(
            "Looking for changes",
            lambda library, progress: library.sync(retry, progress, scans=False, early=True),
            lambda change: self._tell(change, if_nothing),
        )

    def _tell(self, change: Change, if_nothing: str = "", lead: str = "") -> None:
        why = [("See why", self._show_skipped)] if change.skipped or change.left_out else []
        sentence = " ".join(change.notices) or summary(change)
        self._status.say(lead + sentence if sentence else if_nothing, *why)
        if change.repair:
            inform(self._parent, "The library was repaired", change.repair)

    def _show_skipped(self) -> None:
        self._browser.go_to_library(Shelf.SKIPPED)
