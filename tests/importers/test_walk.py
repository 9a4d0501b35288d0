import os
import sys

import pytest

from docgrove.importers.document import Options
from docgrove.importers.walk import Found, Unreachable, walk

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs links and pipes")


@pytest.fixture
def listed(tmp_path):
    """Makes the files, and gives the names that a walk finds."""

    def names(*files, leave_out=(), **options):
        for name in files:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text("Text")
        return {
            os.path.relpath(one.path, tmp_path).replace(os.sep, "/"): type(one)
            for one in walk(str(tmp_path), leave_out=leave_out, options=Options(**options))
        }

    return names


def test_clutter_is_left_out_and_not_reported(listed):
    clutter = ["~$report.docx", ".git/config", "Page_files/a.js", ".DS_Store", "Inbox.msf", "a.JPG"]
    kept = ["report.docx", "Page.html", "tax_files/2020.txt", "Inbox"]
    assert listed(*clutter, *kept) == dict.fromkeys(kept, Found)


def test_pictures_are_listed_on_request(listed):
    assert listed("scan.png", images=True) == {"scan.png": Found}


def test_patterns_leave_out_files_and_folders(listed):
    found = listed("a.txt", "b.LOG", "old/c.txt", "gold/d.txt", leave_out=["*.log", "old"])
    assert set(found) == {"a.txt", "gold/d.txt"}


def test_a_maildir_gives_its_folders_but_not_spam_trash_or_deliveries(listed):
    kept = {"cur/1!2,S", "new/2", ".Sent/cur/3"}
    unwanted = {".Trash/cur/4", ".INBOX.Junk/cur/5", "Trash.mbox/6.emlx"}
    assert set(listed(*kept, *unwanted, "tmp/7", "dovecot-uidlist")) == kept
    assert set(listed(spam_and_trash=True)) == kept | unwanted


def test_a_cloud_placeholder_is_listed_under_its_real_name(listed):
    assert listed(".thesis.pdf.icloud") == {"thesis.pdf": Unreachable}


@posix
def test_loops_and_pipes_neither_hang_nor_repeat_a_file(listed, tmp_path):
    listed("in/a.txt")
    (tmp_path / "in" / "up").symlink_to(tmp_path)
    (tmp_path / "again").symlink_to(tmp_path / "in")
    (tmp_path / "self").symlink_to(tmp_path / "self")
    os.mkfifo(tmp_path / "pipe")
    assert listed() == {"in/a.txt": Found, "self": Unreachable}


def test_an_unreadable_folder_is_reported_and_the_rest_go_on(listed, monkeypatch):
    def refusing(folder, scandir=os.scandir):
        # Permissions would not stop an administrator who runs the tests.
        if os.path.basename(folder) == "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", refusing)
    assert listed("locked/a.txt", "open/b.txt") == {"locked": Unreachable, "open/b.txt": Found}


def test_an_export_is_read_only_when_it_is_asked_for_by_name(tmp_path):
    export = tmp_path / "Sorted"
    export.mkdir()
    (export / ".docgrove").touch()
    (export / "a.txt").write_text("Words")
    assert list(walk(str(tmp_path), options=Options())) == []
    assert [item.path for item in walk(str(export), options=Options())] == [str(export / "a.txt")]
