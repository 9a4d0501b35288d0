"""The dialogs that only say something."""

from PySide6.QtWidgets import QGridLayout, QWidget

from docgrove.gui.dialogs.frame import Dialog
from docgrove.gui.widgets import label

SEARCH_FORMS = {
    "tax return": "both words, in any of their forms",
    "when is my tax return due": "the best matches, even if they lack a word",
    '"tax return"': "the exact phrase",
    "tax OR vat": "either word",
    "tax NOT vat": "the one without the other",
    "insur*": "insure, insurance and so on",
    "title:budget": "in the title",
    "from:ana  to:ben": "by writer or recipient",
    "type:pdf  group:travel": "by type or group",
    "in:taxes  tag:urgent": "by folder or tag",
    "list:news  label:work  site:bbc.com": "by mailing list, mail label or website",
    "has:attachment  is:unread  is:flagged": "mail that is so",
    "date:2024  date:2023-06..2024": "by date",
}
_ABOUT = (
    "Turns your files and mail into a named, searchable tree. It works offline, and moves no file "
    "unless you say so.\n\nFree software under the MIT licence. Built with Qt for Python, Whoosh, "
    "Princeton's WordNet and the Phosphor icons."
)


def show_search_help(parent: QWidget) -> None:
    dialog = Dialog(parent, "How to search")
    grid = QGridLayout()
    grid.setHorizontalSpacing(28)
    for line, (typed, finds) in enumerate(SEARCH_FORMS.items()):
        grid.addWidget(label(typed), line, 0)
        grid.addWidget(label(finds, "muted"), line, 1)
    dialog.fill(grid)
    dialog.open()


def show_about(parent: QWidget) -> None:
    dialog = Dialog(parent, "About Docgrove")
    dialog.fill(label(_ABOUT, wrap=True))
    dialog.open()
