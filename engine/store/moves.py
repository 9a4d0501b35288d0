"""The journal of moves: each row is written before its file is touched."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from docgrove.engine.store.database import Database, decode_path, encode_path


@dataclass(frozen=True, slots=True)
class FileMove:
    # The document, or the first of those in the file. 0 for a file that holds none.
    id: int
    source: str
    target: str
    # Names its carrier in `filing.journal`. It is part of the stored format.
    kind: str = "file"
    # JSON by which the carrier knows the file again, such as its size and time.
    details: Mapping[str, Any] = field(default_factory=dict)

    def reversed(self) -> "FileMove":
        return replace(self, source=self.target, target=self.source)


class Moves:
    """Each belongs to an edit, and has a position in it."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def record(self, edit: int, moves: Sequence[FileMove]) -> None:
        with self._db.writing():
            self._db.run(
                "DELETE FROM moves WHERE edit = ? OR edit NOT IN (SELECT id FROM edits)", edit
            )
            self.update(edit, dict(enumerate(moves)), done=False)

    def update(self, edit: int, moves: Mapping[int, FileMove], *, done: bool) -> None:
        self._db.run_each(
            "INSERT OR REPLACE INTO moves VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            ((edit, position, *_columns(move), done) for position, move in moves.items()),
        )

    def of(self, edit: int, *, done: bool) -> dict[int, FileMove]:
        """By position: those that have been made, or else those that have not."""
        rows = self._db.rows(
            "SELECT position, document, source, target, kind, details FROM moves "
            "WHERE edit = ? AND done = ? ORDER BY position",
            *(edit, done),
        )
        return {
            position: FileMove(id_, decode_path(old), decode_path(new), kind, json.loads(details))
            for position, id_, old, new, kind, details in rows
        }

    def with_heirs(self) -> set[int]:
        """The trashed documents whose edits the copy that was kept has taken over."""
        query = "SELECT document FROM moves WHERE done AND json_extract(details, '$.heir')"
        return set(self._db.column(query))

    def discard(self, edit: int) -> None:
        """Takes a filing that moved nothing out of the history."""
        with self._db.writing():
            self._db.run("DELETE FROM moves WHERE edit = ?", edit)
            self._db.run("DELETE FROM edits WHERE id = ?", edit)


def _columns(move: FileMove) -> tuple[object, ...]:
    paths = encode_path(move.source), encode_path(move.target)
    return move.id, *paths, move.kind, json.dumps(move.details)
