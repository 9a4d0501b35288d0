"""The light and dark looks."""

from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

THEMES = {
    "system": Qt.ColorScheme.Unknown,
    "light": Qt.ColorScheme.Light,
    "dark": Qt.ColorScheme.Dark,
}

# These read well on both backgrounds, so nothing drawn with them need change with the theme.
GREY = "#7b8782"
GREEN = "#2f9e6e"
HIT = QColor(255, 196, 0, 90)
CURRENT_HIT = QColor(255, 130, 0, 150)

_SMALLEST_POINT_SIZE = 10


@dataclass(frozen=True)
class Colours:
    window: str
    base: str
    text: str
    muted: str
    line: str
    hover: str
    selected: str
    accent: str
    on_accent: str
    notice: str
    alarm: str


LIGHT = Colours(
    window="#f4f6f4",
    base="#ffffff",
    text="#1c2421",
    muted="#616c67",
    line="#dde2df",
    hover="#e9eeeb",
    selected="#d7ecdf",
    accent="#1c7550",
    on_accent="#ffffff",
    notice="#fdf6df",
    alarm="#fce4e1",
)
DARK = Colours(
    window="#191d1c",
    base="#212625",
    text="#e5eae7",
    muted="#9ba6a1",
    line="#353d3a",
    hover="#2b3230",
    selected="#284439",
    accent="#62c99b",
    on_accent="#0e1f17",
    notice="#37331f",
    alarm="#4a2725",
)


def apply_theme(name: str) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    hints = application.styleHints()
    hints.setColorScheme(THEMES.get(name, Qt.ColorScheme.Unknown))
    dark = name == "dark" or (name != "light" and hints.colorScheme() == Qt.ColorScheme.Dark)
    colours = DARK if dark else LIGHT
    font = application.font()
    if not application.styleSheet():
        application.setStyle("Fusion")
        font.setPointSize(max(font.pointSize(), _SMALLEST_POINT_SIZE))
        application.setFont(font)
    sheet = Template(Path(__file__).with_name("theme.qss").read_text(encoding="utf-8"))
    sizes = {"small": 0.9, "title": 1.3, "heading": 1.55, "banner": 2.3}
    points = {size: f"{font.pointSize() * scale:.1f}pt" for size, scale in sizes.items()}
    marks = Path(__file__).with_name("marks").as_posix()
    styles = sheet.substitute(asdict(colours), **points, grey=GREY, green=GREEN, marks=marks)
    if styles != application.styleSheet():
        application.setPalette(_palette(colours))
        application.setStyleSheet(styles)


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText)
    palette = QPalette(QColor(colours.base), QColor(colours.window))
    for colour, roles in (
        (colours.window, (role.Window, role.AlternateBase)),
        (colours.base, (role.Base, role.Button, role.ToolTipBase)),
        (colours.text, (*texts, role.ToolTipText)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.line, (role.Mid,)),
        (colours.selected, (role.Midlight,)),
        (colours.accent, (role.Highlight, role.Accent, role.Link)),
        (colours.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(GREY))
    return palette
