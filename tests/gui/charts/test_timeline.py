from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt

from docgrove.engine.views.records import Activity, Timeline
from docgrove.gui.charts.timeline import TimelineView, ticks

LEFT = Qt.MouseButton.LeftButton
MONTHS = Timeline(
    "month",
    ("2023-12-01", "2024-01-01", "2024-02-01", "2024-03-01", "2024-04-01"),
    (3, 1, 0, 5),
    (
        Activity(7, "Tax", 1, 0, (3, 1, 0, 0), {9: (1, 0, 0, 0)}),
        Activity(8, "Seeds", 0, 1, (0, 0, 0, 5)),
    ),
)


@pytest.fixture
def view(shown):
    view = shown(TimelineView())
    view.show_timeline(MONTHS)
    return view


def at_period(view, period):
    plot = view.plot(view.size())
    return QPoint(int(plot.x() + (period + 0.5) * plot.width() / 4), int(plot.y()) + 5)


def test_a_drag_either_way_picks_whole_periods_and_a_click_clears_them(view, qtbot):
    ranges = []
    view.range_brushed.connect(lambda *days: ranges.append(days))
    qtbot.mousePress(view, LEFT, pos=at_period(view, 2))
    qtbot.mouseMove(view, at_period(view, 1))
    qtbot.mouseRelease(view, LEFT, pos=at_period(view, 1))
    qtbot.mouseClick(view, LEFT, pos=at_period(view, 0))
    assert ranges == [("2024-01-01", "2024-02-29"), (None, None)]


def test_the_keyboard_reads_out_brushes_and_chooses(view, qtbot):
    qtbot.keyClick(view, Qt.Key.Key_Down)
    qtbot.keyClick(view, Qt.Key.Key_Down)
    assert view.accessibleDescription().startswith("Tax. ")
    assert view.accessibleDescription().endswith("2023. 3 documents")
    with qtbot.waitSignal(view.range_brushed) as brushed:
        qtbot.keyClick(view, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    with qtbot.waitSignal(view.group_chosen) as chosen:
        qtbot.keyClick(view, Qt.Key.Key_Return)
    assert (brushed.args, chosen.args) == (["2023-12-01", "2024-01-31"], [7])


def test_a_selected_subgroup_and_a_range_both_show(view):
    plain = view.picture()
    view.select_group(9)
    selected = view.picture()
    view.show_range("2024-01-15", None)
    assert plain != selected != view.picture()


def test_rows_that_need_scrolling_are_reached_by_key_and_saved_in_the_picture(view, qtbot):
    rows = tuple(Activity(n + 1, f"Topic {n}", n, 0, (1, 0, 2, 0)) for n in range(80))
    view.show_timeline(replace(MONTHS, rows=rows))
    for _ in range(90):
        qtbot.keyClick(view, Qt.Key.Key_Down)
    assert view.accessibleDescription().startswith("Topic 79.")
    assert view.picture_size().height() > 80 * view.line_height


def test_the_axis_marks_round_dates():
    years = replace(MONTHS, period="year", edges=tuple(f"{y}-01-01" for y in range(1998, 2025)))
    assert ticks(years, 4) == [(2, "2000"), (12, "2010"), (22, "2020")]
