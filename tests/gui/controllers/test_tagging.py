from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from benchmarks.driving import dialog, drop, search, settle
from tests.gui.looking import confirm, file_names, follow, select


def rows(window):
    view = window.workspace.sidebar.shortcuts
    items = map(view.topLevelItem, range(view.topLevelItemCount()))
    return {item.text(0): item.text(1).strip() for item in items} if view.isVisible() else None


def first_row(window):
    view = window.workspace.sidebar.shortcuts
    return view.viewport(), view.visualItemRect(view.topLevelItem(0)).center()


def choose_first(window):
    viewport, place = first_row(window)
    QTest.mouseClick(viewport, Qt.LeftButton, pos=place)
    settle(window)


def test_documents_are_tagged_by_menu_and_by_drag_and_found_in_the_sidebar(window):
    assert rows(window) is None
    names = file_names(window)
    select(window, 0)
    window.commands.tag.trigger()
    dialog(window).name.setText("To do")
    confirm(window)
    assert window.workspace.preview.heading.tags.text() == "Tags: To do"
    select(window, 1)
    viewport, place = first_row(window)
    drop(viewport, window.workspace.centre.documents.drag_load(), place)
    settle(window)
    choose_first(window)
    assert (rows(window), set(file_names(window))) == ({"To do": "2"}, set(names[:2]))

    select(window, 0)
    window.commands.untag.trigger()
    settle(window)
    assert len(file_names(window)) == 1
    window.commands.delete_shortcut.trigger()
    settle(window)
    assert rows(window) is None
    follow(window, "Undo")
    assert rows(window) == {"To do": "1"}


def test_a_saved_search_runs_again_from_the_sidebar(window):
    search(window, "name:baking")
    window.commands.save_search.trigger()
    dialog(window).name.setText("Loaves")
    confirm(window)
    window.workspace.search.clear()
    settle(window)
    choose_first(window)
    assert (rows(window), len(file_names(window))) == ({"Loaves": ""}, 8)
    assert not window.commands.save_search.isEnabled()
