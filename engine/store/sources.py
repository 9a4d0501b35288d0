"""The files and folders that a library follows, and what was removed from inside them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from docgrove.engine.records import Source
from docgrove.engine.store.database import (
    AT_OR_UNDER,
    Database,
    decode_path,
    encode_path,
    join_list,
    split_list,
    subtree,
)
from docgrove.engine.store.identities import Fingerprint


class Exclusion(NamedTuple):
    """A removed document. With no more than a path, it is a rule for all that is there."""

    fingerprint: Fingerprint
    # The folder, mailbox or archive with which it was removed.
    root: str | None

    @staticmethod
    def rule(path: str) -> "Exclusion":
        return Exclusion(Fingerprint(path), path)

    @property
    def is_rule(self) -> bool:
        return not (self.fingerprint.part or self.fingerprint.digest)


class Sources:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> list[Source]:
        """In order of path, so a folder comes before the sources inside it."""
        rows = self._db.rows("SELECT * FROM sources ORDER BY 1")
        return [
            Source(decode_path(path), split_list(leave_out), bool(spam), bool(images))
            for path, leave_out, spam, images, _ in rows
        ]

    def add(self, source: Source) -> None:
        self._db.run(
            "INSERT INTO sources VALUES (?1, ?2, ?3, ?4, NULL) ON CONFLICT (path) "
            "DO UPDATE SET leave_out = ?2, spam_and_trash = ?3, images = ?4",
            encode_path(source.path),
            join_list(source.leave_out),
            source.spam_and_trash,
            source.images,
        )

    def drop_under(self, path: str) -> int:
        return self._db.run(f"DELETE FROM sources WHERE {AT_OR_UNDER}", *subtree(path))

    def folder_id(self, path: str) -> str | None:
        return self._db.value("SELECT folder_id FROM sources WHERE path = ?", encode_path(path))

    def set_folder_ids(self, ids: Mapping[str, str]) -> None:
        rows = ((id_, encode_path(path)) for path, id_ in ids.items())
        update = "UPDATE sources SET folder_id = ?1 WHERE path = ?2 AND folder_id IS NOT ?1"
        self._db.run_each(update, rows)

    def exclusions(self) -> dict[Exclusion, bool]:
        """Each with whether it is known to be missing from its place."""
        found = {}
        for path, *hashes, root, missing in self._db.rows("SELECT * FROM forgotten ORDER BY rowid"):
            one = Exclusion(Fingerprint(decode_path(path), *hashes), root and decode_path(root))
            found[Exclusion.rule(one.fingerprint.path) if one.is_rule else one] = bool(missing)
        return found

    def add_exclusions(self, exclusions: Iterable[Exclusion]) -> None:
        self._insert(dict.fromkeys(exclusions, False))

    def set_exclusions(self, exclusions: Mapping[Exclusion, bool]) -> None:
        with self._db.writing():
            self._db.run("DELETE FROM forgotten")
            self._insert(exclusions)

    def _insert(self, exclusions: Mapping[Exclusion, bool]) -> None:
        rows = (
            (encode_path(one.path), *one[1:5], root and encode_path(root), missing)
            for (one, root), missing in exclusions.items()
        )
        self._db.run_each("INSERT INTO forgotten VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
