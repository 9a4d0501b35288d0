"""A second copy of what cannot be read again from the sources, and the repair that uses it.

It holds no document's text: only the edits, and enough of each document to give it its id back.
"""

import logging
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from docgrove.engine.runtime.errors import DocgroveError, LibraryDamaged
from docgrove.engine.store import folder as folders
from docgrove.engine.store import format as formats
from docgrove.engine.store.database import Database

_EDITS, _PLACES = "edits.backup", "places.backup"
_WHOLE_TABLES = ("settings", "sources", "forgotten", "edits", "departed", "topics")
_SAVED = {
    _EDITS: {table: f"SELECT * FROM {table}" for table in _WHOLE_TABLES},
    _PLACES: {
        "files": "SELECT id, path FROM files",
        "documents": "SELECT id, file, part, digest, message_id FROM documents",
        "places": "SELECT * FROM places",
        "last_id": "SELECT seq FROM main.sqlite_sequence WHERE name = 'documents'",
    },
}
# Each document comes back empty and marked as unread, so the next import fills it in.
_RESTORED = {
    _EDITS: "".join(f"INSERT INTO {t} SELECT * FROM copy.{t};" for t in _WHOLE_TABLES),
    _PLACES: """
        INSERT INTO files SELECT id, path, 0, 0, '', 0 FROM copy.files;
        INSERT INTO documents SELECT id, file, NULL, part, NULL, id, digest, digest,
            'Not read again yet', '', '', '', '', NULL, '', '', message_id, '', 0, '', 0, '',
            NULL, NULL, 0 FROM copy.documents;
        INSERT INTO texts SELECT id, '' FROM documents;
        INSERT INTO tokens SELECT id, NULL, x'' FROM documents;
        INSERT INTO places SELECT * FROM copy.places;
        UPDATE main.sqlite_sequence SET seq = (SELECT seq FROM copy.last_id)
            WHERE name = 'documents';
    """,
}

_log = logging.getLogger(__name__)


def exists(folder: Path) -> bool:
    return (folder / _EDITS).exists()


def save(database: Database, folder: Path, *, places: bool) -> None:
    """`places` says that documents or topics may have changed too, which takes longer to copy.

    A copy that cannot be written leaves the last one standing, and fails no operation.
    """
    try:
        with folders.turn(folder, "backup"):
            for name in (_PLACES, _EDITS) if places else (_EDITS,):
                _write(database, folder / name, _SAVED[name])
    except LibraryDamaged:
        raise
    except (DocgroveError, OSError):
        _log.exception("The backup of the edits could not be written")


def repair(database: Database, folder: Path) -> None:
    """Sets the damaged database aside, and starts a new one from the backup."""
    database.close()
    for suffix in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            os.replace(folder / f"{folders.DATABASE}{suffix}", folder / f"damaged{suffix}.old")
    formats.create(database)
    for name, statements in _RESTORED.items():
        if (folder / name).exists():
            with suppress(LibraryDamaged), database.attached(folder / name):
                database.script(f"BEGIN; {statements} COMMIT;")
    if database.damage_flag:
        database.damage_flag.unlink(missing_ok=True)


def discard_old_databases(folder: Path) -> None:
    """Those set aside by a repair or a migration, which still hold every document's text."""
    for path in folder.glob("*.old"):
        path.unlink()


def _write(database: Database, path: Path, tables: Mapping[str, str]) -> None:
    partial = path.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    statements = "".join(f"CREATE TABLE copy.{name} AS {rows};" for name, rows in tables.items())
    with database.attached(partial):
        database.script(f"PRAGMA copy.journal_mode = MEMORY; BEGIN; {statements} COMMIT;")
    os.replace(partial, path)
