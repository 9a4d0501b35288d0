"""The middle pane for the inbox, and for documents that seem to lie in the wrong folder."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from docgrove.engine.filing.records import Suggestion
from docgrove.engine.ingest.sources import is_within
from docgrove.engine.library.library import Library
from docgrove.engine.records import counted
from docgrove.engine.runtime.progress import Step
from docgrove.gui.browser import Browser, Snapshot
from docgrove.gui.dialogs.frame import NameDialog
from docgrove.gui.operations import Operations
from docgrove.gui.panes.inbox import Inbox
from docgrove.gui.scope import TO_FILE, Place, Shelf
from docgrove.gui.widgets import Hint, button, column, framed, row
from docgrove.gui.wording import file_name, noun_for, quoted, shortened


class FilingPane(QStackedWidget):
    # A document's id, or None when there is none to show.
    document_chosen = Signal(object)
    counted = Signal(str)
    inbox_wanted = Signal()
    folders_wanted = Signal()
    topics_wanted = Signal()
    # With the suggestions for documents that are filed already.
    discarding_wanted = Signal(list)

    def __init__(self, operations: Operations, browser: Browser) -> None:
        super().__init__()
        self._operations = operations
        self._browser = browser
        self._place: Place | None = None
        self._reading = False
        self.inbox = Inbox()
        self.hint = Hint("tray")
        self.choose = button("Choose an inbox…", self.inbox_wanted.emit, "primary")
        self._empty = framed(column(None, self.hint, row(None, self.choose, None), None, spacing=0))
        self.addWidget(self._empty)
        self.addWidget(self.inbox)
        self.inbox.document_chosen.connect(self._show_document)
        browser.moved.connect(self._follow)
        browser.refreshed.connect(self._ask)
        operations.progressed.connect(self._ask_once_read)

    def _ask_once_read(self, step: Step | None) -> None:
        """Suggestions need not wait for the tree and the index, whose stages have no total."""
        before, self._reading = self._reading, bool(step and step.total)
        if before and step and not self._reading and self._place is Shelf.INBOX:
            self._ask()

    def _follow(self) -> None:
        before, self._place = self._place, self._browser.scope.place
        if self._place not in TO_FILE:
            self._operations.forget("suggestions")
        elif self._place != before:
            self._say("Looking at your folders…")
            self._ask()

    def _ask(self) -> None:
        if self._place in TO_FILE:
            misfiled = self._place is Shelf.MISFILED
            self._operations.ask(
                "suggestions",
                lambda library: library.misfiled() if misfiled else _waiting(library),
                self._show,
                lambda sentence: self._say("No folders can be suggested", sentence),
            )

    def _show(self, suggestions: Sequence[Suggestion]) -> None:
        snapshot, misfiled = self._browser.snapshot, self._place is Shelf.MISFILED
        if suggestions:
            self.inbox.show_suggestions(suggestions, snapshot.sources, misfiled)
            self._offer_folders()
            self._turn_to(self.inbox)
            inboxes = shortened(", ".join(map(file_name, snapshot.incoming.inboxes)))
            more = f" in {inboxes}, {sum(o.sure and not o.filed_as for o in suggestions):,} sure"
            noun = noun_for(one.item for one in suggestions)
            self.counted.emit(counted(len(suggestions), noun) + more * (not misfiled))
        elif misfiled:
            self._say("Nothing seems out of place")
        elif snapshot.incoming.inboxes:
            advice = "What arrives next will show here."
            if left := _count_unread(snapshot):
                advice += f" “Not read” lists {counted(left, 'other file')} that stayed."
            self._say("Every document is filed" if left else "Everything is filed", advice)
        else:
            advice = "Docgrove suggests one of your folders for each. Nothing moves until you say."
            self._say("Where do new documents arrive?", advice)
            self.choose.show()

    def _say(self, title: str, advice: str = "") -> None:
        self.hint.say(title, advice)
        self.choose.hide()
        self._turn_to(self._empty)
        self.counted.emit("")
        self.document_chosen.emit(None)

    def _turn_to(self, page: QWidget) -> None:
        """While there are no rows, the pane keeps the keyboard for them."""
        if page is not self.currentWidget():
            focused = self.isAncestorOf(self.window().focusWidget())
            self.setCurrentWidget(page)
            self.setFocusProxy(self.inbox if page is self.inbox else None)  # type: ignore[arg-type]
            if focused:
                self.setFocus()

    def _show_document(self, id_: int) -> None:
        if self._place in TO_FILE:
            self.document_chosen.emit(id_ or None)

    def _offer_folders(self) -> None:
        rows, notice = self.inbox.rows, self.inbox.notice
        runs = Counter(o.new_folder for o in rows.suggestions if o.item not in rows.choices)
        documents = [one for one in rows.suggestions if not one.unread]
        if documents and not any(one.folders for one in documents):
            add = "Add your folders", self.folders_wanted.emit
            make = "Make some from the topics", self.topics_wanted.emit
            notice.say("There are no folders yet.", add, make)
        elif new := next((folder for folder, _ in runs.most_common() if folder), None):
            sentence = f"{counted(runs[new], 'similar document')} fit none of your folders."
            make = f"Make {quoted(file_name(new))} for them…", partial(self._name_folder, new)
            notice.say(sentence, make)
        elif copies := [one for one in rows.suggestions if one.filed_as]:
            discard = "Move to the trash…", lambda: self.discarding_wanted.emit(copies)
            notice.say(f"You have filed {len(copies):,} of these before.", discard)
        else:
            notice.say("")

    def _name_folder(self, offered: str) -> None:
        from docgrove.engine.export.names import folder_name

        def tick(name: str) -> None:
            run = (one.item for one in self.inbox.rows.suggestions if one.new_folder == offered)
            folder = os.path.join(os.path.dirname(offered), folder_name(name))
            self.inbox.choose(dict.fromkeys(run, folder))
            self._offer_folders()

        NameDialog(self, "Name the new folder", "Choose", file_name(offered), tick).open()


def _count_unread(snapshot: Snapshot) -> int:
    """What is left in the inboxes, such as hidden files, once they list nothing to file."""
    paths = {one.path for one in snapshot.status.skipped if not one.part}
    paths |= {one.path for one in snapshot.status.left_out if not one.part}
    return sum(is_within(path, snapshot.incoming.inboxes) for path in paths)


def _waiting(library: Library) -> list[Suggestion]:
    """The sure ones first, by folder, so that one in the wrong company stands out."""

    def order(one: Suggestion) -> tuple[object, ...]:
        best = one.new_folder or (one.folders[0].folder if one.folders else "")
        is_copy = bool(one.filed_as)
        return is_copy, not one.sure, bool(one.new_folder), not one.fits, best.casefold()

    documents = sorted((one for one in library.suggest_anywhere() if not one.parent), key=order)
    unread = sorted(library.incoming().unread, key=lambda one: one.reason)
    return documents + [
        Suggestion(
            0, one.path, None, file_name(one.path), None, (), False, False, unread=one.reason
        )
        for one in unread
    ]
