"""The middle pane: the selected place as a list, or the whole tree as a chart."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from docgrove.engine.library.library import Library
from docgrove.engine.records import ListView, counted
from docgrove.engine.views.records import Listing
from docgrove.gui.browser import Browser
from docgrove.gui.operations import Operations
from docgrove.gui.panes.charts import CHARTS, Charts
from docgrove.gui.panes.details import Details
from docgrove.gui.panes.document_list import DocumentList
from docgrove.gui.panes.filing import FilingPane
from docgrove.gui.panes.filters import Filters
from docgrove.gui.panes.search_box import SearchNotice
from docgrove.gui.panes.skipped import SkippedFiles
from docgrove.gui.scope import TO_FILE, Scope, Shelf
from docgrove.gui.widgets import Hint, action_button, column, framed, row, styled, tabs
from docgrove.gui.wording import quoted

VIEWS = ("List", *CHARTS)


class Centre(QFrame):
    # A document's id, or None when there is none to show.
    document_chosen = Signal(object)
    turned = Signal()

    def __init__(self, operations: Operations, browser: Browser) -> None:
        super().__init__()
        self._operations = operations
        self._browser = browser
        self._fold = True
        self._listed: tuple[Scope, ListView] | None = None
        self.details = Details(operations)
        self.views = tabs("View", VIEWS)
        self.filters = Filters(operations, browser)
        self.notice = SearchNotice()
        self.documents = DocumentList(operations)
        self.charts = Charts(operations, browser)
        self.skipped = SkippedFiles()
        self.filing = FilingPane(operations, browser)
        self.hint = Hint("magnifying-glass")
        self.pages = QStackedWidget()
        for page in (self.documents, self.charts, self.skipped, self.filing, self.hint):
            self.pages.addWidget(page)
        self._tools = row(self.views, None, self.filters, margins=(8, 0, 8, 0))
        self._bar = framed(self._tools, "above")
        self.setLayout(column(self.details, self._bar, self.notice, self.pages, spacing=0))
        styled(self, "sheet").setMinimumWidth(445)

        for part in (self.details, self.documents, self.charts, self.filing):
            part.document_chosen.connect(self.document_chosen.emit)
        self.views.currentChanged.connect(self._change_view)
        self.filing.counted.connect(self.details.count.setText)
        self.filters.changed.connect(self._filter)
        self.documents.sort_changed.connect(self._list)
        self.charts.range_brushed.connect(self.filters.set_dates)
        self.charts.currentChanged.connect(self.turned)
        self.pages.currentChanged.connect(self.turned)
        self.notice.all_wanted.connect(browser.list_all_results)
        browser.moved.connect(self._follow)

    @property
    def listing(self) -> bool:
        return self.pages.currentWidget() is not self.charts

    @property
    def charting(self) -> bool:
        return not self.listing and self.charts.drawn

    @property
    def content(self) -> QWidget:
        """What takes the keyboard."""
        return (self.charts if self.charting else self.pages).currentWidget() or self

    def offer_for_charts(self, action: QAction) -> None:
        """Adds a button in the place of the filters, which a chart shows only while one is set."""
        button = action_button(action, with_text=True)
        self._tools.addWidget(button)
        button.hide()
        self.turned.connect(lambda: button.setVisible(self.charting and not self.filters.active))

    def set_folding(self, fold: bool) -> None:
        self._fold = fold
        self._list()

    def _follow(self) -> None:
        scope = self._browser.scope
        self.details.show_scope(scope)
        self.notice.show_search(scope.search)
        self.documents.set_searching(scope.search is not None)
        self._bar.setVisible(scope.place not in (Shelf.SKIPPED, Shelf.COPIES, *TO_FILE))
        self._list()

    def _change_view(self, index: int) -> None:
        self.charts.show_chart(VIEWS[index] if index else None)
        self._turn_page()

    def _filter(self) -> None:
        self.charts.show_range(self.filters.view.since, self.filters.view.until)
        self._list()

    def _list(self) -> None:
        scope = self._browser.scope
        if scope.place in TO_FILE:
            self._operations.forget("listing")
            self.documents.show_listing(Listing(), False, unfolded=False)
            self.pages.setCurrentWidget(self.filing)
            return
        sort, descending = self.documents.order
        if not sort and scope.place is Shelf.ALL and not scope.search:
            sort, descending = "date", True
        view = replace(self.filters.view, sort=sort, descending=descending, fold=self._fold)
        everything = self._browser.snapshot.status.documents
        self._operations.ask(
            "listing",
            lambda library: _read_listing(library, scope, view, everything),
            lambda answer: self._show_listing(scope, view, *answer),
        )

    def _show_listing(self, scope: Scope, view: ListView, listing: Listing, count: str) -> None:
        before, self._listed = self._listed, (scope, view)
        same_place = before is not None and before[0].same_place(scope) and before[1] == view
        self.documents.rows.read_again(scope.search)
        self.documents.show_listing(listing, same_place, unfolded=scope.place is Shelf.COPIES)
        if scope.place is Shelf.SKIPPED:
            status = self._browser.snapshot.status
            self.skipped.show_files((*status.skipped, *status.left_out))
            self.details.count.setText(
                f"{len(status.skipped):,} skipped, {len(status.left_out):,} left out"
            )
        else:
            self.details.count.setText(count)
        if not listing.ids:
            self.hint.say(*self._why_empty(scope))
            self.document_chosen.emit(None)
        self._turn_page()

    def _turn_page(self) -> None:
        scope = self._browser.scope
        # They act on the list, so beside a chart they show only while they are in use.
        self.filters.setVisible(self.filters.active or not self.views.currentIndex())
        nothing_found = scope.search and not scope.search.results.ids
        if scope.place in TO_FILE:
            self.pages.setCurrentWidget(self.filing)
        elif scope.place is Shelf.SKIPPED and self.skipped.table.records:
            self.pages.setCurrentWidget(self.skipped)
        elif self.views.currentIndex() and not self._bar.isHidden() and not nothing_found:
            self.pages.setCurrentWidget(self.charts)
        else:
            self.pages.setCurrentWidget(self.documents if self.documents.rows.ids else self.hint)
        self.turned.emit()

    def _why_empty(self, scope: Scope) -> tuple[str, str]:
        if scope.place is Shelf.SKIPPED:
            return "Every file has been read", ""
        if scope.search and scope.search.results.unread and not scope.search.results.ids:
            return "Only unread files have these words", "The link above shows where they are."
        if scope.search and not scope.search.results.ids:
            where = f" in {quoted(scope.search.within.label)}" if scope.search.within else ""
            return f"Nothing found{where}", "Try fewer words, or the start of one, as in insur*"
        if self.filters.active:
            return "No document passes the filters", "Clear them to see everything here."
        if scope.library_group:
            return "This group is empty", "Drag documents on to it, and similar ones will follow."
        return "Nothing here", "Choose another place on the left."


def _read_listing(
    library: Library, scope: Scope, view: ListView, everything: int
) -> tuple[Listing, str]:
    """Also says how many documents its rows stand for, and of how many if it is filtered."""
    unfiltered = 0
    if scope.place is Shelf.SKIPPED:
        listing = Listing()
    elif scope.place is Shelf.COPIES:
        copies = {each[0]: each[1:] for each in library.copies()}
        listing = Listing(list(copies), copies)
    else:
        ids = library.incoming().recent if scope.place is Shelf.RECENT else scope.documents()
        listing = library.listing(ids, view)
        if view.is_filtered:
            unfiltered = everything if ids is None else len(ids)
    count = len(listing.ids) + sum(map(len, listing.folded.values()))
    return listing, f"{count:,} of {unfiltered:,}" if unfiltered else counted(count, "document")
