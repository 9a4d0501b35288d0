import os
import sys

import pytest

from docgrove.importers.clutter import RULES, ArchiveListing, Rule
from docgrove.importers.document import Options
from docgrove.importers.walk import Found, Unreachable, walk

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs links and pipes")


@pytest.fixture
def listed(tmp_path):
    """Makes the files, and gives each name that a walk finds with its rule, or else its kind."""

    def names(*files, **options):
        for name in files:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text("Text")
        return {
            os.path.relpath(one.path, tmp_path).replace(os.sep, "/"): (
                one.reason if getattr(one, "reason", None) in RULES else type(one)
            )
            for one in walk(str(tmp_path), options=Options(**options))
        }

    return names


@pytest.mark.parametrize(
    ("files", "entry", "rule"),
    [
        (["~$report.docx"], "~$report.docx", Rule.TEMPORARY),
        ([".git/config"], ".git", Rule.HIDDEN),
        ([".bash_history"], ".bash_history", Rule.HIDDEN),
        (["._report.pdf"], "._report.pdf", Rule.SYSTEM),
        (["Page.html", "Page_files/a.js", "Page_files/b.png"], "Page_files", Rule.PAGE_FILES),
        (["a.JPG"], "a.JPG", Rule.PICTURE),
        (["me/AppData/Roaming/a.txt"], "me/AppData", Rule.SYSTEM),
        (["me/Library/Caches/a.txt"], "me/Library", Rule.SYSTEM),
        (["any/pyvenv.cfg", "any/Scripts/activate"], "any/Scripts", Rule.DEPENDENCIES),
        (["tools/conda-meta/history", "tools/ssl/a.txt"], "tools", Rule.DEPENDENCIES),
        (["app/go.mod", "app/vendor/a/README"], "app/vendor", Rule.DEPENDENCIES),
        (["Inbox.msf"], "Inbox.msf", Rule.MAIL_PROGRAM),
        (["p/prefs.js", "p/Mail/Inbox", "p/session.json"], "p/session.json", Rule.MAIL_PROGRAM),
        (["0/Messages/7.emlx", "0/Attachments/7/2/a.pdf"], "0/Attachments", Rule.MAIL_PROGRAM),
        (["Trash", "Trash.msf"], "Trash", Rule.SPAM_OR_TRASH),
        ([".Gel&APY-schte Elemente/cur/1"], ".Gel&APY-schte Elemente", Rule.SPAM_OR_TRASH),
        (["Junk/cur/1700000000.1"], "Junk/cur/1700000000.1", Rule.SPAM_OR_TRASH),
        ([".&BBoEPgRABDcEOAQ9BDA-/cur/1"], ".&BBoEPgRABDcEOAQ9BDA-", Rule.SPAM_OR_TRASH),
    ],
)
def test_clutter_is_left_out_by_a_named_rule_on_disk_and_in_archives(listed, files, entry, rule):
    assert listed(*files)[entry] == rule
    assert (rule, entry) in map(ArchiveListing(Options(), files).left_out, files)


def test_documents_whose_names_only_resemble_clutter_are_found(listed):
    kept = [".NET notes.txt", ".NET/guide.txt", ".draft.docx", "tax_files/2020.txt", "Inbox"]
    kept += ["trial.html", "trial_files/ruling.pdf", "trial-file/notes.txt", "fx/bin/cur/usd.txt"]
    kept += ["Library/Novels/a.txt", "vendor/offer.txt", "env/policy.txt", "lib/a.txt", "tmp/a.txt"]
    assert listed(*kept) == dict.fromkeys(kept, Found)


def test_pictures_are_listed_on_request(listed):
    assert listed("scan.png", images=True) == {"scan.png": Found}


def test_patterns_leave_out_files_and_folders(listed):
    found = listed("a.txt", "b.LOG", "old/c.txt", "gold/d.txt", leave_out=("*.log", "old"))
    left_out = dict.fromkeys(["b.LOG", "old"], Rule.PATTERN)
    assert found == {"a.txt": Found, "gold/d.txt": Found, **left_out}


def test_a_maildir_gives_its_folders_but_not_spam_trash_or_deliveries(listed):
    def found(listing):
        return {name for name, kind in listing.items() if kind is Found}

    kept = {"cur/1!2,S", "new/2", ".Sent/cur/3"}
    unwanted = {".Trash/cur/4", ".INBOX.Junk/cur/5", "Trash.mbox/6.emlx"}
    assert found(listed(*kept, *unwanted, "tmp/7", "dovecot-uidlist")) == kept
    assert found(listed(spam_and_trash=True)) == kept | unwanted


def test_a_cloud_placeholder_is_listed_under_its_real_name(listed):
    assert listed(".thesis.pdf.icloud") == {"thesis.pdf": Unreachable}


@posix
def test_loops_and_pipes_neither_hang_nor_repeat_a_file(listed, tmp_path):
    listed("in/a.txt")
    (tmp_path / "in" / "up").symlink_to(tmp_path)
    (tmp_path / "again").symlink_to(tmp_path / "in")
    (tmp_path / "self").symlink_to(tmp_path / "self")
    os.mkfifo(tmp_path / "pipe")
    links = dict.fromkeys(["in/up", "again"], Rule.LINK)
    assert listed() == {"in/a.txt": Found, "self": Unreachable, "pipe": Rule.SYSTEM, **links}


def test_an_unreadable_folder_is_reported_and_the_rest_go_on(listed, monkeypatch):
    def refusing(folder, listdir=os.listdir):
        # Permissions would not stop an administrator who runs the tests.
        if os.path.basename(folder) == "locked":
            raise PermissionError(13, "Permission denied")
        return listdir(folder)

    monkeypatch.setattr(os, "listdir", refusing)
    assert listed("locked/a.txt", "open/b.txt") == {"locked": Unreachable, "open/b.txt": Found}


def test_an_export_is_read_only_when_it_is_asked_for_by_name(tmp_path):
    export = tmp_path / "Sorted"
    export.mkdir()
    (export / ".docgrove").touch()
    (export / "a.txt").write_text("Words")
    assert list(walk(str(tmp_path), options=Options())) == [Unreachable(str(export), Rule.EXPORT)]
    found = [item.path for item in walk(str(export), options=Options()) if isinstance(item, Found)]
    assert found == [str(export / "a.txt")]


def test_a_file_saved_into_an_export_is_found(listed, tmp_path):
    listed("Sorted/Tax/copy.txt", "Sorted/Tax/new.txt")
    (tmp_path / "Sorted" / ".docgrove").write_text('{"path": "Tax/copy.txt", "size": 4}\n{"pa')
    left_out = dict.fromkeys(["Sorted/.docgrove", "Sorted/Tax/copy.txt"], Rule.EXPORT)
    assert listed() == {"Sorted/Tax/new.txt": Found, **left_out}
