import random
from itertools import combinations

import pytest
from PySide6.QtCore import QRectF, Qt

from docgrove.engine.records import Group, Tree
from docgrove.gui.charts.treemap import TreemapView, squarified


@pytest.fixture
def view(shown, tree):
    view = shown(TreemapView())
    view.show_tree(tree)
    return view


def labels(view):
    return [tile.group.label for tile in view.tiles()]


@pytest.mark.parametrize("seed", range(5))
def test_tiles_fill_the_box_in_proportion_without_overlap(seed):
    chance = random.Random(seed)
    sizes = sorted((int(chance.paretovariate(0.5)) for _ in range(30)), reverse=True)
    boxes = list(squarified(sizes, QRectF(0, 0, 600, 400)))
    areas = [box.width() * box.height() for box in boxes]
    assert areas == pytest.approx([240_000 * size / sum(sizes) for size in sizes])
    assert all((a & b).width() * (a & b).height() < 1e-6 for a, b in combinations(boxes, 2))


def test_a_click_chooses_the_subgroup_under_it(view, qtbot):
    cricket = view.tiles()[0].inner[1]
    with qtbot.waitSignal(view.group_chosen) as chosen:
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=cricket.box.center().toPoint())
    assert chosen.args == [5]


def test_zooming_in_outlives_a_new_tree_that_still_has_the_group(view, tree, qtbot):
    qtbot.mouseDClick(view, Qt.MouseButton.LeftButton, pos=view.tiles()[0].box.center().toPoint())
    view.show_tree(Tree(tree.groups[::-1]))
    assert labels(view) == ["Ice hockey", "Cricket"]
    view.show_tree(Tree(tree.groups[1:2]))
    assert labels(view) == ["<b>R&D</b>"]


def test_the_keyboard_reads_out_chooses_and_zooms(view, qtbot):
    qtbot.keyClick(view, Qt.Key.Key_Right)
    assert view.accessibleDescription() == "Sport. 200 documents. team, match"
    qtbot.keyClick(view, Qt.Key.Key_Return)
    assert (view.selected, labels(view)) == (1, ["Ice hockey", "Cricket"])
    qtbot.keyClick(view, Qt.Key.Key_Backspace)
    assert labels(view)[-1] == "Unsorted"


def test_selecting_a_deep_group_brings_it_into_view(view, tree):
    view.show_tree(Tree((Group(9, "Pastimes", children=tree.groups),)))
    view.select_group(5)
    assert labels(view) == ["Ice hockey", "Cricket"]
