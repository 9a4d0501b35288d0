"""The Phosphor icons, drawn from the font that QtAwesome ships.

Importing QtAwesome itself loads OpenGL and all its other fonts, which takes a third of the launch.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPixmap, QRawFont

from docgrove.gui.theme import GREY

_FORMAT_ICONS = {
    "email": "envelope-simple",
    "pdf": "file-pdf",
    "html": "globe",
    "mhtml": "globe",
    "epub": "book-open",
    "pptx": "presentation",
    "ppt": "presentation",
    **dict.fromkeys(("xlsx", "xls", "ods"), "table"),
    "xml": "code",
}
# In pixels: the sizes in use, and twice those for dense screens.
_SIZES = 11, 16, 18, 22, 32, 36, 44, 88
_EM = 256


@cache
def icon(name: str) -> QIcon:
    font, letters = _font()
    shape = font.pathForGlyph(font.glyphIndexesForString(chr(int(letters[name], 16)))[0])
    shape.translate(0, (_EM + font.ascent() - font.descent()) / 2)
    return _drawn(shape, QColor(GREY))


@cache
def swatch(colour: str) -> QIcon:
    shape = QPainterPath()
    shape.addEllipse(QRectF(0.2 * _EM, 0.2 * _EM, 0.6 * _EM, 0.6 * _EM))
    return _drawn(shape, QColor(colour))


def format_icon(format: str) -> QIcon:
    return icon(_FORMAT_ICONS.get(format, "file-text"))


def _drawn(shape: QPainterPath, colour: QColor) -> QIcon:
    drawn = QIcon()
    for size in _SIZES:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(size / _EM, size / _EM)
            painter.fillPath(shape, colour)
        # Or Qt would tint it in a selected row.
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
            drawn.addPixmap(pixmap, mode)
    return drawn


@cache
def _font() -> tuple[QRawFont, dict[str, str]]:
    package = find_spec("qtawesome")
    assert package and package.origin
    fonts = Path(package.origin).with_name("fonts")
    letters = json.loads(next(fonts.glob("phosphor*.json")).read_bytes())
    return QRawFont(str(next(fonts.glob("phosphor*.ttf"))), _EM), letters
