"""The head of the middle pane: what is selected and, for a group, what it is about."""

from functools import partial
from itertools import islice

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QWidget

from docgrove.engine.records import Entry, Group
from docgrove.gui.operations import Operations
from docgrove.gui.scope import Lens, Scope, Shelf, most_typical_first
from docgrove.gui.widgets import Line, Links, Trail, action_button, column, framed, label, row
from docgrove.gui.wording import location, telling_title

_TYPICAL = 3
_PURPOSES = {
    Shelf.UNSORTED: "These fit no group well.",
    Shelf.INBOX: "Press 1, 2 or 3 to choose a folder, or type to find another. Space ticks.",
    Shelf.RECENT: "New to the library in the last week.",
    Shelf.MISFILED: "These are more like the documents of another folder.",
    Shelf.COPIES: "The same or nearly the same text, in more than one place.",
    Shelf.SKIPPED: "These could not be read, or a rule leaves them out.",
}


class Details(QWidget):
    document_chosen = Signal(int)

    def __init__(self, operations: Operations) -> None:
        super().__init__()
        self._operations = operations
        self._group: Group | None = None
        self.title = Line("heading")
        self.title.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.count = label(look="muted")
        self.concept = Trail("small")
        self.keywords = Line("muted")
        self.typical = Links()
        self._typical_row = framed(row(label("Typical", "muted"), self.typical, None))
        self._headline = row(self.title, self.count, None, spacing=10)
        lines = (self._headline, self.concept, self.keywords, self._typical_row)
        self.setLayout(column(*lines, margins=(16, 10, 12, 4), spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def offer(self, action: QAction) -> None:
        """Adds a button that is on show whenever the action can be used."""
        button = action_button(action, with_text=True)
        self._headline.addWidget(button)
        button.setVisible(action.isEnabled())
        action.enabledChanged.connect(button.setVisible)

    def show_scope(self, scope: Scope) -> None:
        group = scope.group
        self.title.say(scope.title)
        concept = (group and group.concept) or ""
        is_news = concept.casefold() != scope.title.casefold()
        self.concept.show_steps(concept.split(" > ") if is_news else ())
        purpose = _PURPOSES.get(scope.place, "") if isinstance(scope.place, Shelf) else ""
        if group and scope.outline and scope.lens is Lens.FOLDERS:
            # A folder has no keywords, and nothing in it is more typical than the rest.
            purpose = location(scope.outline.folders.paths[group.id])
            group = None
        about = [*(f"Rule: {query}" for query in group.rules), *group.keywords] if group else []
        self.keywords.say("  ·  ".join(about) or purpose)
        # With some to spare, for titles that repeat.
        typical = list(islice(most_typical_first(group), 3 * _TYPICAL)) if group else []
        self._typical_row.setVisible(bool(typical))
        if group != self._group:
            self._group = group
            self._operations.ask("typical", lambda library: library.entries(typical), self._offer)

    def _offer(self, entries: list[Entry]) -> None:
        by_title = {telling_title(entry): entry.id for entry in reversed(entries)}
        titles = list(dict.fromkeys(map(telling_title, entries)))[:_TYPICAL]
        self.typical.offer(
            [(title, partial(self.document_chosen.emit, by_title[title])) for title in titles]
        )
