"""Squarified treemaps, after Bruls, Huizing and van Wijk 2000."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRectF


def squarified(sizes: Sequence[int], box: QRectF) -> Iterator[QRectF]:
    """Parts `box` into nearly square tiles, in proportion to `sizes`, which are largest first."""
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
