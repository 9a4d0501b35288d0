"""The files and folders that a library follows, and what was removed from inside them."""

from collections.abc import Iterable
from dataclasses import dataclass

from docgrove.engine.records import Source
from docgrove.engine.store.columns import (
    AT_OR_UNDER,
    decode_path,
    encode_path,
    join_list,
    split_list,
    subtree,
)
from docgrove.engine.store.database import Database


@dataclass(frozen=True, slots=True)
class Forgotten:
    """A folder, a file, or one part of a file, that no sync brings back."""

    path: str
    part: str = ""
    digest: bytes | None = None


class Sources:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> list[Source]:
        """In order of path, so a folder comes before the sources inside it."""
        return [
            Source(decode_path(path), split_list(leave_out), bool(spam), bool(images))
            for path, leave_out, spam, images in self._db.rows("SELECT * FROM sources ORDER BY 1")
        ]

    def add(self, source: Source) -> None:
        self._db.run(
            "INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?)",
            encode_path(source.path),
            join_list(source.leave_out),
            source.spam_and_trash,
            source.images,
        )

    def drop_under(self, path: str) -> int:
        return self._db.run(f"DELETE FROM sources WHERE {AT_OR_UNDER}", *subtree(path))

    def forgotten(self) -> list[Forgotten]:
        rows = self._db.rows("SELECT path, part, digest FROM forgotten")
        return [Forgotten(decode_path(path), part, digest) for path, part, digest in rows]

    def forget(self, items: Iterable[Forgotten]) -> None:
        self._db.run_each(
            "INSERT OR REPLACE INTO forgotten VALUES (?, ?, ?)",
            ((encode_path(item.path), item.part, item.digest) for item in items),
        )

    def allow_under(self, path: str) -> None:
        """Lets what was removed there be read again."""
        with self._db.writing():
            holders = f"SELECT path FROM forgotten WHERE {AT_OR_UNDER}"
            files = f"SELECT id FROM files WHERE path IN ({holders})"
            self._db.run(f"DELETE FROM pieces WHERE file IN ({files})", *subtree(path))
            self._db.run(f"UPDATE files SET complete = 0 WHERE id IN ({files})", *subtree(path))
            self._db.run(f"DELETE FROM forgotten WHERE {AT_OR_UNDER}", *subtree(path))
