"""Reads off the window what a user would see there."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QTreeWidgetItemIterator

from benchmarks.driving import dialog, drop, settle, wait_until
from docgrove.gui.widgets import Link


def places(window):
    """The rows of the left pane that have a count."""
    rows = (each.value() for each in QTreeWidgetItemIterator(window.workspace.sidebar.tree))
    return {row.text(0): int(row.text(1).replace(",", "")) for row in rows if row.text(1)}


def titles(window):
    rows = window.workspace.centre.documents.rows
    for row in range(len(rows.ids)):
        wait_until(lambda row=row: rows.entry(row))
    return [rows.entry(row).title for row in range(len(rows.ids))]


def file_names(window):
    titles(window)
    rows = window.workspace.centre.documents.rows
    paths = (rows.entry(row).path for row in range(len(rows.ids)))
    return [path.replace("\\", "/").rpartition("/")[2] for path in paths]


def groups(window):
    return window.workspace.browser.scope.outline.tree.groups


def select(window, row):
    view = window.workspace.centre.documents.view
    view.setFocus()
    view.scrollTo(index := view.model().index(row))
    QTest.mouseClick(view.viewport(), Qt.LeftButton, pos=view.visualRect(index).center())
    settle(window)


def press(window, key, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(QApplication.focusWidget() or window, key, modifier)
    settle(window)


def control(window, key):
    if not window.isActiveWindow():
        window.activateWindow()
        wait_until(window.isActiveWindow)
    press(window, key, Qt.KeyboardModifier.ControlModifier)


def follow(window, text):
    links = [link for link in window.findChildren(Link) if link.isVisible()]
    next(link for link in links if text in link.accessibleName()).click()
    settle(window)


def drag_selection(window, item):
    tree = window.workspace.sidebar.tree
    load = window.workspace.centre.documents.drag_load()
    drop(tree.viewport(), load, tree.visualItemRect(item).center())
    settle(window)


def confirm(window):
    dialog(window).proceed.click()
    settle(window)


def choose_path(window, path):
    """In the file dialog."""
    chooser = dialog(window)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()
    settle(window)


def filter_by(window, name, caption):
    menu = window.workspace.centre.filters.menu
    window.workspace.centre.filters.buttons[name].click()
    settle(window)
    next(action for action in menu.actions() if action.text().startswith(caption)).trigger()
    menu.hide()
    settle(window)


def export(window, destination, form):
    """Gives the files that the preview promised."""
    window.commands.export.trigger()
    exporting = dialog(window)
    exporting.destination.line.setText(str(destination))
    exporting.form.setCurrentText(form)
    wait_until(lambda: exporting.table.records)
    promised = list(exporting.table.records)
    assert not destination.exists()
    confirm(window)
    return promised


def menu_action(window, *captions):
    menu = window.menuBar()
    for caption in captions:
        action = next(each for each in menu.actions() if each.text().replace("&", "") == caption)
        if menu := action.menu():
            menu.aboutToShow.emit()
    return action
