"""Short ways to make and lay out Qt's own widgets. None of them reads its text as markup."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from docgrove.gui.icons import icon

W = TypeVar("W", bound=QWidget)
# None stands for a stretch, and a number for a gap.
Part = QWidget | QLayout | int | None
Margins = tuple[int, int, int, int]


def styled(widget: W, look: str) -> W:
    """Gives a widget one of the looks in theme.qss."""
    widget.setProperty("look", look)
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().polish(widget)
        widget.update()
    return widget


def named(widget: W, name: str) -> W:
    """Says what a screen reader calls it."""
    widget.setAccessibleName(name)
    return widget


def row(*parts: Part, margins: Margins = (0, 0, 0, 0), spacing: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, spacing)


def column(*parts: Part, margins: Margins = (0, 0, 0, 0), spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, spacing)


def framed(layout: QLayout, look: str = "") -> QFrame:
    frame = styled(QFrame(), look)
    frame.setLayout(layout)
    return frame


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    widget = styled(QLabel(), look)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    widget.setText(text)
    return widget


def button(caption: str, on_click: Callable[[], object], look: str = "") -> QPushButton:
    widget = styled(QPushButton(caption), look)
    widget.setAutoDefault(False)
    widget.clicked.connect(lambda: on_click())
    return widget


def icon_button(icon_name: str, name: str, on_click: Callable[[], object]) -> QToolButton:
    widget = named(QToolButton(), name)
    widget.setIcon(icon(icon_name))
    widget.setToolTip(name)
    widget.clicked.connect(lambda: on_click())
    return widget


def action_button(action: QAction, with_text: bool = False) -> QToolButton:
    widget = named(QToolButton(), action.iconText())
    widget.setDefaultAction(action)
    widget.setIconSize(QSize(18, 18))
    if with_text:
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return widget


def tabs(name: str, captions: Sequence[str] = ()) -> QTabBar:
    bar = named(QTabBar(), name)
    bar.setDrawBase(False)
    bar.setExpanding(False)
    bar.setUsesScrollButtons(False)
    for caption in captions:
        bar.addTab(caption)
    return bar


def _filled(
    layout: QBoxLayout, parts: Sequence[Part], margins: Margins, spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
