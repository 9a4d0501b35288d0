"""Where each document lies. A message may lie in several folders, and its attachments with it.

One location is in the document's own row, and the rest are in `other_locations`.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from docgrove.engine.records import Entry
from docgrove.engine.store.database import (
    IN_LIST,
    Database,
    Settings,
    decode_path,
    id_list,
    split_list,
)

_COLUMNS = "file, piece, part, digest, labels, flags"
# What is compared to tell whether a location has changed.
_SHOWN = "file, part, labels, flags"


class Location(NamedTuple):
    id: int
    path: str
    part: str | None
    parent: int | None
    is_mail: bool
    labels: tuple[str, ...]
    flags: str | None


class Locations:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._db = database
        self._settings = settings

    def all(self) -> list[Location]:
        """In order of path, and a message before its attachments."""
        return self._select("locations")

    def others(self) -> list[Location]:
        """Those that are not in their document's own row."""
        return self._select("other_locations")

    def of(self, ids: Iterable[int]) -> dict[int, list[Location]]:
        found = defaultdict(list)
        for one in self._select(
            f"(SELECT * FROM locations WHERE document {IN_LIST})", id_list(ids)
        ):
            found[one.id].append(one)
        return dict(found)

    def at_hand(self, entry: Entry) -> tuple[str, str | None]:
        """Its path and part or, if that file is out of reach, those of a copy that is not."""
        if not os.path.exists(entry.path):
            for one in self.of([entry.id]).get(entry.id, ()):
                if os.path.exists(one.path):
                    return one.path, one.part
        return entry.path, entry.part

    def others_in(self, files: Iterable[int]) -> list[tuple[int, str]]:
        """The document and the path of each of the other locations in those files."""
        source = f"(SELECT * FROM other_locations WHERE file {IN_LIST})"
        return [(one.id, one.path) for one in self._select(source, id_list(files))]

    def with_flag(self, flag: str, *, is_set: bool = True) -> list[int]:
        """A flag is set if any location has it. Those that keep no flags are in neither answer."""
        return self._db.column(
            "SELECT document FROM locations WHERE flags NOT NULL GROUP BY 1 "
            "HAVING max(instr(flags, ?) > 0) = ?",
            *(flag, is_set),
        )

    def same_messages(self) -> list[list[tuple[int, bytes]]]:
        """Each set of documents that are one message, with their digests."""
        rows = self._db.rows(
            "SELECT message_key, id, digest FROM documents WHERE NOT missing AND message_key IN "
            "(SELECT message_key FROM documents WHERE message_key NOT NULL GROUP BY 1 "
            "HAVING count(*) > 1) ORDER BY 1"
        )
        return [[row[1:] for row in same] for _, same in groupby(rows, itemgetter(0))]

    def absorb(self, keepers: Mapping[int, int]) -> set[tuple[int, object]]:
        """Each document becomes a location of its keeper. Gives those locations."""
        rows = self._db.rows(
            f"SELECT id, {_SHOWN} FROM documents WHERE id {IN_LIST}", id_list(keepers)
        )
        for statement in (
            "DELETE FROM other_locations WHERE document = ?2 AND EXISTS (SELECT 1 FROM documents d "
            "WHERE id = ?1 AND d.file = other_locations.file AND d.part IS other_locations.part)",
            f"INSERT INTO other_locations SELECT ?2, {_COLUMNS}, 0 FROM documents WHERE id = ?1",
            "UPDATE other_locations SET document = ?2 WHERE document = ?1",
            "UPDATE documents SET parent = ?2 WHERE parent = ?1",
        ):
            self._db.run_each(statement, keepers.items())
        self._db.run(f"DELETE FROM documents WHERE id {IN_LIST}", id_list(keepers))
        return {(keepers[row[0]], row[1:]) for row in rows}

    def drop_missing(self) -> set[tuple[int, object]]:
        """Gives them. A document stays missing only if it has no location left."""
        lost = self._db.rows(f"SELECT document, {_SHOWN} FROM other_locations WHERE missing")
        self._db.run("DELETE FROM other_locations WHERE missing")
        moved = self._promote(self._db.column("SELECT id FROM documents WHERE missing"))
        return {*((row[0], row[1:]) for row in lost), *((id_, None) for id_ in moved)}

    def leave(self, files: Collection[int]) -> None:
        """Takes out of those files each document that also lies in another."""
        listed = id_list(files)
        staying = self._db.column(
            f"SELECT document FROM locations WHERE file {IN_LIST} "
            f"INTERSECT SELECT document FROM locations WHERE file NOT {IN_LIST}",
            *(listed, listed),
        )
        among, chosen = f"{IN_LIST} AND file {IN_LIST}", (id_list(staying), listed)
        self._db.run(f"DELETE FROM other_locations WHERE document {among}", *chosen)
        self._promote(self._db.column(f"SELECT id FROM documents WHERE id {among}", *chosen))
        self.revise(staying)

    def revise(self, ids: Collection[int]) -> None:
        """What is derived from their folders and flags is out of date."""
        if ids:
            revisions = self._settings.take_numbers("last revision", len(ids))
            update = "UPDATE documents SET revision = ? WHERE id = ?"
            self._db.run_each(update, zip(revisions, sorted(ids), strict=True))

    def _promote(self, ids: Iterable[int]) -> list[int]:
        """Gives each of them that has another location that one for its own."""
        pairs = self._db.rows(
            f"SELECT document, min(rowid) FROM other_locations WHERE document {IN_LIST} GROUP BY 1",
            id_list(ids),
        )
        self._db.run_each(
            f"UPDATE documents SET ({_COLUMNS}, missing) = "
            f"(SELECT {_COLUMNS}, missing FROM other_locations WHERE rowid = ?2) WHERE id = ?1",
            pairs,
        )
        self._db.run_each("DELETE FROM other_locations WHERE document = ? AND rowid = ?", pairs)
        return [id_ for id_, _ in pairs]

    def _select(self, source: str, *parameters: object) -> list[Location]:
        rows = self._db.rows(
            f"SELECT d.id, path, l.part, parent, format = 'email', l.labels, l.flags "
            f"FROM {source} l JOIN documents d ON d.id = document JOIN files f ON f.id = l.file "
            "ORDER BY 2, 3",
            *parameters,
        )
        return [
            Location(id_, decode_path(path), part, parent, bool(mail), split_list(labels), flags)
            for id_, path, part, parent, mail, labels, flags in rows
        ]
