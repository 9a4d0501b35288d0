"""Chooses which groups to name on the map, and where, so that no two names overlap."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF

from docgrove.gui.charts.camera import Camera
from docgrove.gui.charts.scene import Region, Scene

_MOST_TRIED = 90
# The radius in pixels from which a group has room for the names of its subgroups.
_ROOMY = 130
# How far out of view a group's middle may be, as a share of its radius, for it to keep its name.
_RIM = 0.6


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
        middle, radius = camera.point(region.disc[0]), region.disc[1] * camera.scale
        reach = radius * _RIM
        if not view.adjusted(-reach, -reach, reach, reach).contains(middle):
            continue
        opened = radius > _ROOMY and bool(region.children)
        if opened:
            children = _largest_first(region.children)
            waiting.extend((child, False) for child in children if child is not selected)
        size = measure(region.group.label, top_level)
        for box in _spots(middle, radius, size, view, outside=top_level and opened):
            if not any(box.intersects(other.box) for other in captions):
                captions.append(Caption(region, box, top_level))
                break
    return captions


def _largest_first(regions: list[Region]) -> list[Region]:
    return sorted((r for r in regions if len(r.places)), key=lambda region: -len(region.places))


def _spots(
    middle: QPointF, radius: float, size: QSizeF, view: QRectF, *, outside: bool
) -> list[QRectF]:
    """Where a name could go, best first, each moved into view."""
    line = size.height() + 1
    offsets = [-radius] if outside else []
    spots = []
    for offset in (*offsets, 0, -line, line):
        x = min(max(middle.x() - size.width() / 2, view.left()), view.right() - size.width())
        y = min(max(middle.y() + offset - line / 2, view.top()), view.bottom() - line)
        spots.append(QRectF(QPointF(x, y), size))
    return spots
