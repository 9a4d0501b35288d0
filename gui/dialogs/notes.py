"""The dialogs that only say something."""

from PySide6.QtWidgets import QGridLayout, QWidget

from docgrove.gui.building import label
from docgrove.gui.dialogs.frame import Dialog
from docgrove.gui.panes.search_box import SEARCH_FORMS

_ABOUT = (
    "Turns your files and mail into a named, searchable tree. It works offline, and never "
    "changes your files.\n\nFree software under the MIT licence. Built with Qt for Python, Whoosh, "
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
