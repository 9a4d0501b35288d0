"""All that the window shows of one library: the panes, and the controllers behind them."""

import threading

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QDialog, QSplitter, QStackedWidget, QWidget

from docgrove.engine.library.library import Library
from docgrove.gui.browser import Browser
from docgrove.gui.controllers.filing import Filer
from docgrove.gui.controllers.organising import Organiser
from docgrove.gui.controllers.paperwork import Paperwork
from docgrove.gui.controllers.sharing import Sharing
from docgrove.gui.controllers.sources import Sources
from docgrove.gui.controllers.tagging import Tagger
from docgrove.gui.desktop import show_log
from docgrove.gui.operations import UNEXPECTED, Operations
from docgrove.gui.panes.centre import Centre
from docgrove.gui.panes.search_box import SearchBox
from docgrove.gui.panes.sidebar import Sidebar
from docgrove.gui.panes.start_pages import Unreadable, Welcome
from docgrove.gui.panes.status_bar import StatusBar
from docgrove.gui.preferences import Preferences
from docgrove.gui.preview.pane import Preview
from docgrove.gui.scope import TO_FILE, Lens
from docgrove.gui.widgets import Notice, action_button, column, framed, row

_FIRST_WIDTHS = [265, 595, 420]


class Workspace(QWidget):
    def __init__(self, library: Library, preferences: Preferences) -> None:
        super().__init__()
        self.folder = library.folder
        self._preferences = preferences
        self.operations = operations = Operations(library, self)
        self.browser = browser = Browser(operations)
        browser.refresh()

        self.status = StatusBar(operations, browser)
        self.sources = Sources(self, operations, browser, self.status)
        self.organiser = Organiser(self, operations, browser, self.status)
        self.filer = Filer(self, operations, browser, self.status)
        self.tagger = Tagger(self, operations, browser, self.status)
        self.sharing = Sharing(self, operations, browser, self.status)
        self.paperwork = Paperwork(self, operations, browser, self.status)
        self.search = SearchBox(browser)
        self.sidebar = Sidebar(operations, browser)
        self.centre = Centre(operations, browser)
        self.preview = Preview(operations, browser)
        self.welcome = Welcome(operations)
        self.failure = Notice("alarm", closable=True)
        self.unreadable = Unreadable(operations)
        self._lay_out()
        self._connect()
        self._connect_filing()
        if preferences.shows_folders:
            browser.look_through(Lens.FOLDERS)

    @property
    def browsing(self) -> bool:
        return self._pages.currentWidget() is self._library_page

    def offer(self, *actions: QAction) -> None:
        """Puts them on the tool bar."""
        for position, action in enumerate(actions):
            self._tools.insertWidget(position, action_button(action, with_text=True))

    def chosen_documents(self) -> list[int]:
        """The rows selected in the list or, behind a chart, what was lassoed or clicked."""
        if self.centre.listing:
            return self.centre.documents.selected()
        if self.browser.scope.picked:
            return list(self.browser.scope.lassoed)
        return [self.preview.entry.id] if self.preview.entry else []

    def show_inbox(self) -> None:
        self.browser.go_to_inbox()
        self.centre.filing.setFocus()

    def next_pane(self, step: int) -> None:
        panes = [self.search, self.sidebar, self.centre, self.preview]
        focus = QApplication.focusWidget()
        holds = [focus is not None and pane.isAncestorOf(focus) for pane in panes]
        at = holds.index(True) if any(holds) else 0
        targets = [self.search, self.sidebar.tree, self.centre.content, self.preview.body]
        targets[(at + step) % len(panes)].setFocus()

    def show_failure(self, sentence: str) -> None:
        if sentence == UNEXPECTED:
            self.failure.say(sentence, ("Show the log", show_log))
        elif self._pages.currentWidget() is not self.unreadable:
            self.failure.say(sentence)

    def leave(self) -> threading.Thread:
        """Stops everything. Gives the thread that closes the library."""
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self._preferences.shows_folders = self.browser.scope.lens is Lens.FOLDERS
        self._preferences.keep_layout("panes", self._panes.saveState())
        self.centre.documents.set_searching(False)
        self._preferences.keep_layout("columns", self.centre.documents.header.saveState())
        self.sources.leave()
        return self.operations.close()

    def _lay_out(self) -> None:
        self._panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        for pane in (self.sidebar, self.centre, self.preview):
            self._panes.addWidget(pane)
        if not self._panes.restoreState(self._preferences.layout("panes")):
            self._panes.setSizes(_FIRST_WIDTHS)
        self.centre.documents.header.restoreState(self._preferences.layout("columns"))
        self._tools = row(12, self.search, self.search.only_here, margins=(8, 4, 12, 7), spacing=6)
        bar = framed(self._tools, "above")
        layout = column(bar, self._panes, spacing=0)
        layout.setStretch(1, 1)
        self._library_page = framed(layout)
        self._pages = QStackedWidget()
        # The first is blank, for the moment in which the library is being read.
        for page in (QWidget(), self.welcome, self._library_page, self.unreadable):
            self._pages.addWidget(page)
        self.setLayout(column(self.failure, self._pages, self.status, spacing=0))

    def _connect(self) -> None:
        tree, organiser = self.sidebar.tree, self.organiser
        self.operations.failed.connect(self.show_failure)
        self.status.resume_wanted.connect(self.sources.sync)
        self.status.said.connect(self.failure.hide)
        self.browser.refreshed.connect(self._turn_page)
        self.browser.unreadable.connect(self._show_unreadable)
        self.search.left.connect(lambda: self.centre.content.setFocus())
        self.centre.document_chosen.connect(self.preview.show_document)
        self.centre.notice.query_chosen.connect(self.search.setText)
        self.centre.skipped.retry_wanted.connect(self.sources.retry)
        self.centre.skipped.take_in_wanted.connect(lambda path: self.sources.add([path]))
        self.sidebar.breadth_chosen.connect(organiser.set_breadth)
        tree.documents_dropped.connect(organiser.move)
        tree.group_dropped.connect(organiser.merge)
        tree.new_group_wanted.connect(organiser.teach)
        self.sidebar.shortcuts.chosen.connect(self.search.setText)
        self.sidebar.shortcuts.documents_dropped.connect(self.tagger.tag)
        self.tagger.undo_wanted.connect(organiser.undo)

    def _connect_filing(self) -> None:
        filer, pane = self.filer, self.centre.filing
        inbox = pane.inbox

        def choose_folder(typed: str) -> None:
            if ids := inbox.selected():
                likely = inbox.likely_folders()
                filer.choose_folder(
                    ids, typed, likely, lambda to: inbox.choose(dict.fromkeys(ids, to))
                )

        def focus_on_rows() -> None:
            if self.browser.scope.place in TO_FILE:
                pane.setFocus()

        self.sidebar.tree.clicked.connect(focus_on_rows)
        inbox.folder_wanted.connect(choose_folder)
        inbox.filing_wanted.connect(filer.file)
        inbox.leaving_wanted.connect(filer.leave)
        pane.discarding_wanted.connect(filer.discard)
        pane.inbox_wanted.connect(filer.choose_inbox)
        pane.topics_wanted.connect(filer.file_by_topics)
        filer.filed.connect(inbox.forget)
        filer.undo_wanted.connect(self.organiser.undo)
        self.paperwork.undo_wanted.connect(self.organiser.undo)
        self.sidebar.tree.filing_wanted.connect(filer.file_into)

    def _turn_page(self) -> None:
        status = self.browser.snapshot.status
        filled = bool(status.documents or status.skipped or status.left_out)
        page = self._library_page if filled else self.welcome
        if self._pages.currentWidget() is not page:
            self._pages.setCurrentWidget(page)
            (self.search if filled else self.welcome.add).setFocus()

    def _show_unreadable(self, sentence: str) -> None:
        self.unreadable.say(sentence)
        self._pages.setCurrentWidget(self.unreadable)
