"""The part of the map that is in view."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from docgrove.gui.charts.scene import Places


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
