import csv
import io
import mailbox
import os
import re
import tarfile
from contextlib import closing
from email.message import EmailMessage
from pathlib import Path
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup

from docgrove.engine.export.exporting import export
from docgrove.engine.ingest.importing import import_paths
from docgrove.engine.records import EXPORT_KINDS, Group, Tree
from docgrove.engine.runtime.errors import Cancelled, DocgroveError, WrongCall
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.store.store import Store
from docgrove.importers import reading

UNLISTED = (".docgrove", "subscriptions")
FORMULA = "=HYPERLINK(A1) <script>alert(1)</script>"
BOXED = b"From: a@example.org\nSubject: Boxed: a/b\n\nTulips.\n\nFrom here on.\n>From there.\n"
LOOSE = f"From: b@example.org\r\nSubject: {FORMULA}\r\n\r\nCaf\xe9 roses".encode("latin-1")


def with_attachment():
    message = EmailMessage()
    message["From"], message["Subject"] = "c@example.org", "Seed list"
    message["Date"] = "Fri, 01 Mar 2024 09:00:00 +0000"
    message.set_content("The list is attached.")
    message.add_attachment("Beans and peas.\n", filename="seeds.txt")
    return bytes(message)


SOURCES = {
    "one/notes.txt": b"Notes on bread",
    "two/Notes.txt": b"Notes on cars",
    "gone.txt": b"Soon deleted",
    "loose.eml": LOOSE,
    "seeds.eml": with_attachment(),
    "box.mbox": b"From a@example.org Fri Mar  1 09:00:00 2024\n"
    + BOXED.replace(b"\n>From", b"\n>>From").replace(b"\nFrom here", b"\n>From here")
    + b"\n",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for name, data in SOURCES.items():
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_bytes(data)
    with Store(tmp_path_factory.mktemp("library")) as store:
        import_paths(store, [str(source)])
        (source / "gone.txt").unlink()
        entries = store.documents.entries(store.documents.ids())

        def ids(*names):
            return tuple(entry.id for entry in entries if Path(entry.path).name in names)

        child = Group(2, "new", documents=ids("box.mbox", "loose.eml"))
        groups = (
            Group(1, "../CON.", documents=ids("gone.txt", "notes.txt", "Notes.txt")),
            Group(3, "@<b>Mail</b>", children=(child, Group(4, "Empty"))),
        )
        yield SimpleNamespace(store=store, source=source, tree=Tree(groups, ids("seeds.eml")))


@pytest.fixture
def run(library):
    return lambda *arguments, **options: export(library.store, library.tree, *arguments, **options)


def on_disk(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name not in UNLISTED)
    return {str(path): path.read_bytes() for path in files}


@pytest.mark.parametrize("kind", EXPORT_KINDS)
@pytest.mark.parametrize("destination", [".", "new/folder"])
def test_a_dry_run_lists_exactly_what_is_then_written(run, tmp_path, kind, destination):
    planned = run(tmp_path / destination, kind, dry_run=True)
    assert not list(tmp_path.iterdir())
    assert run(tmp_path / destination, kind) == planned
    assert sorted(on_disk(tmp_path)) == sorted(planned.files) != []


@pytest.mark.parametrize("kind", EXPORT_KINDS)
def test_a_second_export_replaces_nothing_that_was_edited_and_sources_stay_as_they_are(
    run, library, tmp_path, kind
):
    sources = on_disk(library.source)
    first = run(tmp_path, kind).files
    for path in first:
        Path(path).write_bytes(b"edited")
    second = run(tmp_path, kind).files
    assert len(second) == (kind in ("html", "csv"))
    assert {Path(path).read_bytes() for path in first} == {b"edited"}
    assert on_disk(library.source) == sources


def test_folders_hold_every_document_and_the_gone_one_is_reported(run, library, tmp_path):
    done = run(tmp_path, "folders")
    files = {
        Path(p).relative_to(tmp_path).as_posix(): data for p, data in on_disk(tmp_path).items()
    }
    notes = {data for name, data in files.items() if name.startswith("_CON/")}
    assert notes == {b"Notes on bread", b"Notes on cars"}
    assert len({name.lower() for name in files}) == 6
    assert files["@_b_Mail__b_/new/Boxed_ a_b.eml"] == BOXED
    assert files["Unsorted/seeds.txt"] == b"Beans and peas.\n"
    copy, source = tmp_path / "Unsorted/seeds.eml", library.source / "seeds.eml"
    assert copy.stat().st_mtime == pytest.approx(source.stat().st_mtime, abs=2)
    assert [Path(skipped.path).name for skipped in done.skipped] == ["gone.txt"]


@pytest.mark.skipif(os.name == "nt", reason="links need Developer Mode on Windows")
def test_links_point_at_whole_files_and_parts_are_copied(run, library, tmp_path):
    run(tmp_path, "folders", links=True)
    assert (tmp_path / "Unsorted/seeds.eml").readlink() == library.source / "seeds.eml"
    assert not (tmp_path / "Unsorted/seeds.txt").is_symlink()


def test_maildirs_hold_each_message_unchanged(run, tmp_path):
    done = run(tmp_path, "maildir")
    boxes = [mailbox.Maildir(path.parent, create=False) for path in tmp_path.rglob("cur")]
    assert sum(map(len, boxes)) == 3
    assert set(on_disk(tmp_path).values()) == {BOXED, LOOSE, SOURCES["seeds.eml"]}
    assert sorted(mailbox.Maildir(tmp_path, create=False).list_folders()) == [
        "@_b_Mail__b_",
        "@_b_Mail__b_.new",
        "Unsorted",
    ]
    assert ["not mail" in skipped.reason for skipped in done.skipped] == [True] * 3


def test_mboxes_hold_each_message_with_its_from_lines_quoted(run, tmp_path):
    messages = set()
    for path in run(tmp_path, "mbox").files:
        with closing(mailbox.mbox(path, create=False)) as box:
            stored = (box.get_bytes(key).split(b"\n", 4)[4] for key in box.iterkeys())
            messages |= {re.sub(rb"(?m)^>(>*From )", rb"\1", message) for message in stored}
    assert messages == {BOXED, LOOSE + b"\n", SOURCES["seeds.eml"]}


def test_the_page_shows_markup_as_text_and_loads_nothing(run, tmp_path):
    assert run(tmp_path / "out.HTML", "html").files == (str(tmp_path / "out.HTML"),)
    page = BeautifulSoup((tmp_path / "out.HTML").read_bytes(), "lxml")
    assert len(page("article")) == 7
    assert FORMULA in page.text
    assert "@<b>Mail</b>" in page.text
    assert not page.select("script, link, [src]")


def test_the_table_has_a_row_a_document_and_no_formula(run, tmp_path):
    run(tmp_path / "out.csv", "csv")
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        rows = {row["Title"]: row["Docgrove group"] for row in csv.DictReader(file)}
    assert len(rows) == 7
    assert rows[f"'{FORMULA}"] == "'@<b>Mail</b> > new"


def test_exports_into_a_source_are_not_read_back_but_its_own_files_are(run, tmp_path):
    source = tmp_path / "source"
    (source / "Unsorted").mkdir(parents=True)
    (source / "Unsorted" / "mine.txt").write_bytes(b"My own words")
    for kind in EXPORT_KINDS:
        run(source, kind)
        run(source / kind, kind)
    with Store(tmp_path / "library") as store:
        import_paths(store, [str(source)])
        entries = store.documents.entries(store.documents.ids())
    assert [Path(entry.path).name for entry in entries] == ["mine.txt"]


def test_an_export_can_be_cancelled(run, tmp_path):
    progress = Progress(lambda step: step.done and progress.cancel())
    with pytest.raises(Cancelled):
        run(tmp_path, "csv", progress=progress)
    assert not on_disk(tmp_path)


def test_a_wrong_call_or_destination_gets_a_plain_message(run, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(WrongCall, match="zip"):
        run(tmp_path, "zip")
    with pytest.raises(WrongCall, match="links"):
        run(tmp_path, "csv", links=True)
    with pytest.raises(DocgroveError, match="needs a folder"):
        run(tmp_path / "file", "mbox")
    with pytest.raises(DocgroveError, match="stopped"):
        run(tmp_path / "file" / "below", "folders")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
@pytest.mark.parametrize("kind", EXPORT_KINDS)
def test_only_the_user_can_read_an_export(run, tmp_path, kind):
    run(tmp_path, kind)
    run(tmp_path / "new", kind)
    assert not [path for path in tmp_path.rglob("*") if path.stat().st_mode & 0o077]


def pack(path, members):
    with tarfile.open(path, "w:gz") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))


def with_files(subject, files):
    message = EmailMessage()
    message["From"], message["Subject"] = "c@example.org", subject
    message.set_content("See the files.")
    for name, text in files.items():
        message.add_attachment(text, filename=name)
    return bytes(message)


@pytest.mark.parametrize("kind", ["folders", "maildir", "mbox"])
def test_an_archive_is_unpacked_once(open_library, files, tmp_path, monkeypatch, kind):
    notes = {f"{n}.txt": f"Note number {n}" for n in range(3)}
    pack(files / "mail.tgz", {f"{n}.eml": with_files(f"Mail {n}", notes) for n in range(30)})
    library, members, passed = open_library(), reading._members, []
    library.add([files / "mail.tgz"])
    monkeypatch.setattr(reading, "_members", lambda s: (passed.append(m) or m for m in members(s)))
    assert not library.export(tmp_path / "out", kind).skipped
    assert len(passed) == (120 if kind == "folders" else 30)


def test_the_whole_library_takes_skipped_files_and_pictures_but_no_secret(open_library, tmp_path):
    files, picture, unknown = tmp_path / "files", b"\x89PNG\r\n" + bytes(99), bytes(range(256))
    (files / "trip").mkdir(parents=True)
    for name, data in {
        "note.txt": b"Words on bread",
        "trip/beach.png": picture,
        "model.dwg": unknown,
        ".env": b"API_TOKEN=withheld-0123456789",
        "diary.txt": b"This is withheld",
        "mail.eml": with_files("Papers", {"letter.txt": "That is withheld too"}),
    }.items():
        (files / name).write_bytes(data)
    pack(files / "old.tgz", {"a.txt": b"Words on cars", "b.png": picture, "c.dwg": unknown})
    library = open_library()
    library.add([files])
    entries = library.entries(library.tree().members())
    library.remove(ids=[entry.id for entry in entries if "withheld" in library.text(entry.id)])
    done = library.export(tmp_path / "out", "folders")
    written = on_disk(tmp_path / "out")
    assert not any(b"withheld" in data for data in written.values())
    assert {
        Path(path).relative_to(tmp_path / "out").as_posix()
        for path, data in written.items()
        if data in (picture, unknown)
    } == {
        "Pictures/trip/beach.png",
        "Pictures/b.png",
        "Skipped files/model.dwg",
        "Skipped files/c.dwg",
    }
    assert [Path(item.path).name for item in done.skipped] == ["mail.eml"]
    assert {Path(item.path).name for item in done.left_behind} == {".env", "diary.txt", "mail.eml"}
    assert "2 × removed by you" in done.what_stays()
    some = library.export(
        tmp_path / "some", "folders", tree=Tree((), (library.search("bread").ids[0],))
    )
    assert (len(some.files), some.left_behind) == (1, ())


@pytest.mark.parametrize("kind", ["folders", "maildir", "mbox"])
def test_a_message_in_two_folders_goes_once_with_all_that_it_holds(open_library, tmp_path, kind):
    (tmp_path / "mail").mkdir()
    message = with_files("Papers", {"model.dwg": "\0\1\2" * 50})
    for name in ("a.eml", "b.eml"):
        (tmp_path / "mail" / name).write_bytes(b"Message-ID: <1@example.org>\n" + message)
    library = open_library()
    library.add([tmp_path / "mail"])
    (tmp_path / "mail" / "a.eml").unlink()
    done = library.export(tmp_path / "out", kind)
    assert (len(done.files), done.skipped, done.left_behind) == (1, (), ())
