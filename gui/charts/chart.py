"""What the three charts have in common."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from docgrove.engine.records import Group
from docgrove.engine.runtime.errors import DocgroveError

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
ARROWS: dict[int, complex] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: -1j,
    Qt.Key.Key_Down: 1j,
}
MARGIN = 12

_WIDEST_CARD = 340
_PICTURE_SCALE = 2


class Chart(QWidget):
    """All text is painted, never handed to a label or a tooltip, which would read it as markup."""

    group_chosen = Signal(int)

    # What to say when there is nothing to draw, and how to work the chart when there is.
    empty_hint = ""
    usage = ""

    def __init__(self, name: str, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.selected: int | None = None
        self._card: tuple[QPointF, tuple[str, ...]] | None = None
        self.setAccessibleName(name)
        self.setAccessibleDescription(self.usage)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setMinimumSize(240, 160)

    def is_empty(self) -> bool:
        raise NotImplementedError

    def draw(self, painter: QPainter, size: QSize) -> None:
        """The chart itself, as it is also saved."""
        raise NotImplementedError

    def draw_pointing(self, painter: QPainter) -> None:
        """What follows the pointer and the keyboard, and is left out of a picture."""
        raise NotImplementedError

    def picture_size(self) -> QSize:
        return self.size()

    def select_group(self, group_id: int | None) -> None:
        self.selected = group_id
        self.update()

    def choose(self, group_id: int) -> None:
        self.select_group(group_id)
        self.group_chosen.emit(group_id)

    def picture(self) -> QImage:
        size = self.picture_size()
        image = QImage(size * _PICTURE_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PICTURE_SCALE)
        with QPainter(image) as painter:
            self._paint(painter, size)
        return image

    def save_picture(self, path: str | Path) -> None:
        if not self.picture().save(str(path)):
            raise DocgroveError(f"The picture could not be saved as {path}.")

    def show_card(self, at: QPointF, *lines: str) -> None:
        """Says what lies at a point, to the eye and to a screen reader."""
        self._card = at, tuple(filter(None, lines))
        self.setAccessibleDescription(". ".join(self._card[1]))
        self.update()

    def hide_card(self) -> None:
        self._card = None
        self.setAccessibleDescription(self.usage)
        self.update()

    def write(
        self,
        painter: QPainter,
        box: QRectF,
        text: str,
        align: Qt.AlignmentFlag = LEFT,
        *,
        bold: bool = False,
        colour: QColor | None = None,
    ) -> None:
        """One line, cut short with an ellipsis if it does not fit."""
        painter.setFont(self._font(bold))
        painter.setPen(colour or self.palette().text().color())
        metrics = QFontMetricsF(painter.font())
        line = metrics.elidedText(_one_line(text), Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, align | Qt.TextFlag.TextSingleLine, line)

    def width_of(self, text: str, *, bold: bool = False) -> float:
        return QFontMetricsF(self._font(bold)).horizontalAdvance(_one_line(text)) + 2

    @property
    def line_height(self) -> int:
        return self.fontMetrics().height()

    @property
    def paper(self) -> QColor:
        return self.palette().base().color()

    @property
    def muted(self) -> QColor:
        return self.palette().placeholderText().color()

    @property
    def accent(self) -> QColor:
        return self.palette().highlight().color()

    @property
    def footer(self) -> QRectF:
        """The line at the bottom, which says how to work the chart."""
        height = self.line_height + MARGIN
        return QRectF(MARGIN, self.height() - height, self.width() - 2 * MARGIN, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint(painter, self.size())
            if not self.is_empty():
                self.draw_pointing(painter)
                self._draw_usage(painter)
                if self._card:
                    self._draw_card(painter, *self._card)

    def leaveEvent(self, event: QEvent) -> None:
        self.hide_card()

    def _paint(self, painter: QPainter, size: QSize) -> None:
        painter.fillRect(0, 0, size.width(), size.height(), self.paper)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.is_empty():
            painter.setPen(self.muted)
            box = self.rect().adjusted(2 * MARGIN, 0, -2 * MARGIN, 0)
            painter.drawText(box, CENTRE | Qt.TextFlag.TextWordWrap, self.empty_hint)
        else:
            self.draw(painter, size)

    def _draw_usage(self, painter: QPainter) -> None:
        sentences = self.usage.split(". ")
        while len(sentences) > 1 and self.width_of(" · ".join(sentences)) > self.footer.width():
            sentences.pop()
        painter.fillRect(self.footer.adjusted(-MARGIN, 0, MARGIN, 0), self.paper)
        self.write(painter, self.footer, " · ".join(sentences), CENTRE, colour=self.muted)

    def _draw_card(self, painter: QPainter, at: QPointF, lines: tuple[str, ...]) -> None:
        widest = max(self.width_of(line, bold=not row) for row, line in enumerate(lines))
        width = min(widest + 20, _WIDEST_CARD, self.width() - 8)
        height = len(lines) * self.line_height + 14
        top = at.y() + 18 if at.y() + 18 + height < self.height() else at.y() - height - 10
        card = QRectF(max(4, min(at.x() + 12, self.width() - width - 4)), top, width, height)
        painter.setPen(QPen(self.palette().mid().color()))
        painter.setBrush(self.palette().window())
        painter.drawRoundedRect(card, 6, 6)
        for row, line in enumerate(lines):
            box = QRectF(card.x() + 10, top + 7 + row * self.line_height, width - 20, 0)
            box.setHeight(self.line_height)
            self.write(painter, box, line, bold=not row, colour=self.muted if row else None)

    def _font(self, bold: bool) -> QFont:
        font = QFont(self.font())
        if bold:
            font.setWeight(QFont.Weight.DemiBold)
        else:
            font.setPointSizeF(self.fontInfo().pointSizeF() * 0.9)
        return font


def _one_line(text: str) -> str:
    return " ".join(text[:300].split())


def trail_to(groups: Iterable[Group], wanted: int | None) -> list[Group]:
    """From one of `groups` down to the wanted one. Empty if there is no such group."""
    for group in () if wanted is None else groups:
        if group.id == wanted:
            return [group]
        if group.children and (rest := trail_to(group.children, wanted)):
            return [group, *rest]
    return []
