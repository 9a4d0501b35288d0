from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, Qt

from docgrove.engine.records import Group, Tree
from docgrove.engine.views.map import map_points
from docgrove.gui.charts.map import MapView
from docgrove.gui.theme import group_colour

LEFT, SHIFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
SPACE = SimpleNamespace(ids=np.arange(1, 401), vectors=np.random.default_rng(0).random((400, 8)))


@pytest.fixture
def points(tree):
    return map_points(SPACE, tree)


@pytest.fixture
def view(shown, points, tree):
    view = shown(MapView())
    view.show_points(points, tree)
    return view


def pixels(view, points, ids):
    return view.camera().pixels(points.places[np.isin(points.ids, ids)] @ np.array([1, 1j]))


def topmost(view, points, ids):
    """Of a group's dots, one that its name does not cover."""
    dot = min(pixels(view, points, ids), key=np.imag)
    return QPoint(int(dot.real), int(dot.imag))


def drag(qtbot, view, way, modifier=Qt.KeyboardModifier.NoModifier):
    qtbot.mousePress(view, LEFT, modifier, way[0])
    for point in way[1:]:
        qtbot.mouseMove(view, point)
    qtbot.mouseRelease(view, LEFT, modifier, way[-1])


def test_dots_have_their_groups_colour_until_another_is_selected(view, points):
    at = topmost(view, points, range(201, 301))
    assert view.picture().pixelColor(at * 2) == group_colour(1, view.palette())
    view.select_group(5)
    assert view.picture().pixelColor(at * 2) != group_colour(1, view.palette())


def test_names_never_overlap_or_leave_the_view_at_any_zoom(view, qtbot):
    ids = range(1, 401)
    many = Tree(tuple(Group(n + 1, f"Topic {n}", documents=tuple(ids[n::50])) for n in range(50)))
    view.show_points(map_points(SPACE, many), many)
    view.resize(420, 300)
    for _ in range(4):
        boxes = [caption.box for caption in view.captions()]
        assert boxes
        assert all(QRectF(view.rect()).contains(box) for box in boxes)
        assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
        qtbot.keyClick(view, Qt.Key.Key_Plus)


def test_a_lasso_gives_exactly_the_documents_inside_it(view, points, qtbot):
    dots = pixels(view, points, range(201, 301))
    ring = dots.mean() + (abs(dots - dots.mean()).max() + 6) * np.exp(1j * np.arange(0, 6.3, 0.2))
    with qtbot.waitSignal(view.documents_lassoed) as lassoed:
        drag(qtbot, view, [QPoint(int(at.real), int(at.imag)) for at in ring], SHIFT)
    assert sorted(lassoed.args[0]) == list(range(201, 301))


def test_dragging_moves_the_map_and_home_brings_it_back(view, qtbot):
    before = view.camera()
    drag(qtbot, view, [QPoint(100, 100), QPoint(150, 130)])
    assert view.camera() == before.moved(50 + 30j)
    qtbot.keyClick(view, Qt.Key.Key_Home)
    assert view.camera() == before


def test_a_click_chooses_a_document_and_its_card_shows_the_title(view, points, qtbot):
    with qtbot.waitSignal(view.title_wanted) as wanted, qtbot.waitSignal(view.document_chosen):
        qtbot.mouseClick(view, LEFT, pos=topmost(view, points, range(201, 301)))
    view.show_title(wanted.args[0], "<img src=x>")
    assert view.accessibleDescription() == "<img src=x>. <b>R&D</b>"


def test_a_click_on_a_name_chooses_its_group(view, qtbot):
    with qtbot.waitSignal(view.group_chosen) as chosen:
        qtbot.mouseClick(view, LEFT, pos=view.captions()[0].box.center().toPoint())
    assert chosen.args == [1]


def test_only_hits_that_have_a_place_can_be_reached(view, points, qtbot):
    view.show_points(
        points, Tree((Group(1, "New", documents=(999,)), Group(2, "Hit", documents=(7,))))
    )
    qtbot.keyClick(view, Qt.Key.Key_Down)
    with qtbot.waitSignal(view.document_chosen) as chosen:
        qtbot.keyClick(view, Qt.Key.Key_Return)
    assert chosen.args == [7]
    assert [caption.region.group.label for caption in view.captions()] == ["Hit"]


@pytest.mark.parametrize("step", [1, 23])
def test_each_name_touches_one_of_its_own_dots(view, points, tree, step):
    ids = range(1, 401, step)
    hits = Tree(tuple(Group(n + 1, f"Topic {n}", documents=tuple(ids[n::4])) for n in range(4)))
    view.show_points(points, tree if step == 1 else hits)
    assert len(view.captions()) >= 3
    for caption in view.captions():
        dots = view.camera().pixels(caption.region.places)
        reach = caption.box.adjusted(0, 0, 0, 4)
        assert any(reach.contains(dot.real, dot.imag) for dot in dots.tolist())
