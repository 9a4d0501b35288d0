"""Writes documents as they are read, and keeps each one's id through edits and moves."""

from collections.abc import Collection, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from docgrove.engine.store.columns import UNPLACED
from docgrove.engine.store.database import IN_LIST, Database, id_list
from docgrove.engine.store.pairing import pair_up
from docgrove.engine.store.settings import Settings


class Row(NamedTuple):
    """The columns of `documents` that come from reading. Made in a worker, ready to store."""

    part: str | None
    digest: bytes
    text_digest: bytes
    title: str
    heading: str
    abstract: str
    excerpt: str
    format: str
    date: str | None
    authors: str
    recipients: str
    message_id: str | None
    replies_to: str
    is_reply: bool
    mailing_list: str
    bulk: bool
    labels: str


class Earlier(NamedTuple):
    """What was stored of a document before its file was read again."""

    id: int
    digest: bytes
    text_digest: bytes
    sketch: bytes | None


class Arrival(NamedTuple):
    id: int
    file: int
    piece: bytes | None
    parent: int | None
    row: Row
    text: str
    sketch: bytes | None
    tokens: bytes


_COLUMNS = ("file", "piece", "parent", "revision", *Row._fields)
_OR_UPDATE = "ON CONFLICT (id) DO UPDATE SET missing = 0, " + ", ".join(
    f"{column} = excluded.{column}" for column in _COLUMNS
)
_SAVE = (
    f"INSERT INTO documents (id, {', '.join(_COLUMNS)}) "
    f"VALUES (?{', ?' * len(_COLUMNS)}) {_OR_UPDATE}"
)


class Arrivals:
    def __init__(self, database: Database) -> None:
        self._db = database

    def last_id(self) -> int:
        """The highest id ever given, also if that document is gone."""
        return self._db.value("SELECT seq FROM sqlite_sequence WHERE name = 'documents'") or 0

    def earlier(self, file: int, part: str | None) -> Earlier | None:
        rows = self._db.rows(
            "SELECT id, digest, text_digest, sketch FROM documents JOIN tokens USING (id) "
            "WHERE file = ? AND part IS ?",
            file,
            part,
        )
        return Earlier(*rows[0]) if rows else None

    def save(self, arrivals: Sequence[Arrival]) -> None:
        with self._db.writing():
            revisions = Settings(self._db).take_numbers("last revision", len(arrivals))
            rows = zip(arrivals, revisions, strict=True)
            self._db.run_each(_SAVE, ((*new[:4], revision, *new.row) for new, revision in rows))
            texts = ((new.id, new.text) for new in arrivals)
            self._db.run_each("INSERT OR REPLACE INTO texts VALUES (?, ?)", texts)
            tokens = ((new.id, new.sketch, new.tokens) for new in arrivals)
            self._db.run_each("INSERT OR REPLACE INTO tokens VALUES (?, ?, ?)", tokens)

    def mark_missing(self, files: Collection[int]) -> None:
        self._db.run(f"UPDATE documents SET missing = 1 WHERE file {IN_LIST}", id_list(files))

    def mark_missing_messages(self, file: int) -> None:
        """Those whose piece of the mailbox is no longer on record."""
        self._db.run(
            "UPDATE documents SET missing = 1 WHERE file = ?1 AND NOT EXISTS "
            "(SELECT 1 FROM pieces WHERE file = ?1 AND key = piece)",
            file,
        )

    def count_in(self, files: Collection[int]) -> int:
        return self._db.value(
            f"SELECT count(*) FROM documents WHERE file {IN_LIST}", id_list(files)
        )

    def reunite(self, elsewhere: Collection[int]) -> dict[int, int]:
        """Finds missing documents among the new ones, and gives those their old ids back.

        Documents of the files `elsewhere`, which cannot be reached, are looked for too.
        Gives the old id for each new id that was dropped.
        """
        sought = self._db.rows(
            "SELECT id, digest, message_id FROM documents WHERE missing UNION "
            f"SELECT id, digest, message_id FROM documents WHERE file {IN_LIST} ORDER BY 1",
            id_list(elsewhere),
        )
        if not sought:
            return {}
        new = self._db.rows(
            "SELECT id, digest, message_id FROM documents WHERE NOT missing AND "
            f"{UNPLACED} AND file NOT {IN_LIST} ORDER BY id",
            id_list(elsewhere),
        )
        found = pair_up(sought, new, [itemgetter(1), itemgetter(2)])
        self.hand_over(found)
        return found

    def delete_missing(self) -> int:
        return self._db.run("DELETE FROM documents WHERE missing")

    def missing_and_new(self) -> tuple[set[int], set[int]]:
        """Of the documents that are whole files."""
        whole = "SELECT id FROM documents WHERE part IS NULL AND"
        missing = self._db.column(f"{whole} missing")
        unplaced = f"{whole} NOT missing AND {UNPLACED}"
        return set(missing), set(self._db.column(unplaced) if missing else ())

    def hand_over(self, old_ids: Mapping[int, int]) -> None:
        """Each new document takes the id of its old one, and its place if that is still stored."""
        columns = ", ".join(_COLUMNS)
        for statement in (
            f"INSERT INTO documents (id, {columns}) "
            f"SELECT ?2, {columns} FROM documents WHERE id = ?1 {_OR_UPDATE}",
            "UPDATE OR REPLACE texts SET id = ?2 WHERE id = ?1",
            "UPDATE OR REPLACE tokens SET id = ?2 WHERE id = ?1",
            "UPDATE documents SET parent = ?2 WHERE parent = ?1",
            "DELETE FROM documents WHERE id = ?1 AND id != ?2",
        ):
            self._db.run_each(statement, old_ids.items())
