"""The light and dark looks, and the colour that a group has in every view."""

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
# Of like weight, and in an order that keeps neighbours far apart in hue.
_HUES = (
    "#4f9d7e",
    "#d9925a",
    "#5f8fcb",
    "#c9708a",
    "#c4ab4b",
    "#8f7fc9",
    "#4aa7b3",
    "#cf7563",
    "#8aa856",
    "#b676b5",
    "#7490a3",
    "#a88a6c",
)
_GREY = "#97a09c"
_WHITE, _BLACK = QColor("white"), QColor("black")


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


def group_colour(hue: int | None, palette: QPalette) -> QColor:
    """For a number from `hues_of`. None is for unsorted documents."""
    if hue is None:
        return mixed(QColor(_GREY), palette.base().color(), 0.15)
    round_, index = divmod(hue, len(_HUES))
    colour = QColor(_HUES[index])
    # Once the hues run out they come again deeper, and then paler.
    colour = (colour, mixed(colour, _BLACK, 0.24), mixed(colour, _WHITE, 0.3))[round_ % 3]
    return mixed(colour, _WHITE, 0.1) if palette.base().color().lightness() < 128 else colour


def shade(colour: QColor, position: int) -> QColor:
    """Tells the subgroups of one group apart."""
    towards, share = ((_BLACK, 0.0), (_WHITE, 0.3), (_BLACK, 0.2), (_WHITE, 0.15))[position % 4]
    return mixed(colour, towards, share)


def mixed(colour: QColor, other: QColor, share: float) -> QColor:
    """`colour` with that share of `other` stirred in."""
    return QColor(
        round(colour.red() + (other.red() - colour.red()) * share),
        round(colour.green() + (other.green() - colour.green()) * share),
        round(colour.blue() + (other.blue() - colour.blue()) * share),
    )
