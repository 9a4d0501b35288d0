"""The preview pane, which puts the heading, the text or pages, and the related list together."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget

from docgrove.engine.records import Entry
from docgrove.gui.browser import Browser
from docgrove.gui.operations import Operations
from docgrove.gui.preview.grid_view import GridView
from docgrove.gui.preview.heading import Heading
from docgrove.gui.preview.page_view import PageView
from docgrove.gui.preview.reading import Reading, read_document
from docgrove.gui.preview.related import Related
from docgrove.gui.preview.text_view import TextView
from docgrove.gui.scope import Search
from docgrove.gui.widgets import (
    Hint,
    action_button,
    column,
    framed,
    icon_button,
    label,
    row,
    styled,
    tabs,
)

Body = TextView | PageView | GridView


class Preview(QStackedWidget):
    shown = Signal()

    def __init__(self, operations: Operations, browser: Browser) -> None:
        super().__init__()
        self._operations = operations
        self._browser = browser
        self._reading: Reading | None = None
        # The documents passed through by following related ones. The last is on show.
        self._trail: list[int] = []
        self._search: Search | None = None
        self._hit = -1
        self._prefers_text = False
        self._has_stepped = False
        self.heading = Heading()
        self.text = TextView()
        self.rich = TextView()
        self.grid = GridView()
        self.pages = PageView(operations)
        self.related = Related()
        self.forms = tabs("Show as", ("Pages", "Text"))
        self.hits = label(look="muted")
        self.back = icon_button("arrow-left", "Back", lambda: self._show(self._trail[:-1]))
        self._steps = framed(
            row(
                self.hits,
                icon_button("caret-up", "Previous hit", lambda: self.step(-1)),
                icon_button("caret-down", "Next hit", lambda: self.step(1)),
                spacing=2,
            )
        )
        self._tools = row(self.back, self.forms, None, self._steps, margins=(8, 6, 8, 0), spacing=2)
        self._body = QStackedWidget()
        self._views: dict[str, Body] = {
            "Pages": self.pages,
            "Formatted": self.rich,
            "Grid": self.grid,
        }
        for view in (*self._views.values(), self.text):
            self._body.addWidget(view)
        layout = column(self._tools, self.heading, self._body, self.related, spacing=0)
        layout.setStretchFactor(self._body, 1)
        self._page = framed(layout)
        self.addWidget(Hint("article", "No document selected", "Choose one to read it here."))
        self.addWidget(self._page)
        styled(self, "sheet").setMinimumWidth(320)

        self.forms.currentChanged.connect(self._choose_form)
        self.pages.hits_found.connect(self._count_hits)
        self.related.document_chosen.connect(self._follow)
        browser.moved.connect(self._follow_search)
        browser.refreshed.connect(self._relate)
        browser.refreshed.connect(self._keep_fresh)

    @property
    def entry(self) -> Entry | None:
        return self._reading.entry if self._reading else None

    @property
    def document(self) -> int:
        """The one that is on show, or about to be."""
        return self._trail[-1]

    @property
    def body(self) -> Body:
        form = self._reading.form if self._reading and self.forms.currentIndex() == 0 else ""
        return self._views.get(form, self.text)

    def offer(self, action: QAction) -> None:
        self._tools.addWidget(action_button(action))

    def show_document(self, document: int | None) -> None:
        if document is None or self._trail[-1:] != [document]:
            self._show([] if document is None else [document])

    def step(self, by: int) -> None:
        """To the next or previous hit, round and round."""
        if count := self.body.hit_count:
            self._hit, self._has_stepped = (self._hit + by) % count, True
            self.body.show_hit(self._hit)
            self._count_hits()

    def _follow(self, document: int) -> None:
        if self._trail[-1:] != [document]:
            self._show([*self._trail, document])

    def _follow_search(self) -> None:
        if self._browser.scope.search != self._search:
            self._show(self._trail)

    def _keep_fresh(self) -> None:
        if self._reading and not self._operations.awaits("reading"):
            self._operations.ask(
                "staleness",
                self._reading.is_stale,
                lambda stale: self._show(self._trail) if stale else None,
            )

    def _show(self, trail: list[int]) -> None:
        self._trail = trail
        search = self._search = self._browser.scope.search
        self._operations.forget("reading", "staleness", "explanation", "similar")
        if not trail:
            self._take(None)
            return
        self._operations.ask(
            "reading", lambda library: read_document(library, trail[-1], search), self._take
        )

    def _take(self, reading: Reading | None) -> None:
        self._reading = reading
        self.setCurrentIndex(1 if reading else 0)
        if reading:
            self.back.setVisible(len(self._trail) > 1)
            self._offer_forms(reading)
            self.heading.show_entry(reading.entry)
            self.related.show_relatives(reading.entry.id, reading.kin)
            self.text.show_passages(reading.passages)
            best = reading.passages.best_passage
            if reading.rich:
                self.rich.show_passages(reading.rich)
            if reading.workbook:
                self.grid.show_workbook(reading.workbook)
            self.pages.show_pdf(reading.pdf, reading.page_shapes, self._search, best)
            self._show_form()
            self._relate()
        self.shown.emit()

    def _offer_forms(self, reading: Reading) -> None:
        """The plain text also has comments and the site's frame, where the only hits may be."""
        view = reading.rich or reading.workbook
        hides_hits = bool(view and reading.passages.hits and not view.hits)
        self.forms.setVisible(bool(reading.form))
        self.forms.setTabText(0, reading.form)
        with QSignalBlocker(self.forms):
            self.forms.setCurrentIndex(self._prefers_text or hides_hits)

    def _choose_form(self, index: int) -> None:
        self._prefers_text = bool(index)
        self._show_form()

    def _relate(self) -> None:
        """Shows what depends on the rest of the library."""
        if entry := self.entry:
            is_final = not self._browser.snapshot.status.unfinished
            self._operations.ask(
                "explanation",
                lambda library: library.explain(entry.id),
                self.heading.show_explanation,
                # It has just been removed, and the list is about to move on.
                lambda sentence: None,
            )
            self._operations.ask(
                "similar",
                lambda library: library.entries(library.similar(entry.id)),
                lambda similar: self.related.show_similar(similar, is_final),
                lambda sentence: self.related.show_similar([]),
            )

    def _show_form(self) -> None:
        self._body.setCurrentWidget(self.body)
        self._hit, self._has_stepped = -1, False
        self._count_hits()

    def _count_hits(self) -> None:
        count = self.body.hit_count
        self._steps.setVisible(count > 0)
        if count and not self._has_stepped and self._hit != self.body.best_hit:
            self._hit = self.body.best_hit
            self.body.show_hit(self._hit)
        self.hits.setText(f"{self._hit + 1:,} of {count:,} ")
