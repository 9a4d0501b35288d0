"""Small widgets, and short ways to lay them out. None of them reads its text as markup."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from docgrove.engine.runtime.progress import Step
from docgrove.gui.icons import icon
from docgrove.gui.wording import as_caption, as_tooltip

W = TypeVar("W", bound=QWidget)
# None stands for a stretch, and a number for a gap.
Part = QWidget | QLayout | int | None
Margins = tuple[int, int, int, int]
# A link's text, and what it does.
Offer = tuple[str, Callable[[], object]]

_NARROWEST_LINK = 100
_STEP = " › "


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


class Line(QLabel):
    """One line of text that is cut short to fit, and shown whole in its tooltip."""

    def __init__(self, look: str = "", cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight) -> None:
        super().__init__()
        self._cut = cut
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setMinimumWidth(1)
        styled(self, look)

    def say(self, text: str) -> None:
        self.setText(" ".join(text[:1000].split()))
        self.setToolTip(as_tooltip(text))
        self.setVisible(bool(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        _draw_line(self, QPainter(self), self.text(), self._cut)


class Trail(Line):
    """Names from the widest down to the narrowest. Whole ones are left off the start to fit."""

    def show_steps(self, steps: Sequence[str]) -> None:
        self.say(_STEP.join(steps))

    def paintEvent(self, event: QPaintEvent) -> None:
        steps = self.text().split(_STEP)
        forms = [self.text(), *(_STEP.join(["…", *steps[at:]]) for at in range(1, len(steps)))]
        measure = self.fontMetrics().horizontalAdvance
        text = next((form for form in forms if measure(form) <= self.width()), forms[-1])
        _draw_line(self, QPainter(self), text, self._cut)


class Link(QAbstractButton):
    """A button that looks like a link, and is cut short to fit."""

    def __init__(self, text: str, on_click: Callable[[], object]) -> None:
        super().__init__()
        self.setText(as_caption(text))
        self.setAccessibleName(text)
        self.setToolTip(as_tooltip(text))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: on_click())

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.accessibleName()) + 2, metrics.height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(_NARROWEST_LINK, self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        font = self.font()
        font.setUnderline(self.underMouse() or self.hasFocus())
        painter.setFont(font)
        painter.setPen(self.palette().link().color())
        _draw_line(self, painter, self.accessibleName(), Qt.TextElideMode.ElideRight)


class Links(QWidget):
    """A row of links."""

    def __init__(self) -> None:
        super().__init__()
        self._row = row(spacing=14)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def offer(self, links: Sequence[Offer]) -> None:
        for old in self.findChildren(Link):
            old.hide()
            old.deleteLater()
        for text, on_click in links:
            self._row.addWidget(Link(text, on_click))
        self.setVisible(bool(links))


class Notice(QFrame):
    """A strip with a sentence and what can be done about it. Hidden while it has nothing to say."""

    def __init__(self, look: str = "notice", closable: bool = False) -> None:
        super().__init__()
        self.sentence = label(wrap=True)
        self._links = Links()
        layout = row(self.sentence, self._links, None, margins=(16, 6, 12, 6))
        layout.setStretch(0, 1000)
        if closable:
            layout.addWidget(icon_button("x", "Dismiss", self.hide))
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        styled(self, look).hide()

    def say(self, sentence: str, *links: Offer) -> None:
        self.sentence.setText(sentence)
        self.sentence.setMaximumWidth(self.fontMetrics().horizontalAdvance(sentence) + 4)
        self._links.offer(links)
        self.setVisible(bool(sentence))


class Meter(QProgressBar):
    def __init__(self, width: int) -> None:
        super().__init__(textVisible=False)
        named(self, "Progress").setFixedWidth(width)

    def show_step(self, step: Step) -> None:
        self.setRange(0, 1000 if step.total else 0)
        self.setValue(1000 * step.done // max(step.total, 1))


class Hint(QWidget):
    """Stands in for a pane that has nothing to show, and says why."""

    def __init__(self, icon_name: str, title: str = "", advice: str = "") -> None:
        super().__init__()
        picture = QLabel()
        picture.setPixmap(icon(icon_name).pixmap(QSize(44, 44), self.devicePixelRatio()))
        self.title = label(title, "title", wrap=True)
        self._advice = label(advice, "muted", wrap=True)
        for part in (picture, self.title, self._advice):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, picture, self.title, self._advice, None, margins=(32,) * 4))

    def say(self, title: str, advice: str = "") -> None:
        self.title.setText(title)
        self._advice.setText(advice)


def _draw_line(widget: QWidget, painter: QPainter, text: str, cut: Qt.TextElideMode) -> None:
    with painter:
        fitted = widget.fontMetrics().elidedText(text, cut, widget.width() + 1)
        painter.drawText(widget.rect(), Qt.AlignmentFlag.AlignVCenter, fitted)
