"""The quick filters above the list: by type, by date and by correspondent."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from docgrove.engine.records import ListView
from docgrove.engine.views.records import Facets
from docgrove.gui.browser import Browser
from docgrove.gui.dialogs.frame import Chooser
from docgrove.gui.icons import icon
from docgrove.gui.operations import Operations
from docgrove.gui.widgets import icon_button, named, row, styled
from docgrove.gui.wording import as_caption, as_tooltip, kind, period, shortened

# A caption, a count if there is one, and the filters as they would be after choosing it.
Choice = tuple[str, int | None, ListView]

_LONGEST_MENU = 16
_RECENT_DAYS = {"Past week": 7, "Past month": 31, "Past year": 365}


class Filters(QWidget):
    changed = Signal()

    def __init__(self, operations: Operations, browser: Browser) -> None:
        super().__init__()
        self._operations = operations
        self._browser = browser
        self.view = ListView()
        self.menu = QMenu(self)
        self.buttons = {
            "Type": self._make_button("Type", self._types),
            "Date": self._make_button("Date", self._dates),
            "Person": self._make_button("Person", self._people),
        }
        self._clear = icon_button("x", "Clear the filters", self.clear)
        self._clear.hide()
        self.setLayout(row(*self.buttons.values(), self._clear, spacing=2))

    @property
    def active(self) -> bool:
        return self.view.is_filtered

    def clear(self) -> None:
        self._set(ListView())

    def set_dates(self, since: str | None, until: str | None) -> None:
        self._set(replace(self.view, since=since, until=until))

    def _set(self, view: ListView) -> None:
        self.view = view
        dates = period(view.since, view.until) if view.since else ""
        chosen = (", ".join(map(kind, view.formats)), dates, view.correspondent)
        for (name, button), text in zip(self.buttons.items(), chosen, strict=True):
            button.setText(as_caption(shortened(text or name, 26 if text == dates else 14)))
            button.setToolTip(as_tooltip(text or f"Filter by {name.lower()}"))
            styled(button, "set" if text else "muted")
        self._clear.setVisible(self.active)
        self.changed.emit()

    def _make_button(self, name: str, choices: Callable[[Facets], list[Choice]]) -> QToolButton:
        button = styled(named(QToolButton(), f"Filter by {name.lower()}"), "muted")
        button.setText(name)
        button.setIcon(icon("caret-down"))
        button.setIconSize(QSize(11, 11))
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.clicked.connect(lambda: self._look_up(button, choices))
        return button

    def _look_up(self, button: QToolButton, choices: Callable[[Facets], list[Choice]]) -> None:
        scope = self._browser.scope
        self._operations.ask(
            "facets",
            lambda library: choices(library.facets(scope.documents())),
            partial(self._offer, button),
        )

    def _offer(self, button: QToolButton, choices: list[Choice]) -> None:
        self.menu.clear()
        for caption, count, view in choices[:_LONGEST_MENU]:
            text = as_caption(shortened(caption)) + (f"\t{count:,}" if count else "")
            action = self.menu.addAction(text)
            action.setCheckable(True)
            action.setChecked(view == self.view)
            action.triggered.connect(partial(self._choose, view))
        if len(choices) > _LONGEST_MENU:
            self.menu.addAction("More…", partial(self._offer_all, button, choices))
        self.menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    def _offer_all(self, button: QToolButton, choices: list[Choice]) -> None:
        options = [(f"{name}  ({n:,})" if n else name, view) for name, n, view in choices]
        Chooser(self, button.accessibleName(), "Filter", options, self._set).open()

    def _choose(self, view: ListView, _checked: bool = False) -> None:
        self._set(view)

    def _types(self, facets: Facets) -> list[Choice]:
        return [
            ("Any type", None, replace(self.view, formats=())),
            *((kind(name), n, replace(self.view, formats=(name,))) for name, n in facets.formats),
        ]

    def _dates(self, facets: Facets) -> list[Choice]:
        choices: list[Choice] = [("Any date", None, replace(self.view, since=None, until=None))]
        for caption, days in _RECENT_DAYS.items():
            since = (date.today() - timedelta(days)).isoformat()
            choices.append((caption, None, replace(self.view, since=since, until=None)))
        for year, count in sorted(facets.years, reverse=True):
            view = replace(self.view, since=f"{year:04}-01-01", until=f"{year:04}-12-31")
            choices.append((str(year), count, view))
        return choices

    def _people(self, facets: Facets) -> list[Choice]:
        people = facets.correspondents
        return [
            ("Anyone", None, replace(self.view, correspondent=None)),
            *((name, count, replace(self.view, correspondent=name)) for name, count in people),
        ]
