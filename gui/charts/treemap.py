"""The Overview: each group as a tile whose area stands for its number of documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from docgrove.engine.records import Group, Tree, counted
from docgrove.engine.views.records import hues_of
from docgrove.gui.charts.chart import ARROWS, CENTRE, ENTER_KEYS, MARGIN, RIGHT, Chart, trail_to
from docgrove.gui.theme import group_colour, mixed

# The id of a tile that is no group: the unsorted documents, or those directly in a group.
_LOOSE = -(2**31)
_MOST_TILES = 150
_SEPARATOR = "›"


@dataclass(frozen=True, slots=True)
class Tile:
    group: Group
    size: int
    box: QRectF
    # That of its top-level group.
    hue: int | None
    inner: tuple["Tile", ...] = ()


class TreemapView(Chart):
    empty_hint = "The groups appear here as tiles, once there are documents to show."
    usage = "Click to select. Double-click or Enter to zoom in. Backspace to zoom out"

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__("Overview of the groups", parent)
        self._root = Group(_LOOSE, "All")
        # From the root down to the group that fills the view.
        self._trail = [self._root]
        self._layout: tuple[QRectF, tuple[Tile, ...]] | None = None
        self._pointed: Tile | None = None
        self._hues: dict[int, int] = {}

    def show_tree(self, tree: Tree) -> None:
        """Stays zoomed in on the same group, if the tree still has it."""
        self._hues = hues_of(tree.groups)
        self._root = replace(self._root, documents=tree.unsorted, children=tree.groups)
        self._zoom(trail_to([self._root], self._trail[-1].id))

    def select_group(self, group_id: int | None) -> None:
        super().select_group(group_id)
        if group_id is None:
            self._zoom([self._root])
        elif group_id not in (self._trail[-1].id, *(tile.group.id for tile in self._all_tiles())):
            self._zoom(trail_to([self._root], group_id)[:-1])

    def is_empty(self) -> bool:
        return not self.tiles()

    def tiles(self) -> tuple[Tile, ...]:
        top = self.line_height + 1.5 * MARGIN
        box = QRectF(MARGIN - 2, top, self.width() - 2 * MARGIN + 4, self.footer.top() - top)
        if not self._layout or self._layout[0] != box:
            hue = self._hues.get(self._trail[1].id) if self._trail[1:] else None
            tiles = self._tiled(self._trail[-1], box, hue)
            self._layout = box, tuple(map(self._filled, tiles))
        return self._layout[1]

    def draw(self, painter: QPainter, size: QSize) -> None:
        crumbs = self._crumbs()
        for box, depth in crumbs[:-1]:
            self.write(painter, box, self._trail[depth].label, colour=self.accent)
            gap = QRectF(box.right(), box.y(), 1.5 * MARGIN, box.height())
            self.write(painter, gap, _SEPARATOR, CENTRE, colour=self.muted)
        self.write(painter, crumbs[-1][0], self._trail[-1].label, bold=True)
        for tile in self.tiles():
            self._draw_tile(painter, tile, 0.78 if tile.inner else 0.5)
            for inner in tile.inner:
                self._draw_tile(painter, inner, 0.5, bold=False)
        for tile in self._all_tiles():
            if tile.group.id == self.selected:
                _outline(painter, tile.box, QPen(self.palette().text().color(), 2))

    def draw_pointing(self, painter: QPainter) -> None:
        if self._pointed:
            colour = group_colour(self._pointed.hue, self.palette())
            _outline(painter, self._pointed.box, QPen(colour, 2))

    def hide_card(self) -> None:
        self._pointed = None
        super().hide_card()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if tile := self._tile_at(event.position()):
            self._point_at(tile, event.position())
        else:
            self.hide_card()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        crumbs = [depth for box, depth in self._crumbs() if box.contains(event.position())]
        if event.button() != Qt.MouseButton.LeftButton:
            self._zoom(self._trail[:-1])
        elif crumbs:
            self._zoom(self._trail[: crumbs[0] + 1])
        elif (tile := self._tile_at(event.position())) and tile.group.id != _LOOSE:
            self.choose(tile.group.id)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        for tile in self.tiles():
            if tile.box.contains(event.position()):
                self._zoom_in(tile)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        tile = self._pointed
        if event.key() in ARROWS and self.tiles():
            tile = self._beside(tile, ARROWS[event.key()]) if tile else self.tiles()[0]
            self._point_at(tile, tile.box.center())
        elif event.key() in (*ENTER_KEYS, Qt.Key.Key_Space) and tile and tile.group.id != _LOOSE:
            self.choose(tile.group.id)
            if event.key() in ENTER_KEYS:
                self._zoom_in(tile)
        elif event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Escape) and self._trail[1:]:
            self._zoom(self._trail[:-1])
        else:
            super().keyPressEvent(event)

    def _zoom(self, trail: list[Group]) -> None:
        self._trail = trail if trail and trail[-1].size else [self._root]
        self._layout = None
        self.hide_card()

    def _zoom_in(self, tile: Tile) -> None:
        if tile.group.children:
            self._zoom(trail_to([self._root], tile.group.id))

    def _tiled(self, group: Group, box: QRectF, hue: int | None) -> list[Tile]:
        at_top = group is self._root
        loose = Group(_LOOSE, "Unsorted" if at_top else "Others", documents=group.documents)
        parts = sorted(((part.size, part) for part in group.children), key=lambda part: -part[0])
        sizes = parts[:_MOST_TILES]
        if parts[_MOST_TILES:]:
            sizes.append((sum(size for size, _ in parts[_MOST_TILES:]), Group(_LOOSE, "Smaller")))
        sizes = [part for part in (*sizes, (loose.size, loose)) if part[0]]
        sizes.sort(key=lambda part: -part[0])
        boxes = squarified([size for size, _ in sizes], box) if sizes else ()
        return [
            Tile(part, size, _inset(area, 2), self._hues.get(part.id) if at_top else hue)
            for (size, part), area in zip(sizes, boxes, strict=True)
        ]

    def _filled(self, tile: Tile) -> Tile:
        """With its subgroups inside it, if there is room for them under its label."""
        room = tile.box.adjusted(3, self.line_height + 8, -3, -3)
        if not tile.group.children or min(room.width(), room.height()) < 2.5 * self.line_height:
            return tile
        return replace(tile, inner=tuple(self._tiled(tile.group, room, tile.hue)))

    def _all_tiles(self) -> list[Tile]:
        return [each for tile in self.tiles() for each in (*tile.inner, tile)]

    def _tile_at(self, point: QPointF) -> Tile | None:
        return next((tile for tile in self._all_tiles() if tile.box.contains(point)), None)

    def _beside(self, tile: Tile, direction: complex) -> Tile:
        def way_to(other: Tile) -> complex:
            step = other.box.center() - tile.box.center()
            return complex(step.x(), step.y()) / direction

        ahead = [other for other in self.tiles() if way_to(other).real > 1]
        return min(ahead, key=lambda to: way_to(to).real + 2 * abs(way_to(to).imag), default=tile)

    def _point_at(self, tile: Tile, at: QPointF) -> None:
        self._pointed = tile
        count = counted(tile.size, "document")
        self.show_card(at, tile.group.label, count, ", ".join(tile.group.keywords))

    def _crumbs(self) -> list[tuple[QRectF, int]]:
        """A box for each step of the trail, which a click zooms back to."""
        crumbs, x = [], float(MARGIN)
        for depth, group in enumerate(self._trail):
            share = (self.width() - MARGIN - x) / (len(self._trail) - depth) - 1.5 * MARGIN
            width = min(self.width_of(group.label, bold=group is self._trail[-1]), share)
            crumbs.append((QRectF(x, MARGIN - 2, width, self.line_height), depth))
            x += width + 1.5 * MARGIN
        return crumbs

    def _draw_tile(self, painter: QPainter, tile: Tile, paleness: float, bold: bool = True) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(mixed(group_colour(tile.hue, self.palette()), self.paper, paleness))
        painter.drawRoundedRect(tile.box, 5, 5)
        line = QRectF(tile.box.x() + 5, tile.box.y() + 4, tile.box.width() - 9, self.line_height)
        rows = 1 if tile.inner else int((tile.box.height() - 6) // self.line_height)
        lines = self._wrapped(tile.group.label, line.width(), rows, bold)
        count = f"{tile.size:,}"
        soft = mixed(self.palette().text().color(), painter.brush().color(), 0.25)
        for text in lines:
            self.write(painter, line, text, bold=bold)
            line.translate(0, self.line_height)
        if 0 < len(lines) < rows and self.width_of(count) <= line.width():
            self.write(painter, line, count, colour=soft)
        elif len(lines) == 1 and self.width_of(f"{lines[0]} _{count}", bold=bold) < line.width():
            self.write(painter, line.translated(0, -self.line_height), count, RIGHT, colour=soft)

    def _wrapped(self, label: str, width: float, rows: int, bold: bool) -> list[str]:
        """Nothing, where only a stump of the label would fit."""
        if rows < 1 or width < min(self.width_of(label, bold=bold), 2.2 * self.line_height):
            return []
        lines: list[str] = []
        for word in label.split():
            longer = f"{lines[-1]} {word}" if lines else ""
            if longer and (len(lines) == rows or self.width_of(longer, bold=bold) <= width):
                lines[-1] = longer
            else:
                lines.append(word)
        return lines


def _inset(box: QRectF, gap: float) -> QRectF:
    gap = min(gap, box.width() / 4, box.height() / 4)
    return box.adjusted(gap, gap, -gap, -gap)


def _outline(painter: QPainter, box: QRectF, pen: QPen) -> None:
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, 5, 5)


def squarified(sizes: Sequence[int], box: QRectF) -> Iterator[QRectF]:
    """Nearly square tiles for `sizes`, largest first (Bruls, Huizing and van Wijk 2000)."""
    x, y, width, height = box.x(), box.y(), box.width(), box.height()
    scale = width * height / sum(sizes)
    areas = [size * scale for size in sizes]
    while areas:
        side = min(width, height)
        row = _best_row(areas, side)
        del areas[: len(row)]
        depth, along = sum(row) / side, 0.0
        for length in (area / depth for area in row):
            if width >= height:
                yield QRectF(x, y + along, depth, length)
            else:
                yield QRectF(x + along, y, length, depth)
            along += length
        if width >= height:
            x, width = x + depth, width - depth
        else:
            y, height = y + depth, height - depth


def _best_row(areas: list[float], side: float) -> list[float]:
    """Takes tiles for as long as the most stretched of them gets squarer."""
    total, worst = 0.0, float("inf")
    for count, area in enumerate(areas):
        total += area
        square = (total / side) ** 2
        stretch = max(areas[0] / square, square / area)
        if stretch > worst:
            return areas[:count]
        worst = stretch
    return areas[:]
