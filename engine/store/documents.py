"""Questions about the documents in a library."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from docgrove.engine.records import Entry, Relatives
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.store.database import (
    AT_OR_UNDER,
    IN_LIST,
    Database,
    decode_path,
    id_list,
    split_list,
    subtree,
)
from docgrove.importers.mail.folders import folder_name

_LARGEST_ID = 2**63 - 1


class Documents:
    def __init__(self, database: Database) -> None:
        self._db = database

    def count(self) -> int:
        return self._db.value("SELECT count(*) FROM documents")

    def ids(self) -> list[int]:
        return self._db.column("SELECT id FROM documents")

    def existing(self, ids: Iterable[int]) -> set[int]:
        return set(self._db.column(f"SELECT id FROM documents WHERE id {IN_LIST}", id_list(ids)))

    def require(self, ids: Collection[int]) -> None:
        if unknown := set(ids) - self.existing(id_ for id_ in ids if 0 < id_ <= _LARGEST_ID):
            raise DocgroveError(f"The library has no document {min(unknown)}.")

    def entries(self, ids: Iterable[int]) -> list[Entry]:
        """In the order asked for, less any that the library no longer has."""
        rows = self._db.rows(
            "SELECT d.id, f.path, part, title, format, date, authors, recipients, abstract, "
            "excerpt, labels, flags, d.parent, thread, copy_of, date_from, byte_count, site, "
            "mailing_list, digest FROM json_each(?) wanted "
            "CROSS JOIN documents d ON d.id = wanted.value CROSS JOIN files f ON f.id = d.file",
            id_list(ids),
        )
        others = defaultdict(list)
        for id_, *held in self._db.rows(
            "SELECT document, path, part, labels, flags FROM other_locations "
            f"JOIN files f ON f.id = file WHERE document {IN_LIST}",
            id_list(row[0] for row in rows),
        ):
            others[id_].append(held)
        return [_entry(row, others.get(row[0], ())) for row in rows]

    def newest(self, ids: Iterable[int], count: int) -> list[int]:
        """Those of one day are told apart by content, never by name or id."""
        order = "ORDER BY substr(date, 1, 10) DESC, text_digest, digest LIMIT ?"
        query = f"SELECT id FROM documents WHERE id {IN_LIST} {order}"
        return self._db.column(query, id_list(ids), count)

    def entry(self, id_: int) -> Entry:
        with self._db.reading():
            self.require([id_])
            return self.entries([id_])[0]

    def text(self, id_: int) -> str:
        with self._db.reading():
            self.require([id_])
            return self.texts([id_])[id_]

    def texts(self, ids: Iterable[int]) -> dict[int, str]:
        return dict(self._db.rows(f"SELECT id, text FROM texts WHERE id {IN_LIST}", id_list(ids)))

    def revisions(self) -> dict[int, int]:
        return dict(self._db.rows("SELECT id, revision FROM documents"))

    def last_revision(self) -> int:
        return self._db.value("SELECT coalesce(max(revision), 0) FROM documents")

    def state(self) -> tuple[int, int]:
        """Differs whenever the documents do, because a revision is never used twice."""
        with self._db.reading():
            return self.count(), self.last_revision()

    def revised_since(self, revision: int) -> list[int]:
        return self._db.column("SELECT id FROM documents WHERE revision > ?", revision)

    def token_counts(self) -> dict[int, int]:
        return dict(self._db.rows("SELECT id, length(tokens) / 4 FROM tokens"))

    def under(self, path: str) -> list[int]:
        files = f"SELECT id FROM files WHERE {AT_OR_UNDER}"
        query = f"SELECT id FROM documents WHERE file IN ({files}) UNION "
        query += f"SELECT document FROM other_locations WHERE file IN ({files})"
        return self._db.column(query, *subtree(path) * 2)

    def labelled(self, label: str) -> list[int]:
        return self._db.column(
            "SELECT DISTINCT document FROM locations "
            "WHERE instr(char(10) || lower(labels) || char(10), lower(?))",
            f"\n{label}\n",
        )

    def mailing_lists(self) -> dict[int, str]:
        """The list of each message that is part of a discussion on one."""
        query = "SELECT id, mailing_list FROM documents WHERE mailing_list != '' AND NOT bulk"
        return dict(self._db.rows(query))

    def mail_labels(self) -> list[str]:
        lists = self._db.column("SELECT DISTINCT labels FROM locations")
        labels = {label for stored in lists for label in split_list(stored)}
        return sorted(labels, key=str.casefold)

    def relatives(self, id_: int) -> Relatives:
        entry = self.entry(id_)

        def sharing(column: str, value: int | None) -> tuple[int, ...]:
            order = "ORDER BY julianday(date), id"
            return tuple(
                self._db.column(f"SELECT id FROM documents WHERE {column} = ? {order}", value)
            )

        return Relatives(
            sharing("thread", entry.thread),
            sharing("parent", id_),
            sharing("copy_of", entry.copy_of),
        )

    def copies(self) -> list[tuple[int, ...]]:
        sets = self._db.column(
            "SELECT group_concat(id) FROM documents WHERE copy_of IS NOT NULL GROUP BY copy_of"
        )
        return [tuple(sorted(map(int, ids.split(",")))) for ids in sets]

    def families(self) -> list[list[int]]:
        """Each thread, set of copies or other document, in an order that depends on content."""
        joined = self._db.column(
            "SELECT group_concat(id) FROM documents GROUP BY coalesce(thread, copy_of, id) "
            "ORDER BY min(text_digest), min(digest), min(id)"
        )
        return [list(map(int, ids.split(","))) for ids in joined]

    def threads_and_copies(self, ids: Iterable[int]) -> dict[int, int]:
        """The other messages of their threads and their copies, each with one of `ids`."""
        wanted = id_list(ids)
        pairs = (
            self._db.rows(
                f"SELECT other.id, given.id FROM (SELECT max(id) AS id, {link} FROM documents "
                f"WHERE id {IN_LIST} AND {link} IS NOT NULL GROUP BY {link}) given "
                f"JOIN documents other ON other.{link} = given.{link}",
                wanted,
            )
            for link in ("copy_of", "thread")
        )
        return {other: given for rows in pairs for other, given in rows}

    def attachments(self, ids: Iterable[int]) -> dict[int, int]:
        """What is attached to them at any depth, each with the one of `ids` that holds it."""
        return dict(
            self._db.rows(
                "WITH RECURSIVE held (id, holder) AS ("
                f"SELECT id, parent FROM documents WHERE parent {IN_LIST} "
                "UNION SELECT d.id, holder FROM documents d JOIN held ON d.parent = held.id"
                ") SELECT id, holder FROM held",
                id_list(ids),
            )
        )

    def delete(self, ids: Iterable[int]) -> int:
        return self._db.run(f"DELETE FROM documents WHERE id {IN_LIST}", id_list(ids))


def _entry(row: Sequence[Any], others: Sequence[Sequence[Any]]) -> Entry:
    """`others` are the path, part, labels and flags of its other locations."""
    id_, path, part, title, format_, date, authors, recipients, abstract, excerpt, *rest = row
    labels, flags, *rest = rest
    people = split_list(authors), split_list(recipients)
    shown = id_, decode_path(path), part, title, format_, date, *people, abstract, excerpt
    if format_ != "email" or rest[0]:
        return Entry(*shown, split_list(labels), *rest)
    held = [(path, part, labels, flags), *others]
    labelled = dict.fromkeys(label for *_, labels, _ in held for label in split_list(labels))
    folders = {
        name
        for path, part, labels, _ in held
        for name in split_list(labels) or [folder_name(decode_path(path), part)]
    }
    known = [flags for *_, flags in held if flags is not None]
    merged = "".join(sorted(set("".join(known)))) if known else None
    entry = Entry(*shown, tuple(labelled), *rest)
    return replace(entry, folders=tuple(sorted(folders)), flags=merged)
