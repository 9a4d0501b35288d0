import shutil
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from benchmarks.driving import click_place, dialog, drop_files, search, settle, wait_until
from docgrove.gui.scope import Shelf
from tests.gui.looking import (
    choose_path,
    confirm,
    control,
    drag_selection,
    file_names,
    follow,
    places,
    press,
    select,
)
from tests.writing import files_under, prose, write_filed, write_old


@pytest.fixture
def home(tmp_path):
    return write_filed(tmp_path)


@pytest.fixture
def window(launch, home):
    """With the folders dropped on it, and Downloads chosen as the inbox."""
    window = launch()
    drop_files(window, home / "Papers")
    settle(window)
    click_place(window, Shelf.INBOX)
    window.workspace.centre.filing.choose.click()
    choose_path(window, home / "Downloads")
    return window


def inbox_of(window):
    return window.workspace.centre.filing.inbox


def ticks(window):
    inbox = inbox_of(window)
    names = {one.item: Path(one.path).name for one in inbox.rows.suggestions}
    return {names[id_]: Path(folder).name for id_, folder in inbox.ticked().items()}


def sync(window):
    window.commands.sync.trigger()
    settle(window)


def folder_id(window, name):
    return next(g.id for g in window.workspace.browser.scope.outline.tree.walk() if g.label == name)


def test_the_inbox_is_filed_after_a_preview_and_one_undo_brings_it_back(window, home):
    start, inbox = files_under(home), inbox_of(window)
    assert ticks(window) == {"a.txt": "Baking", "b.txt": "Astronomy", "c.txt": "Football"}
    assert places(window)["Inbox"] == 3
    inbox.file.click()
    assert len(dialog(window).table.records) == 3
    dialog(window).reject()
    assert files_under(home) == start
    inbox.file.click()
    confirm(window)
    assert (home / "Papers/Hobbies/Astronomy/b.txt").exists()
    assert window.workspace.centre.filing.hint.title.text() == "Everything is filed"
    write_old(home / "Papers/Baking/a.txt", "Edited since.")
    follow(window, "Undo")
    assert [Path(skip.path).name for skip in dialog(window).table.records] == ["a.txt"]
    assert sorted(path.name for path in (home / "Downloads").iterdir()) == ["b.txt", "c.txt"]


def test_keys_choose_and_typing_finds_or_makes_a_folder(window, home):
    inbox = inbox_of(window)
    first = inbox.rows.suggestions[0]
    QTest.keyClick(inbox.view, "2")
    QTest.keyClick(inbox.view, Qt.Key.Key_Space)
    assert ticks(window) == {"a.txt": Path(first.folders[1].folder).name, "c.txt": "Football"}
    for typed, folder in (("hobb", "Hobbies"), ("hobbies/Bread", "Hobbies/Bread")):
        QTest.keyClick(inbox.view, typed[0])
        QTest.keyClicks(dialog(window).wanted, typed[1:])
        confirm(window)
        assert inbox.ticked()[inbox.selected()[0]] == str(home / "Papers" / folder)
    sync(window)
    assert ticks(window)["b.txt"] == "Bread"


def test_a_run_that_fits_nowhere_is_offered_a_folder(window, home):
    for number in range(4):
        write_old(home / f"Downloads/t{number}.txt", prose("tax", number))
    sync(window)
    assert len(ticks(window)) == 3
    follow(window, "for them")
    dialog(window).name.setText("Money")
    confirm(window)
    inbox_of(window).file.click()
    confirm(window)
    assert len(list((home / "Papers/Money").iterdir())) == 4


def test_folders_are_browsed_dropped_on_and_checked_for_strays(window, home):
    write_old(home / "Papers/Baking/stray.txt", prose("football", 40))
    sync(window)
    window.workspace.sidebar.lenses.setCurrentIndex(1)
    settle(window)
    assert places(window).items() >= {"Papers": 25, "Baking": 9, "Hobbies": 16}.items()
    click_place(window, Shelf.MISFILED)
    assert not ticks(window)
    QTest.keyClick(inbox_of(window).view, "1")
    assert ticks(window) == {"stray.txt": "Football"}
    inbox_of(window).leave.click()
    settle(window)
    assert window.workspace.centre.filing.hint.title.text() == "Nothing seems out of place"
    click_place(window, Shelf.RECENT)
    assert file_names(window)[0] == "stray.txt"
    select(window, 0)
    drag_selection(window, window.workspace.sidebar.tree.item_of(folder_id(window, "Hobbies")))
    confirm(window)
    assert (home / "Papers/Hobbies/stray.txt").exists()
    assert places(window)["Hobbies"] == 17


def test_someone_with_no_folders_makes_them_from_the_topics(launch, papers, tmp_path):
    window = launch()
    window.commands.choose_inbox.trigger()
    choose_path(window, papers)
    follow(window, "from the topics")
    planning = dialog(window)
    planning.into.line.setText(str(tmp_path / "Filed"))
    wait_until(lambda: planning.plan.moves)
    confirm(window)
    assert (len(list((tmp_path / "Filed").iterdir())), list(papers.iterdir())) == (3, [])


@pytest.mark.parametrize("by_key", [False, True])
def test_the_keys_work_as_soon_as_the_inbox_is_opened(window, by_key):
    click_place(window, Shelf.ALL)
    if by_key:
        search(window, "bread")
        control(window, Qt.Key.Key_I)
    else:
        window.activateWindow()
        wait_until(window.isActiveWindow)
        click_place(window, Shelf.INBOX)
    press(window, Qt.Key.Key_Space)
    assert sorted(ticks(window)) == ["b.txt", "c.txt"]


def test_any_document_can_be_filed_and_its_likeliest_folder_comes_first(window, home):
    click_place(window, Shelf.RECENT)
    select(window, file_names(window).index("c.txt"))
    window.commands.file_into.trigger()
    confirm(window)
    confirm(window)
    assert (home / "Papers/Hobbies/Football/c.txt").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="it would use the real trash")
def test_what_was_filed_before_is_not_ticked_and_can_go_to_the_trash(window, home, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(home))
    again = shutil.copy2(home / "Papers/Baking/baking-0.txt", home / "Downloads/again.txt")
    sync(window)
    assert sorted(ticks(window)) == ["a.txt", "b.txt", "c.txt"]
    follow(window, "to the trash")
    confirm(window)
    assert not again.exists() and places(window)["Inbox"] == 3
    follow(window, "Undo")
    assert again.exists() and places(window)["Inbox"] == 4


def test_a_new_folder_can_be_made_beside_the_likeliest_and_is_marked_as_new(window, home):
    inbox = inbox_of(window)
    QTest.keyClick(inbox.view, Qt.Key.Key_End)
    assert inbox.selected() == [inbox.rows.suggestions[-1].id]
    QTest.keyClick(inbox.view, "Z")
    offered = [path for _, path in dialog(window).table.records]
    assert offered == [str(home / "Papers/Z"), str(home / "Papers/Hobbies/Z")]
    confirm(window)
    inbox.file.click()
    cells = dialog(window).table.model()
    assert cells.index(2, 1).data() == "Z (new)"


def test_an_emptied_inbox_says_that_unread_files_stayed(window, home):
    write_old(home / "Downloads/film.pdf.crdownload", "Half")
    sync(window)
    inbox_of(window).file.click()
    confirm(window)
    assert window.workspace.centre.filing.hint.title.text() == "Every document is filed"


def test_a_picture_waits_unticked_until_a_folder_is_typed_for_it(window, home):
    write_old(home / "Downloads/cat.jpg", "A picture")
    sync(window)
    inbox = inbox_of(window)
    assert (places(window)["Inbox"], len(ticks(window))) == (4, 3)
    inbox.view.selectRow(3)
    QTest.keyClick(inbox.view, "h")
    QTest.keyClicks(dialog(window).wanted, "obbies/Cats")
    confirm(window)
    inbox.file.click()
    confirm(window)
    assert (home / "Papers/Hobbies/Cats/cat.jpg").exists()
    assert window.workspace.centre.filing.hint.title.text() == "Everything is filed"
