"""A second export to the same place brings the first up to date."""

import json
import mailbox
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from docgrove.engine.export.exporting import export
from docgrove.engine.ingest.exclusions import remove
from docgrove.engine.ingest.importing import import_paths
from docgrove.engine.records import Group, Tree
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.store.store import Store
from tests import writing


class Shelf:
    """Sources, and their export by groups that are given as paths with titles."""

    def __init__(self, root, store):
        self.source, self.out, self.store = root / "source", root / "out", store
        self.source.mkdir()

    def export(self, groups, kind="folders", **options):
        import_paths(self.store, [self.source])
        entries = self.store.documents.entries(self.store.documents.ids())
        self.ids = {e.title if e.part else Path(e.path).stem: e.id for e in entries}

        def under(above):
            inside = (path.removeprefix(above) for path in groups if path.startswith(above))
            return tuple(
                Group(1, name, documents=ids(above + name), children=under(f"{above}{name}/"))
                for name in dict.fromkeys(path.partition("/")[0] for path in inside)
            )

        def ids(path):
            return tuple(self.ids[name] for name in groups.get(path, ""))

        planned = export(self.store, Tree(under("")), self.out, kind, dry_run=True, **options)
        done = export(self.store, Tree(under("")), self.out, kind, **options)
        assert set(done.files) <= set(planned.files)
        return done

    def texts(self):
        files = (path for path in self.out.rglob("[!.]*") if path.is_file())
        return {path.relative_to(self.out).as_posix(): path.read_text() for path in files}

    def receive(self, flags):
        letters = [
            writing.message(name, f"Text\n>From {name}\n", name, more=f"X-Mozilla-Status: {number}")
            for name, number in flags.items()
        ]
        (self.source / "Inbox").write_text(writing.mailbox(letters))

    def mail(self, kind):
        """By folder, each subject with its flags."""
        found = {}
        if kind == "maildir":
            for path in self.out.glob(".*/cur"):
                box = mailbox.Maildir(path.parent, create=False)
                found[path.parent.name[1:].replace(".", "/")] = list(box)
        else:
            for path in filter(Path.is_file, self.out.rglob("[!.]*")):
                with closing(mailbox.mbox(path, create=False)) as box:
                    name = path.relative_to(self.out).as_posix().replace(".sbd", "")
                    found[name] = list(map(mailbox.MaildirMessage, box))
        return {
            name: sorted(one["Subject"] + one.get_flags() for one in held)
            for name, held in found.items()
        }


@pytest.fixture
def shelf(tmp_path):
    with Store(tmp_path / "library") as store:
        yield Shelf(tmp_path, store)


@pytest.fixture(params=["new", "existing"])
def papers(request, shelf):
    for name in "abcd":
        (shelf.source / f"{name}.txt").write_text(f"Text {name}")
    if request.param == "existing":
        shelf.out.mkdir()
    shelf.export({"One": "ab", "Two/Sub": "cd"})
    return shelf


def test_with_nothing_new_nothing_is_written(papers):
    done = papers.export({"One": "ab", "Two/Sub": "cd"})
    assert (done.files, done.removed, done.unchanged) == ((), (), 4)


def test_copies_follow_edits_renames_and_groups(papers):
    (papers.source / "a.txt").write_text("Text a, longer")
    (papers.source / "b.txt").rename(papers.source / "e.txt")
    papers.export({"One": "ae", "Three": "cd"})
    assert papers.texts() == {
        "One/a.txt": "Text a, longer",
        "One/e.txt": "Text b",
        "Three/c.txt": "Text c",
        "Three/d.txt": "Text d",
    }
    assert not (papers.out / "Two").exists()


def test_what_the_user_changed_or_added_stays(papers):
    for name in ("One/a.txt", "One/b.txt", "Two/Sub/mine.txt"):
        (papers.out / name).write_text("Mine")
    (papers.source / "b.txt").write_text("Text b, longer")
    for _ in range(2):
        papers.export({"One": "bcd", "Three": "a"})
        assert papers.texts() == {
            **dict.fromkeys(["One/a.txt", "One/b.txt", "Two/Sub/mine.txt"], "Mine"),
            "One/b (2).txt": "Text b, longer",
            "One/c.txt": "Text c",
            "One/d.txt": "Text d",
        }


def test_a_copy_goes_with_its_document_unless_it_may_be_the_last(papers):
    (papers.source / "a.txt").unlink()
    remove(papers.store, [], [papers.ids["b"]])
    papers.export({"Two/Sub": "cd"})
    assert sorted(papers.texts()) == ["One/a.txt", "Two/Sub/c.txt", "Two/Sub/d.txt"]


def test_a_new_file_under_an_old_name_replaces_no_copy(papers):
    (papers.source / "a.txt").unlink()
    papers.export({"One": "b"})
    (papers.source / "a.txt").write_text("Something else")
    papers.export({"One": "ab"})
    assert papers.texts().items() >= {("One/a.txt", "Text a"), ("One/a (2).txt", "Something else")}
    assert not papers.export({"One": "ab"}).files


def test_exporting_a_part_or_to_the_folder_above_takes_nothing_away(papers):
    before = papers.texts()
    papers.export({"One": "a"})
    out, papers.out = papers.out, papers.out.parent
    papers.export({"Other": "abcd"})
    papers.out = out
    assert papers.texts() == before


def test_a_manifest_gives_no_hold_on_files_outside_its_folder(papers):
    status = (own := papers.source / "a.txt").stat()
    marker = next(papers.out.rglob(".docgrove"))
    line = {"size": status.st_size, "modified": status.st_mtime_ns, "version": "link"}
    with marker.open("a") as file:
        print(json.dumps({"path": os.path.relpath(own, marker.parent), **line}), file=file)
    papers.export({"One": "abcd"})
    assert own.exists()


def test_a_message_from_a_maildir_is_named_by_its_subject_whatever_its_flags(shelf):
    (shelf.source / "cur").mkdir()
    (path := shelf.source / "cur" / "a.1!2,").write_text(writing.message("Hello", "Text", "a"))
    assert shelf.export({"One": "a"}, links=True).files == (str(shelf.out / "One" / "Hello.eml"),)
    path.rename(f"{path}S")
    assert shelf.export({"One": "a"}, links=True).unchanged == 1


def test_a_page_is_replaced_until_the_user_edits_it(papers):
    (first,) = papers.export({"One": "a"}, "html").files
    assert papers.export({"Renamed": "a"}, "html").files == (first,)
    assert "Renamed" in Path(first).read_text()
    Path(first).write_text("Mine")
    assert papers.export({"One": "a"}, "html").files == papers.export({"X": "a"}, "html").files
    assert Path(first).read_text() == "Mine"


@pytest.mark.parametrize("kind", ["mbox", "maildir"])
class TestMail:
    @pytest.fixture(autouse=True)
    def first(self, shelf, kind):
        shelf.receive({"a": "0000", "b": "0001", "c": "0007"})
        shelf.export({"Work/Tax": "ab", "Home": "c"}, kind)

    def test_folders_nest_and_flags_are_kept(self, shelf, kind):
        assert shelf.mail(kind) == {"Work": [], "Work/Tax": ["a", "bS"], "Home": ["cFRS"]}

    def test_only_new_mail_is_added_and_none_is_deleted(self, shelf, kind):
        shelf.receive({"b": "0005", "c": "0007", "d": "0000"})
        done = shelf.export({"Work/Tax": "b", "Home": "cd"}, kind)
        assert (len(done.files), done.unchanged) == (1, 2)
        assert shelf.mail(kind) == {"Work": [], "Work/Tax": ["a", "bS"], "Home": ["cFRS", "d"]}
        assert not shelf.export({"Work/Tax": "b", "Home": "cd"}, kind).files

    def test_untouched_mail_follows_its_group(self, shelf, kind):
        shelf.export({"Work/Tax": "b", "Home": "ac"}, kind)
        assert shelf.mail(kind) == {"Work": [], "Work/Tax": ["bS"], "Home": ["a", "cFRS"]}
        shelf.export({"Job/Tax": "ab", "Home": "c"}, kind, depth=1)
        assert shelf.mail(kind) == {"Job": ["a", "bS"], "Home": ["cFRS"]}

    def test_what_was_done_in_the_mail_program_holds(self, shelf, kind):
        if kind == "mbox":
            box = mailbox.mbox(shelf.out / "Work.sbd" / "Tax")
        else:
            box = mailbox.Maildir(shelf.out / ".Work.Tax")
        for key, message in box.items():
            box.remove(key)
            if message["Subject"] == "a":
                message.add_flag("F")
                box.add(message)
        box.close()
        shelf.receive(dict.fromkeys("abcd", "0000"))
        for _ in range(2):
            shelf.export({"Work/Tax": "bd", "Home": "ac"}, kind)
            assert shelf.mail(kind) == {"Work": [], "Work/Tax": ["aF", "d"], "Home": ["cFRS"]}

    def test_among_other_mail_the_groups_go_under_one_folder(self, shelf, kind):
        shutil.rmtree(shelf.out)
        (shelf.out / "cur").mkdir(parents=True)
        for groups in ({"Home": "a"}, {"Home": "ab"}):
            shelf.export(groups, kind)
        assert shelf.mail(kind) == {"Docgrove": [], "Docgrove/Home": ["a", "bS"]}


def test_a_new_folder_among_thunderbirds_own_becomes_one_of_them(shelf, tmp_path):
    shelf.receive({"a": "0000", "b": "0000"})
    (tmp_path / "Trash.msf").touch()
    for groups in ({"Unsent Messages": "a"}, {"Unsent Messages": "ab"}):
        (written,) = shelf.export(groups, "mbox").files
    assert Path(written) == tmp_path / "out.sbd" / "Unsent Messages (2)"
    assert shelf.out.read_bytes() == b""


def test_dovecot_sees_the_folders_and_flags(shelf, account):
    dovecot = account.server
    shelf.out = dovecot.folder / "mail" / account.user
    shelf.receive({"a": "0000", "b": "0005", "c": "0001"})
    for groups in ({"Büro/lists.example & co": "a", "税金": "b"}, {"Later/On": "c"}):
        shelf.export(groups, "maildir")
        dovecot.hand_over(shelf.out.parent)
        with account.client() as client:
            client.subscribe_folder("INBOX")
            subscribed = {name for *_, name in client.list_sub_folders()}
    seen = {name: [flags for _, flags, _ in held] for name, held in account.contents().items()}
    assert seen == {
        "Büro.lists_example & co": [[]],
        "税金": [[b"\\Flagged", b"\\Seen"]],
        "Later.On": [[b"\\Seen"]],
    }
    assert subscribed >= seen.keys()


@pytest.mark.parametrize("kind", ["folders", "csv"])
def test_nothing_is_written_in_the_place_of_an_unplugged_source(open_library, tmp_path, kind):
    library, drive = open_library(), writing.write_library(tmp_path / "drive", subjects=["tax"])
    library.add(drive)
    drive.rename(tmp_path / "away")
    with pytest.raises(DocgroveError, match="cannot be reached"):
        library.export(drive / "Sorted", kind)
    assert library.sync().removed == 0
