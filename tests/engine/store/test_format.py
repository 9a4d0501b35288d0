"""A library that the release of format 1 stored, with edits of every kind, opens whole.

The archive holds that library, its files, the tree that it printed, and one file that was
deleted after a move. Its key and passwords are invented.
"""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from whoosh.index import open_dir

from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.store.store import Store

MADE_AT = "/tmp/format-1"


def relocate(database, root):
    """Rewrites the stored paths, as if the library had been made where it now lies."""

    def moved(path):
        return str(root / Path(path).relative_to(MADE_AT))

    with closing(sqlite3.connect(database)) as db, db:
        db.create_function("moved", 1, lambda path: moved(path.decode()).encode())
        db.create_function("moved_text", 1, moved)
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        for table in tables & {"sources", "forgotten", "files", "departed"}:
            db.execute(f"UPDATE {table} SET path = moved(path)")
        if "edits" in tables:
            folder = "json_extract(details, '$.folder')"
            db.execute(
                f"UPDATE edits SET details = json_set(details, '$.folder', moved_text({folder}))"
                f" WHERE {folder} IS NOT NULL"
            )


@pytest.fixture
def released(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    root = tmp_path / "format-1"
    for name in ("library.sqlite", "edits.backup", "places.backup"):
        relocate(root / "library" / name, root)
    return root


def schema_of(folder):
    """The columns and foreign keys of every table, and the columns of every index."""
    with Store(folder) as store:
        return {
            (name, table, pragma): store.db.rows(f"PRAGMA {pragma}({name})")
            for name, table in store.db.rows("SELECT name, tbl_name FROM sqlite_master")
            for pragma in ("table_info", "foreign_key_list", "index_xinfo")
        }


def test_a_migrated_library_has_the_schema_of_a_new_one(released, tmp_path):
    assert schema_of(released / "library") == schema_of(tmp_path / "new")


def test_the_users_groups_and_history_are_as_they_were(released, open_library):
    library = open_library("format-1/library")
    printed = json.loads((released / "tree.json").read_text())
    groups = {group.label: group for group in library.tree().groups}
    for was in printed["groups"][:4]:
        assert (groups[was["label"]].id, groups[was["label"]].size) == (was["id"], was["size"])
    assert "Undone name" in [group.label for group in library.redo().groups]


def test_what_was_removed_or_left_out_stays_out(released, open_library):
    library = open_library("format-1/library")
    library.sync()
    for word in ("removedmark", "diarymark", "gossipmark", "bunsmark", "patternmark"):
        assert not library.search(f'"{word}"').total


def test_a_deleted_document_comes_back_to_where_it_was_moved(released, open_library):
    library = open_library("format-1/library")
    id_ = json.loads((released / "tree.json").read_text())["departed"]
    (released / "departed.txt").rename(released / "files" / "back.txt")
    library.sync()
    assert [g.label for g in library.tree().groups if id_ in g.members()] == ["My baking"]


def test_its_index_gets_an_analyser_that_folds_accents(released, open_library):
    open_library("format-1/library").search("anything")
    schema = open_dir(str(released / "library" / "index")).schema
    assert list(schema["body"].process_text("Müller")) == ["muller"]


@pytest.mark.parametrize("unplugged", [False, True])
def test_opening_purges_the_secrets_that_were_read(released, open_library, unplugged):
    if unplugged:
        (released / "files").rename(released / "away")
    pasted = f"-----BEGIN PRIVATE KEY-----\npastedmark/{'QUJD' * 20}\n-----END PRIVATE KEY-----"
    with closing(sqlite3.connect(released / "library" / "library.sqlite")) as db, db:
        db.execute("UPDATE texts SET text = text || ? WHERE id = 1", [f"\n{pasted}"])
    library = open_library("format-1/library")
    stored = b"".join(path.read_bytes() for path in library.folder.rglob("*") if path.is_file())
    for word in ("keymark", "loginmark", "envmark", "pastedmark"):
        assert word.encode() not in stored.lower()
        assert not library.search(word[:-1] + "*").total
    secrets = [Path(item.path).name for item in library.status().left_out if item.rule == "secret"]
    holder = library.entries([1])[0].path
    assert sorted(secrets) == sorted(["id_rsa", "logins.csv", "prod.env", Path(holder).name])
    exported = library.export(released / "out", "folders", dry_run=True)
    assert "secret" in {skip.path: skip.reason for skip in exported.skipped}[holder]
    assert "BEGIN PRIVATE KEY" in library.text(1)


def test_a_damaged_one_is_repaired_from_its_own_backups(released, open_library):
    (released / "library" / "library.sqlite").write_bytes(b"?" * 9000)
    library = open_library("format-1/library")
    assert "are kept" in library.sync().repair
    assert "My baking" in [group.label for group in library.tree().groups]
    assert not library.search('"removedmark"').total


@pytest.mark.parametrize("unplugged", [False, True])
def test_repairing_it_keeps_no_copy_of_its_secrets(released, open_library, unplugged):
    if unplugged:
        (released / "files").rename(released / "away")
    with (released / "library" / "library.sqlite").open("r+b") as database:
        database.write(bytes(100))
    library = open_library("format-1/library")
    assert library.sync().repair
    files = [path for path in library.folder.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"keymark" in path.read_bytes()] == []


def test_a_read_only_one_can_be_browsed_and_searched(released, open_library, monkeypatch):
    place = released / "library"
    stored = {path: path.stat().st_mtime_ns for path in place.rglob("*")}
    monkeypatch.setattr("docgrove.engine.store.folder.is_writable", lambda path: path != place)
    library = open_library("format-1/library")
    assert "My baking" in [group.label for group in library.tree().groups]
    assert library.similar(library.search("oven").ids[0])
    with pytest.raises(DocgroveError, match="read-only"):
        library.tag("Lost", library.search("oven").ids)
    assert {path: path.stat().st_mtime_ns for path in place.rglob("*")} == stored
