"""The version of the stored format, and the steps from each older one to the next."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.store import folder as folders
from docgrove.engine.store.database import Database


def _to_format_2(database: Database) -> None:
    _run_file(database, "format-2.sql")


# MIGRATIONS[i] takes format i + 1 to format i + 2, in one transaction. `schema.sql` is the newest.
MIGRATIONS: Sequence[Callable[[Database], None]] = (_to_format_2,)


def current_version() -> int:
    return len(MIGRATIONS) + 1


def stored_version(database: Database) -> int:
    """0 for a file that holds no library yet."""
    return database.value("PRAGMA user_version")


def create(database: Database) -> None:
    # Most rows hold a text, and larger pages write those in half the time.
    database.script("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL;")
    with database.writing():
        _run_file(database, "schema.sql")
        database.rows(f"PRAGMA user_version = {current_version()}")


def migrate(database: Database) -> None:
    """Brings an older library up to date, after saving a copy of it."""
    version = stored_version(database)
    if version > current_version():
        raise DocgroveError(
            f"This library was saved by a newer version of Docgrove (format {version}; this "
            f"version reads up to {current_version()}). Update Docgrove to open it."
        )
    if version < current_version() and database.path:
        copy = database.path.with_suffix(f".format-{version}.old")
        copy.unlink(missing_ok=True)
        database.copy_to(copy)
    for reached, step in enumerate(MIGRATIONS[version - 1 :], start=version + 1):
        with database.writing():
            step(database)
            database.rows(f"PRAGMA user_version = {reached}")


def stand_in(folder: Path) -> TemporaryDirectory[str] | None:
    """A private copy to migrate, for an older library that is read-only."""
    if folders.is_writable(folder):
        return None
    with closing(Database(folder / folders.DATABASE, read_only=True)) as database:
        if not 0 < stored_version(database) < current_version():
            return None
        copy = TemporaryDirectory(prefix="docgrove-", ignore_cleanup_errors=True)
        database.copy_to(Path(copy.name, folders.DATABASE))
    with closing(Database(Path(copy.name, folders.DATABASE))) as database:
        database.script("PRAGMA journal_mode = WAL")
    return copy


def _run_file(database: Database, name: str) -> None:
    """Statement by statement, since running a script would end the caller's transaction."""
    statement = ""
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines(True):
        statement += line
        if sqlite3.complete_statement(statement):
            database.rows(statement)
            statement = ""
