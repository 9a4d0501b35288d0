"""What the map shows: documents at their places, the camera, and the groups' captions."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF

from docgrove.engine.records import Group, Tree
from docgrove.engine.views.records import MapPoints
from docgrove.gui.charts.chart import trail_to

# Complex numbers, with x as the real part.
Places = NDArray[np.complex64]

_SAMPLE = 100
_MOST_TRIED, _MOST_SPOTS = 90, 25
# The radius in pixels from which a group has room for the names of its subgroups.
_ROOMY = 130
_FEW, _GAP = 8, 3


class Scene:
    """Rows follow the tree, parents first, so that each group is one stretch of them."""

    def __init__(self, points: MapPoints, tree: Tree) -> None:
        self._tree = tree
        self.everywhere: Places = np.ascontiguousarray(points.places).view(np.complex64).ravel()
        stretches = [group.documents for group in tree.walk()]
        members = np.fromiter(chain(*stretches, tree.unsorted), np.int64)
        rows = np.full(max(points.ids.max(initial=0), members.max(initial=0)) + 1, -1, np.int32)
        rows[points.ids] = np.arange(len(points.ids))
        # The tree may be newer than the points.
        placed = rows[members] >= 0
        self.ids = members[placed]
        lit = rows[self.ids]
        self.places = self.everywhere[lit]
        # The rest of the library, when the tree holds only the hits of a search.
        self.backdrop = np.delete(self.everywhere, lit)
        rows_before = np.concatenate([[0], np.cumsum(placed)])
        self.regions = _regions(tree.groups, self.places, rows_before)

    def region(self, group_id: int | None) -> "Region | None":
        regions, found = self.regions, None
        for group in trail_to(self._tree.groups, group_id):
            found = next(region for region in regions if region.group is group)
            regions = found.children
        return found

    def labels_at(self, row: int) -> list[str]:
        """From the top-level group down to the document's own."""
        labels, regions = [], self.regions
        while holder := next((r for r in regions if r.rows.start <= row < r.rows.stop), None):
            labels.append(holder.group.label)
            regions = holder.children
        return labels


@dataclass(frozen=True, eq=False)
class Region:
    """A group on the map. What lies inside it is worked out only when it comes into view."""

    group: Group
    rows: slice
    scene_places: Places
    # How many of the scene's rows come before each of the tree's members, from its own first on.
    rows_before: NDArray[np.int64]

    @property
    def places(self) -> Places:
        return self.scene_places[self.rows]

    @cached_property
    def children(self) -> list["Region"]:
        after_own = self.rows_before[len(self.group.documents) :]
        return _regions(self.group.children, self.scene_places, after_own)

    @cached_property
    def anchors(self) -> Places:
        """Some of its dots, those in the thick of it first: a search's hits may lie far apart."""
        sample = self.places[:: len(self.places) // _SAMPLE + 1]
        distances = abs(sample[:, None] - sample)
        near = np.median(distances.min(axis=1, where=distances > 0, initial=1)) * len(sample) ** 0.5
        return sample[np.argsort(-np.exp(-((distances / near) ** 2)).sum(axis=1), kind="stable")]

    @cached_property
    def radius(self) -> float:
        """Of the bulk of its dots, which lies around the first anchor."""
        return float(np.median(abs(self.anchors - self.anchors[0]))) * 2**0.5


def _regions(
    groups: Iterable[Group], places: Places, rows_before: NDArray[np.int64]
) -> list[Region]:
    regions = []
    for group in groups:
        after = rows_before[group.size :]
        regions.append(Region(group, slice(rows_before[0], after[0]), places, rows_before))
        rows_before = after
    return regions


@dataclass(frozen=True, slots=True)
class Camera:
    """Turns places into pixels. Both are complex numbers."""

    scale: float
    shift: complex

    @classmethod
    def fitting(cls, places: Places, view: QRectF) -> "Camera":
        low = complex(places.real.min(), places.imag.min())
        span = complex(places.real.max(), places.imag.max()) - low
        scale = min(view.width() / (span.real or 1), view.height() / (span.imag or 1))
        return cls(scale, as_place(view.center()) - (low + span / 2) * scale)

    def pixels(self, places: Places) -> Places:
        return places * np.float32(self.scale) + np.complex64(self.shift)

    def point(self, place: complex) -> QPointF:
        pixel = complex(place) * self.scale + self.shift
        return QPointF(pixel.real, pixel.imag)

    def zoomed(self, factor: float, about: QPointF) -> "Camera":
        fixed = as_place(about)
        return Camera(self.scale * factor, fixed + (self.shift - fixed) * factor)

    def moved(self, step: complex) -> "Camera":
        return Camera(self.scale, self.shift + step)


def as_place(point: QPointF) -> complex:
    return complex(point.x(), point.y())


@dataclass(frozen=True, slots=True)
class Caption:
    region: Region
    box: QRectF
    top_level: bool


def place_captions(
    scene: Scene,
    camera: Camera,
    view: QRectF,
    selected: Region | None,
    measure: Callable[[str, bool], QSizeF],
) -> list[Caption]:
    """Takes the top level, then the selected group, then each level below. Largest go first."""
    waiting = deque((region, True) for region in _largest_first(scene.regions))
    if selected and len(selected.places) and selected not in scene.regions:
        waiting.append((selected, False))
    captions: list[Caption] = []
    for _ in range(_MOST_TRIED):
        if not waiting:
            break
        region, top_level = waiting.popleft()
        anchors = camera.pixels(region.anchors)
        in_view = (view.left() <= anchors.real) & (anchors.real <= view.right())
        anchors = anchors[in_view & (view.top() <= anchors.imag) & (anchors.imag <= view.bottom())]
        if not len(anchors):
            continue
        # A search's few hits would vanish under their own name, so it stands just above one.
        is_sparse = bool(len(scene.backdrop)) or len(region.places) < _FEW
        if region.radius * camera.scale > _ROOMY and region.children:
            children = _largest_first(region.children)
            waiting.extend((child, False) for child in children if child is not selected)
            if top_level and not is_sparse:
                anchors = anchors[np.argsort(anchors.imag + abs(anchors.real - anchors[0].real))]
        size = measure(region.group.label, top_level)
        for anchor in anchors[:_MOST_SPOTS].tolist():
            box = _box_at(anchor, size, view, above=is_sparse)
            if not any(box.intersects(other.box) for other in captions):
                captions.append(Caption(region, box, top_level))
                break
    return captions


def _largest_first(regions: list[Region]) -> list[Region]:
    return sorted((r for r in regions if len(r.places)), key=lambda region: -len(region.places))


def _box_at(dot: complex, size: QSizeF, view: QRectF, *, above: bool) -> QRectF:
    """Moved into view."""
    top = dot.imag - (size.height() + _GAP if above else size.height() / 2)
    x = min(max(dot.real - size.width() / 2, view.left()), view.right() - size.width())
    return QRectF(QPointF(x, min(max(top, view.top()), view.bottom() - size.height())), size)
