"""Notices damage to the database, and repairs it from backups of what the sources do not hold.

A backup holds no text: only the edits, and enough of each document to give it its id back.
Either backup is whole in itself, so an edit never depends on the other one being up to date.
"""

import json
import logging
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from docgrove.engine.runtime.errors import DocgroveError, LibraryDamaged
from docgrove.engine.store import folder as folders
from docgrove.engine.store import format as formats
from docgrove.engine.store.database import IN_LIST, Database, Pending, Settings, address, id_list
from docgrove.engine.store.edits import Edits

# The first is written at every edit, with only the documents that edits name.
_EDITS, _PLACES = "edits.backup", "places.backup"
_WHOLE_TABLES = ("settings", "sources", "forgotten", "edits", "moves", "departed", "topics")
_COLUMNS = {
    **dict.fromkeys((*_WHOLE_TABLES, "places"), "*"),
    "files": "id, path",
    "documents": "id, file, part, digest, text_digest, message_id",
    "tokens": "id, sketch",
}
_LAST_ID = "SELECT seq FROM main.sqlite_sequence WHERE name = 'documents'"
_UNREAD = "Not read again yet"
_EMPTY = {"TEXT": "", "BLOB": b""}
# A larger database takes a noticeable time to check, so that is done once a day.
_SMALL_BYTES, _DAY_SECONDS = 16 << 20, 86_400

_log = logging.getLogger(__name__)

Row = dict[str, Any]


class _Copy(NamedTuple):
    """The sound tables of a backup, or of the damaged database."""

    path: Path
    tables: dict[str, list[Row]]

    def recency(self) -> tuple[int, int]:
        settings = {row["key"]: row["value"] for row in self.tables.get("settings", ())}
        last_edit = max((row["id"] for row in self.tables.get("edits", ())), default=0)
        return last_edit, int(settings.get("last revision", 0))


def exists(folder: Path) -> bool:
    return any((folder / name).exists() for name in (_EDITS, _PLACES))


def save(database: Database, folder: Path, *, places: bool) -> None:
    """`places` says that documents or topics may have changed too, which takes longer to copy.

    A copy that cannot be written leaves the last one standing, and fails no operation.
    """
    try:
        with folders.turn(folder, "backup"):
            if places or not (folder / _PLACES).exists():
                last = database.value("SELECT coalesce(max(revision), 0) FROM checksums")
                new = list(_checksums(database, after=last))
                database.run_each("INSERT INTO checksums VALUES (?, ?)", new)
                _write(database, folder / _PLACES, None)
            _write(database, folder / _EDITS, Edits(database))
    except LibraryDamaged:
        raise
    except (DocgroveError, OSError):
        _log.exception("The backup of the edits could not be written")


def check_if_due(database: Database, folder: Path) -> None:
    """Also renews the backups, which may be missing or damaged themselves."""
    stamp = folder / "checked"
    fresh = stamp.exists() and abs(time.time() - stamp.stat().st_mtime) < _DAY_SECONDS
    small = (folder / folders.DATABASE).stat().st_size < _SMALL_BYTES
    if not fresh or (small and not database.checked) or not (folder / _PLACES).exists():
        check(database)
        save(database, folder, places=True)
        stamp.touch()


def check(database: Database) -> None:
    """Reads all of the database, and raises `LibraryDamaged` if any of it is wrong."""
    with database.reading():
        if database.value("PRAGMA integrity_check(1)") != "ok" or database.value(
            "SELECT 1 FROM edits WHERE NOT json_valid(details) "
            "UNION ALL SELECT 1 FROM settings WHERE NOT json_valid(value)"
        ):
            raise database.damage()
        stored = dict(database.rows("SELECT revision, crc FROM checksums"))
        if any(stored.pop(revision, crc) != crc for revision, crc in _checksums(database, after=0)):
            raise database.damage()
    database.run(f"DELETE FROM checksums WHERE revision {IN_LIST}", id_list(stored))
    database.checked = True


@contextmanager
def suspecting_damage(database: Database) -> Iterator[None]:
    """A damaged row can fail in any way, so a failure that nobody foresaw calls for a check."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, DocgroveError):
            check(database)
        raise


def repair(database: Database, folder: Path) -> None:
    """Sets the damaged database aside, and starts a new one from the newest of what is sound."""
    database.close()
    live = folder / folders.DATABASE
    with folders.turn(folder, "format"):
        copies = [_read(path) for path in (live, folder / _EDITS, folder / _PLACES)]
        copies.sort(key=_Copy.recency, reverse=True)
        for suffix in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                folders.replace(Path(f"{live}{suffix}"), folder / f"damaged{suffix}.old")
        formats.create(database)
    with database.writing():
        _restore(database, copies)
        Settings(database).set("repair", _losses(database, copies))
    if _may_hold_secrets(database, copies):
        discard_old_databases(folder)
    if database.damage_flag:
        database.damage_flag.unlink(missing_ok=True)


def take_report(database: Database) -> str | None:
    """What a repair did and lost, once, after the sources have been read again."""
    settings = Settings(database)
    if (losses := settings.get("repair")) is None:
        return None
    if unread := database.value("SELECT count(*) FROM documents WHERE title = ?", _UNREAD):
        losses.append(f"Documents that stay empty until their source is back: {unread:,}.")
    settings.set("repair", None)
    return " ".join(["The library was damaged, and has been rebuilt from your files.", *losses])


def discard_old_databases(folder: Path) -> None:
    """Those set aside by a repair or a migration, which still hold every document's text."""
    for path in folder.glob("*.old"):
        path.unlink()


def _may_hold_secrets(database: Database, copies: list[_Copy]) -> bool:
    """Whether the damaged database was of format 1, which had no moves, or not yet purged."""
    tables = {table for copy in copies for table in copy.tables}
    is_format_1 = "edits" in tables and "moves" not in tables
    return is_format_1 or bool(Settings(database).get(Pending.PURGE))


def _checksums(database: Database, after: int) -> Iterator[tuple[int, int]]:
    shown = "title || heading || abstract || excerpt || format || authors || recipients"
    with database.reading():
        for revision, *values in database.stream(
            f"SELECT revision, CAST({shown} AS BLOB), CAST(text AS BLOB), CAST(tokens AS BLOB) "
            "FROM documents LEFT JOIN texts USING (id) LEFT JOIN tokens USING (id) "
            "WHERE revision > ?",
            after,
        ):
            yield revision, sum(zlib.crc32(value or b"") for value in values)


def _write(database: Database, path: Path, only_named_by: Edits | None) -> None:
    partial = path.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    with database.attached(partial):
        database.rows("PRAGMA copy.journal_mode = MEMORY")
        with database.reading():
            where = {}
            if only_named_by:
                named = f"IN (SELECT value FROM json_each('{id_list(only_named_by.documents())}'))"
                where = {
                    "documents": f"WHERE id {named}",
                    "tokens": f"WHERE id {named}",
                    "places": f"WHERE document {named}",
                    "files": f"WHERE id IN (SELECT file FROM main.documents WHERE id {named})",
                }
            for table, columns in _COLUMNS.items():
                rows = f"SELECT {columns} FROM main.{table} {where.get(table, '')}"
                database.rows(f"CREATE TABLE copy.{table} AS {rows}")
            database.rows(f"CREATE TABLE copy.last_id AS {_LAST_ID}")
    folders.replace(partial, path)


def _read(path: Path) -> _Copy:
    tables: dict[str, list[Row]] = {}
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"{address(path)}?mode=rw", uri=True)) as connection,
    ):
        connection.row_factory = sqlite3.Row
        for table, columns in {**_COLUMNS, "last_id": "seq", "sqlite_sequence": "*"}.items():
            with suppress(sqlite3.Error, ValueError, TypeError):
                if connection.execute(f"PRAGMA integrity_check({table})").fetchone()[0] == "ok":
                    wanted = columns if path.name == folders.DATABASE else "*"
                    rows = list(map(dict, connection.execute(f"SELECT {wanted} FROM {table}")))
                    for row in rows if table in ("settings", "edits") else ():
                        json.loads(row["value" if table == "settings" else "details"])
                    tables[table] = rows
    # One that was deleted has been made anew by now, and its empty tables say nothing.
    blank = path.name == folders.DATABASE and tables.get("sources") == tables.get("edits") == []
    return _Copy(path, {} if blank else tables)


def _restore(database: Database, copies: list[_Copy]) -> None:
    for table in _WHOLE_TABLES:
        _insert(database, table, next((c.tables[table] for c in copies if table in c.tables), ()))
    departed = set(database.column("SELECT id FROM departed"))
    documents: dict[int, Row] = {}
    files: dict[bytes, int] = {}
    taken = set()
    places: list[Row] = []
    for _, tables in copies:
        paths = {row["id"]: row["path"] for row in tables.get("files", ())}
        for row in tables.get("documents", ()):
            id_, path = row["id"], paths.get(row["file"])
            if path and not (id_ in documents or id_ in departed or (path, row["part"]) in taken):
                taken.add((path, row["part"]))
                file = files.setdefault(path, len(files) + 1)
                placeholder = {"file": file, "revision": id_, "title": _UNREAD}
                documents[id_] = {"text_digest": row["digest"], **row, **placeholder}
        places += tables.get("places", ())
    # Each document comes back empty and its file as unread, so the next import fills it in.
    _insert(database, "files", ({"id": id_, "path": path} for path, id_ in files.items()))
    _insert(database, "documents", documents.values())
    _insert(database, "texts", ({"id": id_} for id_ in documents))
    sketches = {row["id"]: row["sketch"] for _, t in copies[::-1] for row in t.get("tokens", ())}
    _insert(database, "tokens", ({"id": id_, "sketch": sketches.get(id_)} for id_ in documents))
    topics = {None, *database.column("SELECT id FROM topics")}
    places = [row for row in places if row["document"] in documents and row["topic"] in topics]
    _insert(database, "places", places)

    # No id that an edit may name is ever given to another document or group.
    counters = (
        r for _, t in copies for r in (*t.get("last_id", ()), *t.get("sqlite_sequence", ()))
    )
    given = [row["seq"] for row in counters if row.get("name", "documents") == "documents"]
    last_id = max(0, 0, *given, *documents, *departed, *Edits(database).documents())
    database.run("DELETE FROM sqlite_sequence WHERE name = 'documents'")
    database.run("INSERT INTO sqlite_sequence VALUES ('documents', ?)", last_id)
    last_group = database.value(
        "SELECT max(id) FROM (SELECT id FROM topics UNION SELECT atom FROM edits, "
        "json_tree(details) WHERE type = 'integer' AND (key IN ('group', 'into') "
        "OR path IN ('$.groups', '$.parts')))"
    )
    settings = Settings(database)
    for key, least in (("last revision", last_id), ("last group", last_group or 0)):
        settings.set(key, max(settings.get(key, 0), least))
    # The backup may be older than the last sort.
    settings.set(Pending.SORT, True)


def _insert(database: Database, table: str, rows: Iterable[Row]) -> None:
    """By name, since a backup may be of an older format. What a row lacks stays empty."""
    rows = list(rows)
    columns = {
        name: _EMPTY.get(kind, 0)
        for _, name, kind, required, default, _ in database.rows(f"PRAGMA table_info({table})")
        if (required and default is None) or (rows and name in rows[0])
    }
    names, marks = ", ".join(f'"{name}"' for name in columns), ", ".join("?" * len(columns))
    values = ([row.get(name, empty) for name, empty in columns.items()] for row in rows)
    database.run_each(f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({marks})", values)


def _losses(database: Database, copies: list[_Copy]) -> list[str]:
    if not database.value("SELECT 1 FROM sources"):
        return ["Its list of sources was lost with both backups: add your folders again."]
    origin = next((copy.path for copy in copies if "edits" in copy.tables), None)
    if origin is None:
        return ["Your edits were lost, because both backups are missing or damaged too."]
    losses = ["Your edits are kept."]
    if origin.name != folders.DATABASE:
        saved = time.strftime("%Y-%m-%d %H:%M", time.localtime(origin.stat().st_mtime))
        losses = [f"Your edits up to {saved} are kept."]
    known = database.column("SELECT id FROM documents UNION SELECT id FROM departed")
    if lost := len(Edits(database).documents().difference(known)):
        losses.append(f"Documents that you had placed and that lost their place: {lost:,}.")
    if not any({"documents", "places"} <= set(c.tables) for c in copies if c.path.name != _EDITS):
        losses.append("The automatic groups were lost, with any names that you gave them.")
    return losses
