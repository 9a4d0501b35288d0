from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QHeaderView, QLabel, QMenu, QWidget

from benchmarks.driving import click_place, dialog, drop_files, search, settle, wait_until
from docgrove.gui.operations import UNEXPECTED
from tests.gui import looking
from tests.gui.looking import confirm, groups, menu_action, places, press, select, titles
from tests.writing import message, prose

MARKUP = "<b>R&D</b> <img src=logo.png>"


def test_each_library_has_its_own_documents_and_is_listed_as_recent(window, papers):
    menu_action(window, "File", "New library…").trigger()
    dialog(window).name.setText("Work/2024")
    confirm(window)
    assert window.windowTitle() == "Work_2024"
    assert window.workspace.welcome.isVisible()

    menu_action(window, "File", "Open a library…").trigger()
    looking.choose_path(window, papers)
    assert "is not a Docgrove library" in window.workspace.failure.sentence.text()
    assert len(list(papers.iterdir())) == 24

    menu_action(window, "File", "Recent libraries", "library").trigger()
    settle(window)
    assert places(window)["All documents"] == 24


def test_a_folder_dropped_on_the_sample_goes_to_the_users_own_library(launch, papers):
    window = launch()
    window.open_sample()
    drop_files(window, papers)
    settle(window)
    assert window.windowTitle() == "library"
    assert places(window)["All documents"] == 24


def test_layout_and_theme_are_remembered(window, launch):
    window.resize(780, 600)
    window.workspace.centre.documents.sort_by(2)
    menu_action(window, "View", "Theme", "Dark").trigger()
    settle(window)
    window.workspace.sidebar.lenses.setCurrentIndex(1)
    height = window.height()
    window.close()
    window = launch()
    assert window.height() == height
    assert window.workspace.sidebar.lenses.currentIndex() == 1
    assert window.workspace.centre.documents.order == ("date", False)
    assert window.palette().base().color().lightness() < 60
    window.set_theme("light")
    assert QApplication.palette().base().color().lightness() > 200


def test_markup_in_titles_and_labels_stays_text(launch, papers):
    (papers / "odd.eml").write_text(message(MARKUP, f"{MARKUP} zebra {prose('baking', 50)}"))
    window = launch()
    drop_files(window, papers)
    settle(window)
    click_place(window, groups(window)[0].id)
    window.commands.rename.trigger()
    dialog(window).name.setText(MARKUP)
    confirm(window)
    assert MARKUP in places(window)
    search(window, "zebra")
    select(window, titles(window).index(MARKUP))
    assert window.workspace.preview.heading.title.text() == MARKUP
    assert MARKUP in window.workspace.preview.text.editor.toPlainText()

    labels = [label for label in window.findChildren(QLabel) if label.text()]
    assert {label.textFormat() for label in labels} == {Qt.PlainText}
    tips = [widget.toolTip() for widget in window.findChildren(QWidget) if "R&" in widget.toolTip()]
    assert tips
    for tip in tips:
        (shown := QTextDocument()).setHtml(tip)
        assert "<b>R&D</b>" in shown.toPlainText()


def test_the_keyboard_reaches_every_pane_and_every_control_has_a_name(window):
    reached = []
    for _ in range(4):
        press(window, Qt.Key_F6)
        reached.append(QApplication.focusWidget().accessibleName())
    assert reached == ["Groups", "Documents", "Text of the document", "Search"]

    controls = [
        widget
        for widget in window.findChildren(QWidget)
        if widget.isVisible() and widget.focusPolicy() & Qt.TabFocus and not widget.focusProxy()
    ]
    assert len(controls) > 10
    for control in controls:
        caption = isinstance(control, QAbstractButton) and control.text()
        assert control.accessibleName() or caption or isinstance(control, QHeaderView), control


def test_tab_goes_from_left_to_right(window):
    window.workspace.search.setFocus()
    reached = []
    for _ in range(25):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key_Tab)
        reached.append(QApplication.focusWidget().accessibleName())
    wanted = ["Groups", "View", "Documents", "Text of the document", "Search"]
    assert [name for name in dict.fromkeys(reached) if name in wanted] == wanted


def test_help_opens(launch):
    window = launch()
    for caption in ("How to search", "About Docgrove"):
        menu_action(window, "Help", caption).trigger()
        assert dialog(window).heading.text() == caption
        dialog(window).reject()


def test_no_two_commands_share_a_key(launch):
    window = launch()
    everywhere = [
        a for a in window.findChildren(QAction) if a.shortcutContext() == Qt.WindowShortcut
    ]
    keys = Counter(key.toString() for action in everywhere for key in action.shortcuts())
    assert max(keys.values()) == 1
    for menu in window.findChildren(QMenu):
        letters = [
            a.text().partition("&")[2][:1].lower() for a in menu.actions() if "&" in a.text()
        ]
        assert len(letters) == len(set(letters)), menu.title()


def test_a_fault_becomes_a_plain_sentence_with_its_detail_in_the_log(window, monkeypatch, caplog):
    monkeypatch.setattr("docgrove.engine.library.library.Library.search", lambda *_, **__: 1 / 0)
    search(window, "oven")
    assert window.workspace.failure.sentence.text() == UNEXPECTED
    assert "ZeroDivisionError" in caplog.text


def test_a_library_that_cannot_be_opened_says_why(launch, tmp_path):
    (tmp_path / "file").write_text("")
    window = launch(tmp_path / "file" / "library", remote=True)
    shown = [label.text() for label in window.findChildren(QLabel) if label.isVisible()]
    assert sum(text.startswith("No library can be kept in") for text in shown) == 1
    buttons = window.workspace.unreadable.findChildren(QAbstractButton)
    next(button for button in buttons if button.text() == "New library…").click()
    assert dialog(window).heading.text() == "Name the new library"


def test_the_search_box_leaves_the_windows_shortcuts_alone(window):
    search(window, "oven")
    window.workspace.search.setFocus()
    looking.control(window, Qt.Key_E)
    assert dialog(window).heading.text() == "Export"


def test_the_keyboard_does_not_land_on_cancel_when_an_import_starts(launch, papers):
    window = launch()
    drop_files(window, papers)
    wait_until(window.workspace.status.cancel.isVisible)
    assert not window.workspace.status.cancel.hasFocus()
