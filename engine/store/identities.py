"""Which stored document is which: saving what was read, and passing ids from old to new.

A document that has changed in any way is first saved under a provisional id, and its old row is
marked as missing. `engine.ingest.identity` then decides which is which.
"""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from docgrove.engine.store.database import (
    AT_OR_UNDER,
    IN_LIST,
    LOCATED,
    Database,
    Settings,
    decode_path,
    id_list,
    subtree,
)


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
    date_from: str | None = None
    byte_count: int = 0
    site: str = ""
    flags: str | None = None
    message_key: bytes | None = None
    # Reading drops the user's corrections, until they are laid over the row again.
    as_read: None = None


class Version(NamedTuple):
    """A document as it was just read."""

    id: int
    file: int
    piece: bytes | None
    parent: int | None
    row: Row
    text: str
    sketch: bytes | None


class Fingerprint(NamedTuple):
    """What a document is recognised by. It holds nothing of its text."""

    path: str
    # Empty for a whole file.
    part: str = ""
    digest: bytes | None = None
    text_digest: bytes | None = None
    # None for mail.
    sketch: bytes | None = None
    message_id: str | None = None

    @property
    def place(self) -> tuple[str, str]:
        return self.path, self.part

    @property
    def name(self) -> str:
        """As a user types it: a part's name follows its file's."""
        return os.path.normpath(f"{self.path}/{self.part}")

    @property
    def mail_digest(self) -> bytes | None:
        """Of a message's sender, date and words, which outlast any rewriting of its headers."""
        return self.text_digest if self.sketch is None else None


_COLUMNS = ("file", "piece", "parent", "revision", *Row._fields)
_INSERT = f"INSERT INTO documents (id, {', '.join(_COLUMNS)})"
_OR_UPDATE = "ON CONFLICT (id) DO UPDATE SET missing = 0, " + ", ".join(
    f"{column} = excluded.{column}" for column in _COLUMNS
)
_FINGERPRINT = "path, coalesce(part, ''), digest, text_digest, sketch, message_id"
_DOCUMENTS = "documents d JOIN tokens USING (id) JOIN files f ON f.id = file"
_DIGEST_AMONG = f"digest IN (SELECT digest FROM documents WHERE id {IN_LIST})"


class Identities:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._db = database
        self._settings = settings

    def last_id(self) -> int:
        """The highest id ever given, also if that document is gone."""
        return self._db.value("SELECT seq FROM sqlite_sequence WHERE name = 'documents'") or 0

    def unchanged(self, file: int, row: Row) -> int | None:
        """The id of the same content in the same place. What is there is missing until saved."""
        place = "file = ? AND part IS ?"
        self._db.run(f"UPDATE documents SET missing = 1 WHERE {place}", file, row.part)
        return self._db.value(
            f"SELECT min(id) FROM documents WHERE {place} AND digest = ? AND text_digest = ?",
            *(file, row.part, row.digest, row.text_digest),
        )

    def save(self, versions: Sequence[Version], tokens: Iterable[bytes]) -> None:
        with self._db.writing():
            revisions = self._settings.take_numbers("last revision", len(versions))
            self._db.run_each(
                f"{_INSERT} VALUES (?{', ?' * len(_COLUMNS)}) {_OR_UPDATE}",
                ((*new[:4], n, *new.row) for new, n in zip(versions, revisions, strict=True)),
            )
            self._db.run_each(
                "INSERT OR REPLACE INTO texts VALUES (?, ?)",
                ((new.id, new.text) for new in versions),
            )
            self._db.run_each(
                "INSERT OR REPLACE INTO tokens VALUES (?, ?, ?)",
                ((new.id, new.sketch, own) for new, own in zip(versions, tokens, strict=True)),
            )

    def mark_missing(self, files: Collection[int]) -> None:
        for table in LOCATED:
            self._db.run(f"UPDATE {table} SET missing = 1 WHERE file {IN_LIST}", id_list(files))

    def mark_missing_messages(self, file: int) -> None:
        """Those whose piece of the mailbox is no longer on record."""
        for table in LOCATED:
            self._db.run(
                f"UPDATE {table} SET missing = 1 WHERE file = ?1 AND NOT EXISTS "
                "(SELECT 1 FROM pieces WHERE file = ?1 AND key = piece)",
                file,
            )

    def confirm(self) -> list[int]:
        """Gives the ids that were provisional until now."""
        last = self._settings.get("last confirmed id", 0)
        if last != self.last_id():
            self._settings.set("last confirmed id", self.last_id())
        return self._db.column("SELECT id FROM documents WHERE id > ? AND NOT missing", last)

    def fingerprints(self, ids: Iterable[int]) -> dict[int, Fingerprint]:
        return self._select(f"{_DOCUMENTS} WHERE d.id {IN_LIST}", id_list(ids))

    def elsewhere(self, ids: Iterable[int]) -> list[tuple[int, Fingerprint]]:
        """One for each of their other locations."""
        rows = self._db.rows(
            "SELECT d.id, path, coalesce(o.part, ''), o.digest, text_digest, sketch, message_id "
            "FROM other_locations o JOIN documents d ON d.id = document JOIN tokens USING (id) "
            f"JOIN files f ON f.id = o.file WHERE document {IN_LIST}",
            id_list(ids),
        )
        return [(id_, Fingerprint(decode_path(path), *rest)) for id_, path, *rest in rows]

    def in_files(self, files: Iterable[int]) -> dict[int, Fingerprint]:
        return self._select(f"{_DOCUMENTS} WHERE file {IN_LIST}", id_list(files))

    def missing(self) -> dict[int, Fingerprint]:
        return self.fingerprints(self._db.column("SELECT id FROM documents WHERE missing"))

    def tombstones(self) -> dict[int, Fingerprint]:
        return self._select("departed d")

    def duplicates_of(self, ids: Iterable[int]) -> list[int]:
        """The documents that are not missing, and have the same bytes as one of these."""
        query = f"SELECT id FROM documents WHERE NOT missing AND {_DIGEST_AMONG}"
        return self._db.column(query, id_list(ids))

    def digests(self) -> set[bytes]:
        """Of the bytes and of the words of every document and tombstone."""
        rows = self._db.rows(
            "SELECT digest, text_digest FROM documents "
            "UNION ALL SELECT digest, text_digest FROM departed"
        )
        return {digest for row in rows for digest in row if digest}

    def message_keys_and_digests(self) -> dict[int, tuple[bytes | None, bytes]]:
        rows = self._db.rows("SELECT id, message_key, digest FROM documents")
        return {row[0]: row[1:] for row in rows}

    def sketches(self, besides: Iterable[int]) -> bytes:
        query = f"SELECT sketch FROM tokens WHERE sketch NOT NULL AND id NOT {IN_LIST}"
        return b"".join(self._db.column(query, id_list(besides)))

    def loses_words(self, old: int, new: int) -> bool:
        """False if the new version was only moved or added to."""
        columns = ("text", "heading", "abstract", "authors")
        kept = " AND ".join(f"instr(later.{column}, earlier.{column})" for column in columns)
        version = "(SELECT * FROM documents JOIN texts USING (id) WHERE id = ?)"
        query = f"SELECT NOT ({kept}) FROM {version} earlier, {version} later"
        return bool(self._db.value(query, old, new))

    def hand_over(self, old_ids: Mapping[int, int]) -> None:
        """Each new document takes its old id, and with that its edits and its group."""
        for statement in (
            f"{_INSERT} SELECT ?2, {', '.join(_COLUMNS)} FROM documents WHERE id = ?1 {_OR_UPDATE}",
            "UPDATE OR REPLACE texts SET id = ?2 WHERE id = ?1",
            "UPDATE OR REPLACE tokens SET id = ?2 WHERE id = ?1",
            "UPDATE documents SET parent = ?2 WHERE parent = ?1",
            "UPDATE other_locations SET document = ?2 WHERE document = ?1",
            "DELETE FROM documents WHERE id = ?1 AND id != ?2",
            "INSERT OR IGNORE INTO places (document, topic, typicality) "
            "SELECT id, topic, 0 FROM departed WHERE id = ?2 AND topic IN (SELECT id FROM topics)",
            "DELETE FROM departed WHERE id = ?2",
        ):
            self._db.run_each(statement, old_ids.items())

    def add_tombstones(self, ids: Iterable[int]) -> None:
        self._db.run(
            "INSERT OR REPLACE INTO departed "
            "(id, topic, path, part, digest, text_digest, sketch, message_id) "
            f"SELECT d.id, topic, {_FINGERPRINT} FROM {_DOCUMENTS} "
            f"LEFT JOIN places ON document = d.id WHERE d.id {IN_LIST}",
            id_list(ids),
        )

    def drop_tombstones_under(self, path: str) -> None:
        self._db.run(f"DELETE FROM departed WHERE {AT_OR_UNDER}", *subtree(path))

    def drop_tombstones_like(self, ids: Iterable[int]) -> None:
        self._db.run(f"DELETE FROM departed WHERE {_DIGEST_AMONG}", id_list(ids))

    def _select(self, source: str, *parameters: object) -> dict[int, Fingerprint]:
        rows = self._db.rows(f"SELECT d.id, {_FINGERPRINT} FROM {source} ORDER BY 1", *parameters)
        return {id_: Fingerprint(decode_path(path), *rest) for id_, path, *rest in rows}
