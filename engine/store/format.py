"""The version of the stored format, and the steps from each older one to the next."""

from collections.abc import Sequence
from pathlib import Path

from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.store.database import Database

# MIGRATIONS[i] is the SQL that takes format i + 1 to format i + 2. `schema.sql` is the newest.
MIGRATIONS: Sequence[str] = ()


def current_version() -> int:
    return len(MIGRATIONS) + 1


def stored_version(database: Database) -> int:
    """0 for a file that holds no library yet."""
    return database.value("PRAGMA user_version")


def create(database: Database) -> None:
    schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
    # Most rows hold a text, and larger pages write those in half the time.
    database.script("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL;")
    _apply(database, schema, current_version())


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
        _apply(database, step, reached)


def _apply(database: Database, sql: str, version: int) -> None:
    database.script(f"BEGIN IMMEDIATE; {sql}; PRAGMA user_version = {version}; COMMIT;")
