"""Draws and picks many dots at once. QPainter would take a second over a large library."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPolygonF

from docgrove.gui.charts.scene import Places

# The pixels that one layer of dots may take, which keeps a frame quick.
_MOST_PIXELS = 1_500_000
_BORDER = 24


class Canvas:
    """A clear image, with a border that spares each dot a test for the edges."""

    def __init__(self, size: QSize, ratio: float) -> None:
        self._ratio = ratio
        self._width, self._height = int(size.width() * ratio), int(size.height() * ratio)
        self._pixels = np.zeros((self._height + 2 * _BORDER, self._width + 2 * _BORDER), np.uint32)

    def add(self, places: Places, colours: NDArray[np.uint32], radius: float) -> None:
        """A round dot of each 0xRRGGBB colour."""
        x, y = places.real * self._ratio, places.imag * self._ratio
        seen = (x >= 0) & (x < self._width) & (y >= 0) & (y < self._height)
        stride = self._pixels.shape[1]
        centres = (y[seen].astype(np.intp) + _BORDER) * stride + x[seen].astype(np.intp) + _BORDER
        colours = colours[seen]
        affordable = np.sqrt(_MOST_PIXELS / np.pi / max(len(centres), 1)) - 0.5
        radius = max(min(radius * self._ratio, affordable, _BORDER - 1), 0.5)
        dy, dx = np.mgrid[-_BORDER:_BORDER, -_BORDER:_BORDER]
        alphas = ((radius + 0.5 - np.hypot(dx, dy)).clip(0, 1) * 255).astype(np.uint32)
        pixels = self._pixels.ravel()
        # The soft rims go first, so that none of them eats into another dot.
        for alpha in sorted(set(alphas[alphas > 0].tolist())):
            offsets = (dy * stride + dx)[alphas == alpha]
            pixels[centres[:, None] + offsets] = (colours | np.uint32(alpha << 24))[:, None]

    def draw(self, painter: QPainter) -> None:
        height, width = self._pixels.shape
        image = QImage(self._pixels.data, width, height, QImage.Format.Format_ARGB32)
        image.setDevicePixelRatio(self._ratio)
        painter.drawImage(QPointF(-_BORDER, -_BORDER) / self._ratio, image)


def enclosed(places: Places, outline: QPolygonF, size: QSize) -> NDArray[np.bool_]:
    """Which places lie inside the outline, and in view."""
    mask = QImage(size, QImage.Format.Format_RGB32)
    mask.fill(Qt.GlobalColor.black)
    with QPainter(mask) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.white)
        painter.drawPolygon(outline, Qt.FillRule.WindingFill)
    filled = np.frombuffer(mask.constBits(), np.uint32).reshape(size.height(), -1) == 0xFFFFFFFF
    x, y = places.real.clip(-1, size.width()) + 1, places.imag.clip(-1, size.height()) + 1
    return np.pad(filled, 1)[y.astype(np.intp), x.astype(np.intp)]
