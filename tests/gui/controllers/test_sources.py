from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from benchmarks.driving import click_place, dialog, drop_files, pause, settle, wait_until
from docgrove.engine.library.library import Library
from docgrove.engine.runtime.progress import READING_SCANS
from docgrove.gui.dialogs.frame import Dialog
from docgrove.gui.scope import Shelf
from tests.gui import looking
from tests.gui.looking import confirm, file_names, places, press, select
from tests.importers.making import scan_of
from tests.importers.promises import needs
from tests.writing import prose


def test_files_are_followed_while_open_and_caught_up_with_on_opening(window, launch, papers):
    def noticed():
        # The watcher takes a moment to start, so the file is saved until it has.
        (papers / "new.txt").write_text(prose("baking", 99))
        pause(700)
        return places(window)["All documents"] == 25

    wait_until(noticed)
    window.close()
    window.wait_until_closed()
    (papers / "baking-0.txt").unlink()
    (papers / "baking-1.txt").unlink()
    assert places(launch())["All documents"] == 23


def test_a_cancelled_import_stays_stopped_until_it_is_resumed(launch, papers, monkeypatch):
    watchers, offered = [], []
    monkeypatch.setattr(Library, "watch", lambda _, tell: watchers.append(tell) or watchers.clear)
    window = launch()
    status, progressed = window.workspace.status, window.workspace.operations.progressed

    def cancel(step):
        if step and step.stage == "Reading" and not offered:
            offered.append(status.cancel.isVisible())
            status.cancel.click()

    progressed.connect(cancel)
    drop_files(window, papers)
    settle(window)
    assert offered == [True]
    assert status.message.text().startswith("Cancelled")
    assert not status.cancel.isVisible()

    watchers[0]()
    settle(window)
    assert window.workspace.browser.snapshot.status.unfinished
    looking.follow(window, "Resume")
    assert places(window)["All documents"] == 24


def test_a_skipped_file_has_a_reason_and_can_be_retried(launch, papers):
    (papers / "broken.pdf").write_bytes(b"%PDF-1.7\n")
    window = launch()
    drop_files(window, papers)
    settle(window)
    looking.follow(window, "See why")
    skipped = window.workspace.centre.skipped
    assert skipped.isVisible()
    assert "amaged" in skipped.table.model().index(0, 1).data()

    (papers / "broken.pdf").write_text(prose("baking", 99))
    skipped.retry.click()
    settle(window)
    assert places(window)["All documents"] == 25
    assert window.workspace.centre.hint.title.text() == "Every file has been read"


def test_a_left_out_file_has_a_rule_and_can_be_taken_in(launch, papers):
    (papers / ".notes").write_text(prose("baking", 99))
    window = launch()
    drop_files(window, papers)
    settle(window)
    assert places(window)["Not read"] == 1
    click_place(window, Shelf.SKIPPED)
    settle(window)
    listed = window.workspace.centre.skipped
    assert listed.table.model().index(0, 1).data() == "Left out: hidden"

    listed.take_in.click()
    settle(window)
    assert places(window)["All documents"] == 25


def test_copies_are_listed_together(launch, papers):
    (papers / "again.txt").write_text(prose("baking", 3))
    window = launch()
    drop_files(window, papers)
    settle(window)
    click_place(window, Shelf.COPIES)
    assert sorted(file_names(window)) == ["again.txt", "baking-3.txt"]


def test_patterns_and_removal_take_documents_out_and_leave_the_files(window, papers):
    select(window, file_names(window).index("baking-0.txt"))
    press(window, Qt.Key_Delete)
    confirm(window)
    assert "baking-0.txt" not in file_names(window)

    window.commands.manage_sources.trigger()
    sources = dialog(window)
    sources.leave_out.setText("football-*, astronomy-1.txt")
    sources.apply.click()
    settle(window)
    assert places(window)["All documents"] == 14

    sources.remove.click()
    confirm(window)
    assert not sources.table.records
    assert window.workspace.welcome.isVisible()
    assert len(list(papers.iterdir())) == 24


@pytest.mark.parametrize("quits", [False, True])
def test_what_is_removed_is_erased_after_a_pause_or_on_quitting(launch, papers, quits):
    def is_stored():
        files = filter(Path.is_file, window.workspace.folder.rglob("*"))
        return any(b"uokkafest" in path.read_bytes() for path in files)

    (papers / "private.txt").write_text("The quokkafest is on Friday.")
    # Reading the database's file would drop the locks that this process has on it.
    window = launch(remote=True)
    drop_files(window, papers)
    settle(window)
    assert is_stored()
    select(window, file_names(window).index("private.txt"))
    press(window, Qt.Key_Delete)
    confirm(window)
    assert not window.workspace.status._resume.isVisible()
    if quits:
        window.close()
        window.wait_until_closed()
    else:
        window.workspace.sources.erasing.start(0)
        pause(10)
        settle(window)
    assert not is_stored()
    with Library(window.workspace.folder) as library:
        assert not library.status().unfinished


def test_an_empty_folder_says_so(launch, tmp_path):
    (tmp_path / "empty").mkdir()
    window = launch()
    drop_files(window, tmp_path / "empty")
    settle(window)
    assert window.workspace.welcome.add.isVisible()
    assert window.workspace.status.message.text() == "No new documents were found there"


def test_a_repair_is_announced(window, launch, tmp_path):
    window.close()
    window.wait_until_closed()
    (tmp_path / "library" / "library.sqlite").write_bytes(b"?" * 9000)
    window = launch()
    wait_until(lambda: window.findChildren(Dialog))
    assert "repaired" in dialog(window).heading.text()
    assert places(window)["All documents"] == 24


@needs("tesseract")
def test_scans_are_read_behind_the_finished_tree(launch, papers):
    (papers / "scan.pdf").write_bytes(scan_of("Invoice for garden tools"))
    window, seen = launch(), []
    operations = window.workspace.operations

    def look(step):
        if step and step.stage == READING_SCANS and not seen:
            seen.append((places(window)["All documents"], operations.working))

    operations.progressed.connect(look)
    drop_files(window, papers)
    settle(window)
    assert seen == [(24, False)]
    assert places(window)["All documents"] == 25
