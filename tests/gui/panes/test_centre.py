from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from benchmarks.driving import click_place, search, settle
from tests.gui import looking
from tests.gui.looking import control, file_names, groups, places, titles


def test_the_list_sorts_both_ways(window):
    looking.menu_action(window, "View", "Sort the list by", "Title").trigger()
    settle(window)
    rising = titles(window)
    assert rising == sorted(rising, key=str.casefold)
    window.workspace.centre.documents.sort_by(0)
    settle(window)
    assert titles(window) == rising[::-1]
    search(window, "oven")
    assert window.workspace.centre.documents.order == (None, False)
    window.workspace.search.clear()
    settle(window)
    assert titles(window) == rising[::-1]


def test_a_search_is_limited_to_a_group_and_leads_back_to_it(window):
    group = groups(window)[0]
    click_place(window, group.id)
    inside = set(file_names(window))
    search(window, "oven OR comet OR goal")
    assert set(file_names(window)) - inside
    window.workspace.search.only_here.click()
    settle(window)
    assert set() < set(file_names(window)) <= inside
    looking.press(window, Qt.Key_Escape)
    assert window.workspace.centre.details.title.text() == group.label


def test_a_search_says_when_topics_cover_only_the_top_hits(window, monkeypatch):
    for module in ("controllers.browsing", "panes.search_notice"):
        monkeypatch.setattr(f"gui.{module}.TOP_RESULTS", 10)
    search(window, "type:txt")
    notice = window.workspace.centre.notice.sentence.text()
    assert notice == "Topics cover the top 10 of 24 results."
    assert sum(places(window).values()) == 24 + 10


def test_the_charts_follow_the_selection_and_save_as_pictures(window, tmp_path):
    group = groups(window)[1]
    click_place(window, group.id)
    centre = window.workspace.centre
    for key in (Qt.Key_4, Qt.Key_3, Qt.Key_2):
        control(window, key)
        assert centre.content.selected == group.id
    tile = next(tile for tile in centre.content.tiles() if tile.group.id != group.id)
    QTest.mouseClick(centre.content, Qt.LeftButton, pos=tile.box.center().toPoint())
    settle(window)
    assert window.workspace.sidebar.tree.currentItem().text(0) == tile.group.label

    control(window, Qt.Key_S)
    looking.choose_path(window, tmp_path / "overview")
    assert QImage(str(tmp_path / "overview.png")).size() == centre.content.size() * 2


def test_a_lasso_on_the_map_selects_documents_to_teach_from(window):
    control(window, Qt.Key_3)
    chart = window.workspace.centre.content
    box = chart.rect()
    QTest.mousePress(chart, Qt.LeftButton, Qt.ShiftModifier, QPoint(1, 1))
    for corner in (box.topRight(), box.bottomRight(), box.bottomLeft()):
        QTest.mouseMove(chart, corner)
    QTest.mouseRelease(chart, Qt.LeftButton, Qt.ShiftModifier, box.bottomLeft())
    settle(window)
    assert places(window)["Picked on the map"] == 24
    assert window.commands.keep_as_group.isEnabled()
