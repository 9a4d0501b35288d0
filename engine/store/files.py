"""What is known of each file: how it looked when it was read, and what in it was skipped."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from docgrove.engine.records import LeftOut, Skipped
from docgrove.engine.store.database import (
    AT_OR_UNDER,
    IN_LIST,
    LOCATED,
    Database,
    decode_path,
    encode_path,
    id_list,
    subtree,
)
from docgrove.importers.clutter import RULES, Rule
from docgrove.importers.document import AWAITS_OCR, Piece, Skip

_RULES = json.dumps(sorted(RULES))
# What these rules leave out is still the user's own, and has a folder where it belongs.
_FILEABLE = json.dumps([Rule.PICTURE, Rule.SECRET, Rule.EMPTY])
_UNREAD = (
    "SELECT * FROM (SELECT path, reason, part FROM skips JOIN files ON id = file "
    "UNION ALL SELECT path, reason, NULL FROM unreachable)"
)
# What was removed and is still in a source. A rule stands for all that is under it.
_REMOVED = (
    "SELECT f.path, ?, nullif(part, '') FROM forgotten f JOIN sources s "
    "WHERE NOT missing AND instr(f.path, s.path) = 1 "
    "AND (digest IS NULL OR root IS NULL OR instr(f.path, root) != 1)"
)


class KnownFile(NamedTuple):
    id: int
    size: int
    stamp: int
    reader: str
    complete: bool


class Files:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> dict[str, KnownFile]:
        rows = self._db.rows("SELECT path, id, size, stamp, reader, complete FROM files")
        return {decode_path(row[0]): KnownFile._make(row[1:]) for row in rows}

    def under(self, path: str) -> list[int]:
        return self._db.column(f"SELECT id FROM files WHERE {AT_OR_UNDER}", *subtree(path))

    def has(self, path: str) -> bool:
        return self.id_of(path) is not None

    def id_of(self, path: str) -> int:
        return self._db.value("SELECT id FROM files WHERE path = ?", encode_path(path))

    def last_id(self) -> int:
        return self._db.value("SELECT coalesce(max(id), 0) FROM files")

    def record(self, path: str, size: int, stamp: int, reader: str, complete: bool) -> int:
        self._db.rows(
            "INSERT INTO files VALUES (NULL, ?1, ?2, ?3, ?4, ?5) ON CONFLICT (path) "
            "DO UPDATE SET size = ?2, stamp = ?3, reader = ?4, complete = ?5",
            *(encode_path(path), size, stamp, reader, complete),
        )
        return self.id_of(path)

    def relocate(self, paths: Mapping[str, str]) -> None:
        rows = ((encode_path(new), encode_path(old)) for old, new in paths.items())
        self._db.run_each("UPDATE files SET path = ? WHERE path = ?", rows)

    def follow(self, old: str, new: str, stamp: int) -> None:
        """For a file that Docgrove has moved itself, and so need not read again."""
        update = "UPDATE files SET path = ?, stamp = ? WHERE path = ?"
        self._db.run(update, encode_path(new), stamp, encode_path(old))
        removed = "UPDATE forgotten SET path = ? WHERE path = ? AND part != '' AND NOT missing"
        self._db.run(removed, encode_path(new), encode_path(old))

    def follow_unreachable(self, old: str, new: str) -> None:
        update = "UPDATE OR REPLACE unreachable SET path = ? WHERE path = ?"
        self._db.run(update, encode_path(new), encode_path(old))

    def delete(self, files: Collection[int]) -> None:
        """Their documents must have been deleted or moved first."""
        self._db.run(f"DELETE FROM files WHERE id {IN_LIST}", id_list(files))

    def delete_if_emptied(self, files: Collection[int]) -> None:
        """Those whose documents have all turned up elsewhere."""
        self._db.run(
            f"DELETE FROM files WHERE id {IN_LIST} AND id NOT IN (SELECT file FROM documents)",
            id_list(files),
        )

    def pieces(self, file: int) -> dict[bytes, Piece]:
        rows = self._db.rows("SELECT key, offset, length FROM pieces WHERE file = ?", file)
        return {row[0]: Piece(*row) for row in rows}

    def piece_of(self, document: int) -> Piece | None:
        rows = self._db.rows(
            "SELECT key, offset, length FROM documents d "
            "JOIN pieces p ON p.file = d.file AND p.key = d.piece WHERE d.id = ?",
            document,
        )
        return Piece(*rows[0]) if rows else None

    def record_pieces(self, file: int, pieces: Iterable[Piece]) -> None:
        self._db.run_each(
            "INSERT OR REPLACE INTO pieces VALUES (?, ?, ?, ?)",
            ((file, piece.key, piece.offset, piece.length) for piece in pieces),
        )

    def drop_pieces(self, file: int, keys: Collection[bytes]) -> None:
        rows = [(file, key) for key in keys]
        with self._db.writing():
            self._db.run_each("DELETE FROM pieces WHERE file = ? AND key = ?", rows)
            self._db.run_each("DELETE FROM skips WHERE file = ? AND piece = ?", rows)

    def drop_all_pieces(self, file: int) -> None:
        """Its documents go missing at the end of the next pass, unless that reads them again."""
        with self._db.writing():
            self.drop_pieces(file, self.pieces(file))
            for table in LOCATED:
                update = f"UPDATE {table} SET piece = NULL WHERE file = ? AND piece NOT NULL"
                self._db.run(update, file)

    def clear_skips(self, file: int, piece: bytes | None) -> list[str]:
        """Gives their reasons."""
        skips = "FROM skips WHERE file = ? AND piece IS ?"
        if reasons := self._db.column(f"SELECT reason {skips}", file, piece):
            self._db.run(f"DELETE {skips}", file, piece)
        return reasons

    def record_skips(self, file: int, piece: bytes | None, skips: Iterable[Skip]) -> None:
        rows = ((file, piece, skip.part, skip.reason) for skip in skips)
        self._db.run_each("INSERT INTO skips VALUES (?, ?, ?, ?)", rows)

    def set_unreachable(self, reasons: Mapping[str, str]) -> None:
        with self._db.writing():
            self._db.run("DELETE FROM unreachable")
            rows = ((encode_path(path), reason) for path, reason in reasons.items())
            self._db.run_each("INSERT INTO unreachable VALUES (?, ?)", rows)

    def drop_unreachable_under(self, path: str) -> int:
        return self._db.run(f"DELETE FROM unreachable WHERE {AT_OR_UNDER}", *subtree(path))

    def skipped(self) -> list[Skipped]:
        rows = self._db.rows(f"{_UNREAD} WHERE reason NOT {IN_LIST} ORDER BY 1, 3", _RULES)
        return [Skipped(decode_path(path), reason, part) for path, reason, part in rows]

    def left_out(self) -> list[LeftOut]:
        rows = self._db.rows(
            f"{_UNREAD} WHERE reason {IN_LIST} UNION {_REMOVED} ORDER BY 1, 3", _RULES, Rule.REMOVED
        )
        return [LeftOut(decode_path(path), rule, part) for path, rule, part in rows]

    def unread_under(self, path: str) -> dict[str, str]:
        """The pictures and other files of the user's that gave no document, with the reason."""
        rows = self._db.rows(
            f"SELECT path, reason FROM unreachable WHERE {AT_OR_UNDER} AND reason {IN_LIST} "
            "UNION ALL SELECT path, min(reason) FROM skips JOIN files f ON f.id = file "
            f"WHERE {AT_OR_UNDER} AND (reason {IN_LIST} OR reason NOT {IN_LIST}) AND reason != ? "
            "AND NOT EXISTS (SELECT 1 FROM documents d WHERE d.file = f.id) "
            "AND NOT EXISTS (SELECT 1 FROM other_locations o WHERE o.file = f.id) GROUP BY f.id",
            *(*subtree(path), _FILEABLE, *subtree(path), _FILEABLE, _RULES, AWAITS_OCR),
        )
        return {decode_path(path): reason for path, reason in rows}

    def skipped_for(self, reason: str) -> list[tuple[str, Piece | None]]:
        """The files and messages that hold a skip with just this reason."""
        rows = self._db.rows(
            "SELECT DISTINCT path, key, offset, length FROM skips s JOIN files f ON f.id = s.file "
            "LEFT JOIN pieces p ON p.file = s.file AND p.key = s.piece WHERE reason = ?",
            reason,
        )
        return [(decode_path(row[0]), Piece(*row[1:]) if row[1] else None) for row in rows]

    def retry_skipped(self) -> None:
        """Makes the next import read whatever holds a skip."""
        failed = f"FROM skips WHERE reason NOT {IN_LIST}"
        with self._db.writing():
            for statement in (
                f"UPDATE files SET complete = 0 WHERE id IN (SELECT file {failed})",
                f"DELETE FROM pieces WHERE (file, key) IN (SELECT file, piece {failed})",
                f"DELETE FROM skips WHERE (file, piece) IN (SELECT file, piece {failed})",
            ):
                self._db.run(statement, _RULES)

    def read_again(self, paths: Iterable[str], *, known_messages: bool = True) -> None:
        """Makes the next import read these files, however they look."""
        with self._db.writing():
            for file in filter(None, map(self.id_of, paths)):
                self._db.run("UPDATE files SET complete = 0 WHERE id = ?", file)
                if known_messages:
                    self.drop_all_pieces(file)
