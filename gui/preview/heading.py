"""The head of the preview: the title, who and when, and why the document is in its group."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from docgrove.engine.records import Entry, Explanation
from docgrove.gui.widgets import Line, Part, Trail, column, framed, label
from docgrove.gui.wording import as_tooltip, byline, location, moment, shortened

_LONGEST_TITLE = 130


class Heading(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title = label(look="title", wrap=True)
        self.title.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.facts = [Line("muted") for _ in range(3)]
        self._location = Line("small", Qt.TextElideMode.ElideMiddle)
        self.tags = Line("muted")
        self.groups = Trail()
        self.reason = label(look="small", wrap=True)
        self._why = framed(
            column(self.groups, self.reason, margins=(10, 6, 10, 7), spacing=1), "card"
        )
        self._why.setAccessibleName("Why it is here")
        for wrapped in (self.title, self.reason):
            wrapped.setMinimumWidth(1)
        parts: list[Part] = [self.title, 2, *self.facts, self.tags, self._location, 6, self._why]
        self.setLayout(column(*parts, margins=(16, 6, 16, 6), spacing=1))
        self._why.hide()

    def show_entry(self, entry: Entry) -> None:
        self.title.setText(shortened(entry.title, _LONGEST_TITLE))
        self.title.setToolTip(as_tooltip(entry.title))
        facts = _mail_headers(entry) if entry.format == "email" else (byline(entry), "", "")
        for line, fact in zip(self.facts, facts, strict=True):
            line.say(fact)
        self.tags.say(f"Tags: {', '.join(entry.tags)}" if entry.tags else "")
        self._location.say(location(entry.path, entry.part))

    def show_explanation(self, explanation: Explanation) -> None:
        self.groups.show_steps(explanation.labels or ["Unsorted"])
        self.reason.setText(explanation.sentence)
        self._why.show()


def _mail_headers(entry: Entry) -> tuple[str, str, str]:
    marks = "Unread" * entry.unread, "Flagged" * entry.flagged
    return (
        f"From {', '.join(entry.authors)}" if entry.authors else "",
        f"To {', '.join(entry.recipients)}" if entry.recipients else "",
        " · ".join(filter(None, (moment(entry.date), ", ".join(entry.folders), *marks))),
    )
