import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage, QPalette

from docgrove.engine.runtime.errors import DocgroveError
from docgrove.gui.charts.map import MapView
from docgrove.gui.charts.timeline import TimelineView
from docgrove.gui.charts.treemap import TreemapView
from docgrove.gui.theme import group_colour


@pytest.fixture(params=[TreemapView, MapView, TimelineView])
def empty(request, shown):
    return shown(request.param())


def test_an_empty_chart_gives_a_hint_and_shrugs_off_input(empty, qtbot):
    empty.select_group(7)
    qtbot.mouseMove(empty, QPoint(300, 200))
    qtbot.mouseClick(empty, Qt.MouseButton.LeftButton)
    qtbot.mouseDClick(empty, Qt.MouseButton.LeftButton)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return, Qt.Key.Key_Plus, Qt.Key.Key_Escape):
        qtbot.keyClick(empty, key)
    blank = empty.picture()
    blank.fill(empty.paper)
    assert empty.picture() != blank
    assert empty.accessibleName()


def test_a_saved_picture_follows_the_palette_at_twice_the_size(empty, tmp_path):
    palette = empty.palette()
    palette.setColor(QPalette.ColorRole.Base, QColor("#202020"))
    empty.setPalette(palette)
    empty.save_picture(tmp_path / "chart.png")
    saved = QImage(tmp_path / "chart.png")
    assert (saved.width(), saved.pixelColor(0, 0).name()) == (1600, "#202020")
    with pytest.raises(DocgroveError, match="could not be saved"):
        empty.save_picture(tmp_path / "no" / "chart.png")


def test_a_screenful_of_groups_has_a_colour_each(qapp):
    assert len({group_colour(place, qapp.palette()).name() for place in [*range(36), None]}) == 37
