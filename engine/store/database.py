"""Connections, transactions, and SQLite's failures put in plain words."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import Any

from docgrove.engine.runtime.errors import DocgroveError, LibraryDamaged

# Follows a column in a WHERE clause, and takes `id_list(...)` as its parameter.
IN_LIST = "IN (SELECT value FROM json_each(?))"

_WAIT_FOR_WRITER_SECONDS = 60
# The last is SQLITE_IOERR_CORRUPTFS, a sector that the disk cannot read.
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_IOERR | 33 << 8}
_PLAIN_WORDS = {
    sqlite3.SQLITE_FULL: "The disk that holds the library is full. Free some space and try again.",
    sqlite3.SQLITE_READONLY: "The library is read-only, so it cannot be changed.",
    sqlite3.SQLITE_BUSY: "Another Docgrove is writing to this library. Try again in a moment.",
    sqlite3.SQLITE_CANTOPEN: "The library cannot be opened. Check its folder's permissions.",
    sqlite3.SQLITE_IOERR: "The library's disk could not be read or written. It may be full.",
}
# Follows WHERE, and takes `*subtree(path)` as its parameters.
AT_OR_UNDER = "(path = ? OR (path >= ? AND path < ?))"
# The tables that say where in a file a document lies.
LOCATED = ("documents", "other_locations")
# Follows WHERE, for the documents that have no place in the tree yet.
UNPLACED = "documents.id NOT IN (SELECT document FROM places)"


def id_list(ids: Iterable[int]) -> str:
    return json.dumps([int(id_) for id_ in ids])


class Database:
    """One SQLite file, usable from any thread. With no path it is private and vanishes."""

    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        self.path = path
        self.read_only = read_only
        # Whether all of it has been looked over for damage since it was opened.
        self.checked = False
        self._inode = 0
        self._idle: list[sqlite3.Connection] = []
        self._held = threading.local()
        # SQLite tells a connection only of the changes that other connections made.
        self._observer: sqlite3.Connection | None = None
        self._observing = threading.Lock()

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        if held := getattr(self._held, "connection", None):
            return held.execute(sql, parameters).fetchall()
        with self._connection():
            return self.rows(sql, *parameters)

    def stream(self, sql: str, *parameters: object) -> Iterator[Any]:
        """Rows one at a time. Call it inside `reading` or `writing`."""
        yield from self._held.connection.execute(sql, parameters)

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        """The first value of the first row, or None."""
        return next(iter(self.column(sql, *parameters)), None)

    def run(self, sql: str, *parameters: object) -> int:
        """Makes a change, and gives the number of rows that it touched."""
        return self.run_each(sql, [parameters])

    def run_each(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        with self.writing():
            return self._held.connection.executemany(sql, rows).rowcount

    def script(self, sql: str) -> None:
        """Statements that manage their own transaction, or that cannot run inside one."""
        with self._connection() as connection:
            try:
                connection.executescript(sql)
            finally:
                connection.rollback()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """All queries inside see the library as it was at one moment."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All changes inside are stored, or none. An inner one joins the outer one."""
        with self._transaction("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def attached(self, path: Path) -> Iterator[None]:
        """Inside, that other SQLite file is the schema `copy`."""
        with self._connection() as connection:
            connection.execute("ATTACH ? AS copy", [address(path)])
            try:
                yield
            finally:
                connection.execute("DETACH copy")

    def copy_to(self, path: Path) -> None:
        self.rows("VACUUM INTO ?", address(path))

    def erase_deleted(self) -> None:
        """SQLite overwrites what is deleted, but its log still has the old pages.

        A page that was rearranged earlier can hold a stale copy of a row in its free space. Only
        writing the file anew is sure to drop those.
        """
        self.script("VACUUM")
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise DocgroveError(_PLAIN_WORDS[sqlite3.SQLITE_BUSY])

    def version(self) -> tuple[object, int]:
        """Differs from its last value if anyone, in any process, has made a change since."""
        self._follow_repair()
        with self._observing, self._plain_errors():
            self._observer = self._observer or self._connect()
            return self._observer, self._observer.execute("PRAGMA data_version").fetchone()[0]

    def close(self) -> None:
        with self._observing:
            if self._observer:
                self._idle.append(self._observer)
                self._observer = None
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    @property
    def damage_flag(self) -> Path | None:
        """A file that tells the next sync of damage in pages that it would not read itself."""
        return self.path and self.path.with_suffix(".needs-repair")

    def damage(self) -> LibraryDamaged:
        """Notes the damage for the next sync, and gives the error to raise."""
        if self.damage_flag:
            with suppress(OSError):
                self.damage_flag.touch()
        return LibraryDamaged()

    def _follow_repair(self) -> int:
        """A repair in any process puts a new file in place, which old connections do not see."""
        with suppress(OSError):
            if self.path and (inode := self.path.stat().st_ino) != self._inode:
                self.close()
                self._inode = inode
        return self._inode

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._connection() as connection:
            if connection.in_transaction:
                yield
                return
            connection.execute(begin)
            with connection:
                yield

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if held := getattr(self._held, "connection", None):
            yield held
            return
        inode = self._follow_repair()
        with self._plain_errors():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            self._held.connection = connection
            try:
                yield connection
            finally:
                self._held.connection = None
                if inode == self._inode:
                    self._idle.append(connection)
                else:
                    connection.close()

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if explained := self._explained(error):
                raise explained from error
            raise

    def _connect(self) -> sqlite3.Connection:
        uri = address(self.path) if self.path else ""
        if self.path and self.read_only:
            # Without a log to replay, SQLite would try to make one, even just to read.
            logged = self.path.with_name(f"{self.path.name}-wal").exists()
            uri += "?mode=ro" if logged else "?immutable=1"
        connection = sqlite3.connect(
            uri,
            uri=True,
            timeout=_WAIT_FOR_WRITER_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            connection.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA cache_size = -32000;"
                "PRAGMA journal_size_limit = 33554432; PRAGMA synchronous = FULL;"
                # On macOS, a plain fsync leaves the data in the drive's cache.
                "PRAGMA fullfsync = ON;"
            )
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _explained(self, error: sqlite3.DatabaseError) -> DocgroveError | None:
        extended = getattr(error, "sqlite_errorcode", 0)
        code = extended & 0xFF
        if {code, extended} & _DAMAGE or "Could not decode to UTF-8" in str(error):
            return self.damage()
        return DocgroveError(_PLAIN_WORDS[code]) if code in _PLAIN_WORDS else None


def address(path: Path) -> str:
    """SQLite wants a Windows network share as part of the path, not as the URI's host."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def encode_path(path: str) -> bytes:
    return path.encode("utf-8", "surrogatepass")


def decode_path(stored: bytes) -> str:
    return stored.decode("utf-8", "surrogatepass")


def subtree(path: str) -> tuple[bytes, bytes, bytes]:
    prefix = encode_path(os.path.join(path, ""))
    return encode_path(path), prefix, prefix + b"\xff"


def join_list(items: Iterable[str]) -> str:
    return "\n".join(item.replace("\n", " ") for item in items)


def split_list(stored: str) -> tuple[str, ...]:
    return tuple(stored.split("\n")) if stored else ()


class Pending(StrEnum):
    """The settings that tell of unfinished work, which the next change then completes."""

    IMPORT = "importing"
    # Threads and copies have to be found again.
    LINKS = "links due"
    # Arrivals have yet to be offered to the user's own groups.
    SORT = "sort due"
    # The words of removed documents are still on the disk.
    SCRUB = "scrub due"
    # An upgraded library may hold what today's rules leave out.
    PURGE = "purge due"
    # Holds the filing that is under way.
    MOVES = "moving"


class Settings:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, key: str, default: Any = None) -> Any:
        stored = self._db.value("SELECT value FROM settings WHERE key = ?", key)
        return default if stored is None else json.loads(stored)

    def set(self, key: str, value: object) -> None:
        self._db.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, json.dumps(value))

    def take_numbers(self, key: str, count: int = 1) -> range:
        """The next numbers of a sequence that starts at 1 and never repeats."""
        with self._db.writing():
            last = self.get(key, 0)
            self.set(key, last + count)
        return range(last + 1, last + count + 1)
