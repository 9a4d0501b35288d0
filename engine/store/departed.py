"""Documents that an edit names but whose file is gone, so that the edit holds if they come back.

Nothing of their text is kept: only where they were, and hashes.
"""

from collections.abc import Collection
from typing import NamedTuple

from docgrove.engine.store.columns import AT_OR_UNDER, UNPLACED, subtree
from docgrove.engine.store.database import IN_LIST, Database, id_list

_TRAITS = (
    "SELECT documents.id, path, part, digest, message_id, sketch "
    "FROM documents JOIN tokens USING (id) JOIN files ON files.id = file"
)


class Traits(NamedTuple):
    """What a document is recognised by."""

    id: int
    path: bytes
    part: str | None
    digest: bytes
    message_id: str | None
    sketch: bytes | None


class Departed:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> list[Traits]:
        """The highest id first."""
        return list(map(Traits._make, self._db.rows("SELECT * FROM departed ORDER BY id DESC")))

    def newcomers(self) -> list[Traits]:
        """The documents that have not been placed yet."""
        rows = self._db.rows(f"{_TRAITS} WHERE {UNPLACED} ORDER BY documents.id")
        return list(map(Traits._make, rows))

    def note_missing(self, among: Collection[int]) -> None:
        self._db.run(
            f"INSERT OR REPLACE INTO departed {_TRAITS} WHERE missing AND documents.id {IN_LIST}",
            id_list(among),
        )

    def drop(self, ids: Collection[int]) -> None:
        self._db.run(f"DELETE FROM departed WHERE id {IN_LIST}", id_list(ids))

    def drop_under(self, path: str) -> None:
        self._db.run(f"DELETE FROM departed WHERE {AT_OR_UNDER}", *subtree(path))
