import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from docgrove.engine.records import Change
from docgrove.engine.runtime.errors import DocgroveError, LibraryDamaged
from docgrove.engine.store import database, folder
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
    library.sync()
    assert outline(library) == before
    assert library.search("telescope").total > 0
    assert library.undo() != library.redo()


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
    steps = (*formats.MIGRATIONS, "CREATE TABLE later (id)")
    monkeypatch.setattr(formats, "MIGRATIONS", (*steps, "not SQL"))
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
