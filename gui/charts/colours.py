"""The colours that the three charts share, so that a group looks the same in each."""

from PySide6.QtGui import QColor, QPalette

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
