"""The Map: each document as a dot in the colour of its group."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QPolygonF, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from docgrove.engine.records import Tree, counted
from docgrove.engine.views.records import MapPoints, hues_of
from docgrove.gui.charts.chart import ARROWS, CENTRE, ENTER_KEYS, MARGIN, Chart
from docgrove.gui.charts.dots import Canvas, enclosed
from docgrove.gui.charts.scene import Camera, Caption, Scene, as_place, place_captions
from docgrove.gui.theme import group_colour, mixed, shade

_ZOOM_KEYS: dict[int, float] = {
    Qt.Key.Key_Plus: 1.5,
    Qt.Key.Key_Equal: 1.5,
    Qt.Key.Key_Minus: 1 / 1.5,
}
_REACH = 10
_WIDEST_CAPTION = 200
_NOTHING = MapPoints(np.empty(0, np.int64), np.empty((0, 2), np.float32))


class MapView(Chart):
    title_wanted = Signal(int)
    document_chosen = Signal(int)
    documents_lassoed = Signal(list)

    empty_hint = "The documents appear here as dots, like beside like, once there are some to show."
    usage = "Shift-drag to lasso. Scroll to zoom. Drag to move. Home to see all"

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__("Map of the documents", parent)
        self._scene = Scene(_NOTHING, Tree())
        # None keeps the whole map in view, whatever the widget's size.
        self._camera: Camera | None = None
        self._drawn: tuple[object, Canvas, list[Caption]] | None = None
        self._lassoed: NDArray[np.bool_] | None = None
        self._pointed: int | None = None
        self._title = (0, "")
        # The pointer's way since a button went down.
        self._stroke: list[QPointF] = []
        self._lassoing = False

    def show_points(self, points: MapPoints, tree: Tree) -> None:
        """Lights the tree's documents, and leaves the other points as a backdrop."""
        scene = Scene(points, tree)
        if not np.array_equal(scene.everywhere, self._scene.everywhere):
            self._camera = None
        self._scene = scene
        self.select_group(self.selected)

    def show_title(self, document_id: int, title: str) -> None:
        self._title = document_id, title
        self._describe()

    def select_group(self, group_id: int | None) -> None:
        self._lassoed = self._drawn = None
        self.hide_card()
        super().select_group(group_id)

    def is_empty(self) -> bool:
        return not len(self._scene.ids)

    def camera(self) -> Camera:
        return self._camera or self._whole()

    def captions(self) -> list[Caption]:
        return self._layers(self.devicePixelRatioF())[1]

    def draw(self, painter: QPainter, size: QSize) -> None:
        canvas, captions = self._layers(painter.device().devicePixelRatioF())
        canvas.draw(painter)
        backing = QColor(self.paper)
        backing.setAlpha(220)
        for caption in captions:
            chosen = caption.region.group.id == self.selected
            painter.setPen(QPen(self.accent, 1.5) if chosen else Qt.PenStyle.NoPen)
            painter.setBrush(backing)
            painter.drawRoundedRect(caption.box.adjusted(1, 1, -1, -1), 6, 6)
            box = caption.box.adjusted(6, 0, -6, 0)
            self.write(painter, box, caption.region.group.label, CENTRE, bold=caption.top_level)

    def draw_pointing(self, painter: QPainter) -> None:
        painter.setPen(QPen(self.accent, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self._pointed is not None:
            radius = self._dot_radius() + 3
            painter.drawEllipse(self._point_of(self._pointed), radius, radius)
        if self._lassoing:
            painter.setBrush(QColor.fromRgba(self.accent.rgb() & 0x28FFFFFF))
            painter.drawPolygon(self._stroke, Qt.FillRule.WindingFill)

    def hide_card(self) -> None:
        self._pointed = None
        super().hide_card()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._stroke = [event.position()]
        self._lassoing = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self.is_empty():
            return
        if not self._stroke:
            self._hover(at)
        elif (
            self._stroke[1:]
            or abs(as_place(at - self._stroke[0])) > QApplication.startDragDistance()
        ):
            if not self._lassoing:
                self._camera = self.camera().moved(as_place(at - self._stroke[-1]))
            self._stroke.append(at)
            self.hide_card()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        stroke, lassoing = self._stroke, self._lassoing
        self._stroke, self._lassoing = [], False
        if self.is_empty():
            return
        if len(stroke) == 1:
            self._click(event.position())
        elif lassoing:
            self._lasso(QPolygonF(stroke))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._zoom(2, event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(1.002 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self.is_empty():
            super().keyPressEvent(event)
        elif key in ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._camera = self.camera().moved(-60 * ARROWS[key])
            self.hide_card()
        elif key in ARROWS:
            self._step(ARROWS[key])
        elif key in _ZOOM_KEYS:
            self._zoom(_ZOOM_KEYS[key], self._focus())
        elif key == Qt.Key.Key_Home:
            self._zoom(0, self._focus())
        elif key in (*ENTER_KEYS, Qt.Key.Key_Space) and self._pointed is not None:
            self.document_chosen.emit(int(self._scene.ids[self._pointed]))
        else:
            super().keyPressEvent(event)

    def _view(self) -> QRectF:
        return QRectF(4, 4, self.width() - 8, self.footer.top() - 4)

    def _whole(self) -> Camera:
        margin = MARGIN + self.line_height
        return Camera.fitting(
            self._scene.everywhere, self._view().adjusted(margin, margin, -margin, -MARGIN)
        )

    def _dot_radius(self) -> float:
        spacing = self.camera().scale / np.sqrt(len(self._scene.everywhere))
        return min(max(0.21 * spacing, 0.8), 7)

    def _layers(self, ratio: float) -> tuple[Canvas, list[Caption]]:
        """Kept from one frame to the next, so that hovering draws no dot again."""
        state = self._camera, self.size(), ratio, self.palette().cacheKey(), self.font()
        if not self._drawn or self._drawn[0] != state:
            scene, camera = self._scene, self.camera()
            selected = scene.region(self.selected)
            captions = place_captions(scene, camera, self._view(), selected, self._caption_size)
            self._drawn = state, self._dots(camera, ratio), captions
        return self._drawn[1:]

    def _dots(self, camera: Camera, ratio: float) -> Canvas:
        scene, canvas, radius = self._scene, Canvas(self.size(), ratio), self._dot_radius()
        faint = mixed(group_colour(None, self.palette()), self.paper, 0.7).rgb() & 0xFFFFFF
        canvas.add(
            camera.pixels(scene.backdrop), np.full(len(scene.backdrop), faint, np.uint32), radius
        )
        if len(scene.backdrop) > len(scene.ids):
            radius = max(radius, 3)
        canvas.add(camera.pixels(scene.places), self._colours(), radius)
        return canvas

    def _colours(self) -> NDArray[np.uint32]:
        colours = np.full(len(self._scene.ids), group_colour(None, self.palette()).rgb(), np.uint32)
        hues = hues_of(region.group for region in self._scene.regions)
        for region in self._scene.regions:
            colour = group_colour(hues[region.group.id], self.palette())
            colours[region.rows] = colour.rgb()
            for index, child in enumerate(region.children):
                colours[child.rows] = shade(colour, index).rgb()
        lit = self._lassoed
        if lit is None and (chosen := self._scene.region(self.selected)):
            lit = np.zeros(len(colours), bool)
            lit[chosen.rows] = True
        if lit is not None:
            # A quarter of each channel, and three quarters of the paper's.
            faded = (colours >> 2 & 0x3F3F3F) + 3 * (self.paper.rgb() >> 2 & 0x3F3F3F)
            colours = np.where(lit, colours, faded)
        return colours & np.uint32(0xFFFFFF)

    def _caption_size(self, label: str, bold: bool) -> QSizeF:
        width = min(self.width_of(label, bold=bold), _WIDEST_CAPTION) + 13
        return QSizeF(width, self.line_height + 4)

    def _point_of(self, row: int) -> QPointF:
        return self.camera().point(self._scene.places[row])

    def _focus(self) -> QPointF:
        return self._view().center() if self._pointed is None else self._point_of(self._pointed)

    def _caption_at(self, at: QPointF) -> Caption | None:
        return next((caption for caption in self.captions() if caption.box.contains(at)), None)

    def _hover(self, at: QPointF) -> None:
        distances = abs(self.camera().pixels(self._scene.places) - as_place(at))
        if caption := self._caption_at(at):
            group, self._pointed = caption.region.group, None
            count = counted(len(caption.region.places), "document")
            self.show_card(at, group.label, count, ", ".join(group.keywords))
        elif distances.min() <= _REACH:
            self._point_at(int(distances.argmin()))
        else:
            self.hide_card()

    def _point_at(self, row: int) -> None:
        if row != self._pointed:
            self._pointed = row
            self._describe()
            self.title_wanted.emit(int(self._scene.ids[row]))

    def _describe(self) -> None:
        if (row := self._pointed) is not None:
            title = self._title[1] if self._title[0] == self._scene.ids[row] else "…"
            group = " › ".join(self._scene.labels_at(row)) or "Unsorted"
            self.show_card(self._point_of(row), title, group)

    def _click(self, at: QPointF) -> None:
        self._hover(at)
        if caption := self._caption_at(at):
            self.choose(caption.region.group.id)
        elif self._pointed is not None:
            self.document_chosen.emit(int(self._scene.ids[self._pointed]))
        elif self._lassoed is not None:
            self.select_group(self.selected)

    def _lasso(self, outline: QPolygonF) -> None:
        inside = enclosed(self.camera().pixels(self._scene.places), outline, self.size())
        self._lassoed, self._drawn = inside if inside.any() else None, None
        self.update()
        if inside.any():
            self.documents_lassoed.emit(self._scene.ids[inside].tolist())

    def _step(self, direction: complex) -> None:
        """Points at the nearest dot that way, and keeps it in view."""
        ways = (self.camera().pixels(self._scene.places) - as_place(self._focus())) / direction
        costs = np.where(ways.real > _REACH / 2, ways.real + 2 * abs(ways.imag), np.inf)
        row = int(costs.argmin())
        if np.isfinite(costs[row]) or self._pointed is None:
            if not self._view().contains(self._point_of(row)):
                self._camera = self.camera().moved(
                    as_place(self._view().center() - self._point_of(row))
                )
            self._point_at(row)

    def _zoom(self, factor: float, about: QPointF) -> None:
        if self.is_empty():
            return
        camera = self.camera()
        # No closer than a hand's breadth between neighbours.
        closest = 200 * np.sqrt(len(self._scene.everywhere))
        zoomed = camera.zoomed(min(factor, max(closest / camera.scale, 1)), about)
        self._camera = zoomed if zoomed.scale > self._whole().scale * 1.01 else None
        self.hide_card()
