"""Hosts the overview, the map and the timeline, and feeds the one that is on show."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from docgrove.engine.library.library import Library
from docgrove.engine.records import Tree
from docgrove.gui.browser import Browser
from docgrove.gui.operations import Operations
from docgrove.gui.scope import narrowed_to
from docgrove.gui.widgets import Hint
from docgrove.gui.wording import telling_title

CHARTS = ("Overview", "Map", "Time")


class Charts(QStackedWidget):
    document_chosen = Signal(int)
    range_brushed = Signal(object, object)

    def __init__(self, operations: Operations, browser: Browser) -> None:
        super().__init__()
        self._operations = operations
        self._browser = browser
        self._name: str | None = None
        self.charts: dict[str, Any] = {}
        # The tree that the chart on show has been given, or is about to be, and the part of it.
        self._given: tuple[Tree, tuple[int, ...]] | None = None
        self._points: tuple[Tree, Any] | None = None
        self._range: tuple[str | None, str | None] = None, None
        self._hint = Hint("hourglass")
        self.addWidget(self._hint)
        browser.moved.connect(self._feed)

    @property
    def drawn(self) -> bool:
        return self._name is not None and self.currentWidget() is not self._hint

    def show_chart(self, name: str | None) -> None:
        self._name = name
        self._given = None
        self._wait()
        self._feed()

    def show_range(self, since: str | None, until: str | None) -> None:
        self._range = since, until
        if "Time" in self.charts:
            self.charts["Time"].show_range(since, until)

    def save_picture(self, path: Path) -> None:
        self.charts[str(self._name)].save_picture(path)

    def _wait(self) -> None:
        self._hint.say("Drawing…", "A large library takes a moment.")
        self.setCurrentWidget(self._hint)

    def _feed(self) -> None:
        name, scope = self._name, self._browser.scope
        if not name or not scope.outline:
            return
        # The map lights what was picked on it. The others show only that.
        whole, picked = scope.outline.tree, scope.lassoed if scope.picked and name != "Map" else ()
        if self._given and self._given[0] is whole and self._given[1] == picked:
            self._select()
            return
        self._given = whole, picked
        prepare = self._preparation(name)

        def load(library: Library) -> tuple[Tree, type, Any]:
            tree = narrowed_to(whole, set(picked)) if picked else whole
            return tree, _chart_class(name), prepare(library, tree)

        self._operations.ask(name, load, lambda got: self._draw(name, *got), self._fail)

    def _preparation(self, name: str) -> Callable[[Library, Tree], Any]:
        if name == "Time":
            return lambda library, tree: library.timeline(tree)
        if name == "Map":
            whole, known = self._browser.snapshot.outline.tree, self._points
            if known and known[0] is whole:
                return lambda library, tree: known
            return lambda library, tree: (whole, library.map_points())
        return lambda library, tree: None

    def _draw(self, name: str, tree: Tree, widget: type, prepared: Any) -> None:
        if name not in self.charts:
            self._adopt(name, widget())
        chart = self.charts[name]
        if name == "Time":
            chart.show_timeline(prepared)
            chart.show_range(*self._range)
        elif name == "Map":
            self._points = prepared
            chart.show_points(prepared[1], tree)
        else:
            chart.show_tree(tree)
        if name == self._name:
            self.setCurrentWidget(chart)
            self._select()

    def _adopt(self, name: str, chart: Any) -> None:
        self.charts[name] = chart
        self.addWidget(chart)
        chart.group_chosen.connect(self._browser.go)
        if name == "Time":
            chart.range_brushed.connect(self.range_brushed)
        if name == "Map":
            chart.document_chosen.connect(self.document_chosen)
            chart.documents_lassoed.connect(self._browser.lasso)
            chart.title_wanted.connect(self._find_title)

    def _select(self) -> None:
        chart = self.charts.get(str(self._name))
        # The map keeps its own lasso lit.
        if chart and not (self._name == "Map" and self._browser.scope.picked):
            group = self._browser.scope.group
            chart.select_group(group.id if group else None)

    def _find_title(self, document: int) -> None:
        self._operations.ask(
            "title",
            lambda library: "".join(map(telling_title, library.entries([document]))),
            lambda title: self.charts["Map"].show_title(document, title),
        )

    def _fail(self, sentence: str) -> None:
        self._hint.say("This view could not be drawn", sentence)
        self.setCurrentWidget(self._hint)


def _chart_class(name: str) -> type:
    """Not for the UI thread: the map brings in NumPy, which would stall it and slow the launch."""
    from docgrove.gui.charts import map, timeline, treemap

    return (treemap.TreemapView, map.MapView, timeline.TimelineView)[CHARTS.index(name)]
