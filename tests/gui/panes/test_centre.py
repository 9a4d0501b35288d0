from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from benchmarks.driving import click_place, dialog, drop_files, search, settle
from docgrove.engine.records import Group, Tree
from docgrove.gui.scope import Outline, Scope
from tests.gui import looking
from tests.gui.looking import control, file_names, groups, places, titles
from tests.writing import prose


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
    for module in ("browser", "panes.search_box"):
        monkeypatch.setattr(f"docgrove.gui.{module}.TOP_RESULTS", 10)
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


def test_the_overview_shows_only_what_was_picked_on_the_map(window):
    first, second, *_ = groups(window)
    window.workspace.browser.lasso([*first.members()[:3], second.members()[0]])
    control(window, Qt.Key_2)
    chart = window.workspace.centre.content
    assert {tile.group.id: tile.size for tile in chart.tiles()} == {first.id: 3, second.id: 1}
    click_place(window, first.id)
    assert sum(tile.size for tile in chart.tiles()) == 24


def test_the_rarest_correspondent_can_be_chosen_and_escape_clears_picked_dates(launch, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    for day in range(1, 21):
        headers = f"From: writer{day:02}@example.org\nDate: {day} Jan 2024 10:00 +0000"
        (inbox / f"{day}.eml").write_text(f"{headers}\nSubject: Day {day}\n\n{prose('tax', day)}")
    window = launch()
    drop_files(window, inbox)
    settle(window)
    looking.filter_by(window, "Person", "More")
    QTest.keyClicks(dialog(window).wanted, "writer20\r")
    settle(window)
    assert titles(window) == ["Day 20"]
    assert window.workspace.centre.details.count.text() == "1 of 20"

    centre = window.workspace.centre
    control(window, Qt.Key_4)
    centre.content.setFocus()
    looking.press(window, Qt.Key_Right, Qt.ShiftModifier)
    assert centre.filters.view.since
    looking.press(window, Qt.Key_Escape)
    assert not centre.filters.view.since


def test_a_chart_takes_no_room_from_the_heading_or_the_filters(window):
    centre = window.workspace.centre
    buttons = centre.findChildren(QToolButton)
    (save,) = (each for each in buttons if each.defaultAction() is window.commands.save_picture)
    search(window, "oven OR comet OR goal")
    width = centre.details.title.width()
    assert not save.isVisible()
    centre.views.setCurrentIndex(2)
    settle(window)
    assert save.isVisible()
    assert centre.details.title.width() == width
    centre.filters.set_dates("2001-01-01", "2999-12-31")
    settle(window)
    assert centre.filters.isVisible()
    assert not save.isVisible()
    assert window.commands.save_picture.isEnabled()


def test_a_concept_that_only_repeats_the_name_is_left_out(window):
    details = window.workspace.centre.details
    for concept, shown in (("baking", ""), ("food > baking", "food › baking")):
        tree = Tree((Group(1, "Baking", concept=concept, documents=(1,)),))
        details.show_scope(Scope(outline=Outline.of(tree), place=1))
        assert details.concept.text() == shown
