import os
import shutil
import sqlite3
import threading
from contextlib import closing, suppress

import pytest

from docgrove.engine.records import Change
from docgrove.engine.runtime.errors import DocgroveError, LibraryDamaged
from docgrove.engine.store import backup, database, folder
from docgrove.engine.store import format as formats
from tests.writing import ids_by_name, prose, top_of, write_library


@pytest.fixture
def library(open_library, files):
    """One with edits to lose."""
    library = open_library()
    library.add([files])
    ids = ids_by_name(library)
    football = top_of(library.tree(), ids["football-0.txt"]).id
    library.teach("Bread", [ids["baking-0.txt"]])
    library.rename(football, "Saturdays")
    library.move([ids["astronomy-0.txt"]], football)
    return library


def outline(library):
    return {g.id: (g.label, set(g.documents)) for g in library.tree().walk()}, ids_by_name(library)


def overwrite(path, start):
    stored = path.read_bytes()
    path.write_bytes(stored[:start] + b"\xa5" * (len(stored) - start))


@pytest.mark.parametrize(
    "harm",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: overwrite(path, 0),
        lambda path: overwrite(path, 40_000),
        lambda path: path.write_bytes(path.read_bytes()[:100_000]),
    ],
    ids=["deleted", "emptied", "overwritten", "partly overwritten", "cut short"],
)
def test_a_damaged_database_is_rebuilt_with_its_ids_and_edits(library, open_library, harm):
    before = outline(library)
    library.close()
    harm(library.folder / folder.DATABASE)
    library = open_library()
    with pytest.raises(LibraryDamaged, match="Sync"):
        library.tree()
    assert "rebuilt" in library.sync().repair
    assert outline(library) == before
    assert library.search("telescope").total > 0
    assert library.undo() != library.redo()
    assert library.sync() == Change()


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        return [line for line in connection.iterdump() if "checksums" not in line]


@pytest.mark.parametrize("filler", [0, 0xA5])
def test_any_bad_sector_is_noticed_unless_it_held_nothing(library, files, tmp_path, filler):
    (files / "long.txt").write_text(prose("tax", 0, words=12_000))
    library.sync()
    library.close()
    good, path = library.folder / folder.DATABASE, tmp_path / "harmed.sqlite"
    stored, expected = good.read_bytes(), contents(good)
    for start in range(0, len(stored), 4096):
        path.write_bytes(stored[:start] + bytes([filler]) * 4096 + stored[start + 4096 :])
        with suppress(LibraryDamaged), closing(database.Database(path)) as harmed:
            backup.check(harmed)
            assert contents(path) == expected, start


def test_one_wrong_letter_in_a_text_is_repaired_by_the_next_sync(library, open_library):
    before, text = outline(library), library.text(1)
    library.close()
    path = library.folder / folder.DATABASE
    path.write_bytes(path.read_bytes().replace(text.encode(), text[:-1].encode() + b"#"))
    library = open_library()
    assert "edits are kept" in library.sync().repair
    assert (outline(library), library.text(1)) == (before, text)


@pytest.mark.parametrize("name", ["edits.backup", "places.backup"])
@pytest.mark.parametrize("fate", ["missing", "stale", "garbled"])
def test_an_edit_stays_with_its_document_whichever_backup_fails(
    library, files, open_library, name, fate
):
    stale = (library.folder / name).read_bytes()
    for new in ("z.txt", "a.txt"):
        (files / new).write_text(prose("football", ord(new[0])))
        library.sync()
    library.teach("Mine", [ids_by_name(library)["z.txt"]])
    library.regroup()
    library.close()
    (library.folder / name).write_bytes(stale if fate == "stale" else b"?" * 9000)
    if fate == "missing":
        (library.folder / name).unlink()
    named = {n: i for n, i in ids_by_name(library).items() if n in ("z.txt", "baking-0.txt")}
    library.close()
    overwrite(library.folder / folder.DATABASE, 0)
    library = open_library()
    report = library.sync().repair
    assert named.items() <= ids_by_name(library).items()
    assert [top_of(library.tree(), named[n]).label for n in sorted(named)] == ["Bread", "Mine"]
    assert ("groups were lost" in report) == (name == "places.backup" and fate != "stale")


@pytest.mark.parametrize("whole", [True, False])
def test_without_backups_what_is_sound_is_saved_and_the_rest_named(library, open_library, whole):
    before, text = outline(library), library.text(1).encode()
    library.close()
    path = library.folder / folder.DATABASE
    path.write_bytes(b"?" * 9000 if whole else path.read_bytes().replace(text, bytes(len(text))))
    for each in library.folder.glob("*.backup"):
        each.unlink()
    library = open_library()
    report = library.sync().repair
    assert "add your folders again" in report if whole else outline(library) == before


def test_another_instance_follows_a_repair(library, open_library):
    other = open_library()
    group = other.tree().groups[0].id
    (library.folder / "library.needs-repair").touch()
    library.sync()
    other.rename(group, "Afterwards")
    assert "Afterwards" in [each.label for each in library.tree().groups]


def test_a_file_that_is_in_use_is_waited_for(tmp_path, monkeypatch):
    replace, refusals = os.replace, [PermissionError()]

    def as_on_windows(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", as_on_windows)
    (tmp_path / "new").touch()
    folder.replace(tmp_path / "new", tmp_path / "kept")
    assert os.listdir(tmp_path) == ["kept"]


def test_commits_reach_the_platter_on_macos_too():
    with closing(database.Database(None)) as private:
        assert private.value("PRAGMA fullfsync") == 1


@pytest.mark.parametrize("derived", [folder.INDEX, folder.VECTORS])
@pytest.mark.parametrize("deleted", [True, False])
def test_what_is_derived_is_rebuilt_when_it_is_lost(library, open_library, derived, deleted):
    id_ = ids_by_name(library)["baking-1.txt"]
    hits = library.search("oven")
    if deleted:
        shutil.rmtree(library.folder / derived)
    for path in (library.folder / derived).glob("*"):
        overwrite(path, path.stat().st_size // 2)
    library = open_library()
    assert library.search("oven") == hits
    assert all("baking" in entry.path for entry in library.entries(library.similar(id_, 3)))
    assert len(library.similar(id_, 3)) == 3


def test_a_full_disk_gets_a_message_and_loses_nothing(library, files, open_library, monkeypatch):
    before = outline(library)
    (files / "long.txt").write_text(prose("tax", 0, words=200_000))
    connect = database.Database._connect

    def cramped(self):
        connection = connect(self)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(database.Database, "_connect", cramped)
        with pytest.raises(DocgroveError, match="full"):
            open_library().sync()
    assert outline(library) == before
    assert library.sync() == Change(added=1)


def test_a_read_only_library_can_be_browsed_and_searched(library, open_library, monkeypatch):
    before = outline(library)
    library.close()
    stored = {path: path.stat().st_mtime_ns for path in library.folder.rglob("*")}
    # Permissions would not stop an administrator, who may be running these tests.
    monkeypatch.setattr(folder, "is_writable", lambda _: False)
    library = open_library()
    assert outline(library) == before
    assert library.similar(library.search("oven").ids[0])
    for change in (library.sync, library.undo, library.regroup, lambda: library.set_breadth(1)):
        with pytest.raises(DocgroveError, match="read-only"):
            change()
    assert {path: path.stat().st_mtime_ns for path in library.folder.rglob("*")} == stored


def test_two_instances_take_turns(open_library, tmp_path):
    one, two = open_library(), open_library()
    first = write_library(tmp_path / "first", subjects=["tax", "baking"])
    second = write_library(tmp_path / "second", subjects=["football"])
    other = threading.Thread(target=one.add, args=[[first]])
    other.start()
    two.add([second])
    other.join()
    assert one.tree() == two.tree()
    assert len(one.tree().members()) == two.search("type:txt").total == 24


def test_a_library_from_a_newer_version_is_refused_untouched(library, open_library):
    library.close()
    path = library.folder / folder.DATABASE
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 999")
    stored = path.read_bytes()
    with pytest.raises(DocgroveError, match="newer version"):
        open_library()
    assert path.read_bytes() == stored


def test_an_older_library_is_copied_and_then_migrated_whole(library, open_library, monkeypatch):
    before, version = outline(library), formats.current_version()
    library.close()
    steps = (*formats.MIGRATIONS, lambda db: db.run("CREATE TABLE later (id)"))
    monkeypatch.setattr(formats, "MIGRATIONS", (*steps, lambda db: db.run("not SQL")))
    with pytest.raises(sqlite3.OperationalError):
        open_library()
    assert (library.folder / f"library.format-{version}.old").exists()
    monkeypatch.setattr(formats, "MIGRATIONS", steps)
    assert outline(open_library()) == before


def test_a_folder_that_holds_other_things_is_left_as_it_is(open_library, tmp_path):
    files = write_library(tmp_path / "mixed" / "index")
    library = open_library("mixed")
    assert library.add([tmp_path / "mixed"]) == Change(added=24)
    assert len(list(files.iterdir())) == 24
    assert open_library("mixed").status().documents == 24
