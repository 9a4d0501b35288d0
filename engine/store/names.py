"""The queries behind search by name: of folders, mailing lists, labels and what was not read."""

import json
import os
from collections.abc import Mapping

from docgrove.engine.records import Skipped
from docgrove.engine.store.database import IN_LIST, Database, decode_path, encode_path, split_list
from docgrove.importers.clutter import RULES, Rule
from docgrove.importers.mail.folders import folder_name

# Each name with the documents that go by it.
Named = Mapping[str, list[int]]

# Strips from a path's end all that is not a separator. SQLite keeps bytes that are not UTF-8.
_FOLDER = "CAST(rtrim(path, replace(path, ?1, '')) AS BLOB)"
# Clutter, secrets and whatever the user keeps out are not found, even by name.
_HIDDEN = json.dumps(sorted(RULES - {Rule.PICTURE}))


def spellings(db: Database, first: str, last: str) -> str:
    """The documents' words that start with a character in that range, one a line."""
    query = "SELECT group_concat(word, char(10)) FROM words WHERE word >= ? AND word < ?"
    return db.value(query, first, chr(ord(last) + 1)) or ""


def folders(db: Database) -> Named:
    """The folders that hold documents, each with a separator at its end."""
    rows = db.rows(
        f"SELECT {_FOLDER}, json_group_array(document) FROM locations "
        "JOIN files f ON f.id = file GROUP BY 1",
        os.sep,
    )
    return {decode_path(folder): json.loads(ids) for folder, ids in rows}


def with_path_ending(db: Database, end: str) -> list[int]:
    files = "SELECT id FROM files WHERE substr(path, -length(?1)) = ?1"
    return db.column(f"SELECT document FROM locations WHERE file IN ({files})", encode_path(end))


def with_extension(db: Database, extension: str) -> list[int]:
    """In any case. An attachment, or a member of an archive, goes by its own name."""
    name = "coalesce(d.part, CAST(f.path AS TEXT))"
    return db.column(
        "SELECT d.id FROM documents d JOIN files f ON f.id = d.file "
        f"WHERE lower(substr({name}, -length(?1))) = lower(?1)",
        f".{extension}",
    )


def senders(db: Database) -> Named:
    return _grouped(db, "authors")


def mailing_lists(db: Database) -> Named:
    return _grouped(db, "mailing_list")


def sites(db: Database) -> Named:
    return _grouped(db, "site")


def labels(db: Database) -> Named:
    """A mail folder is a label too: over IMAP, Gmail's labels are folders."""
    rows = db.rows(
        "SELECT min(path), min(l.part), l.labels, json_group_array(document) FROM locations l "
        "JOIN documents d ON d.id = document JOIN files f ON f.id = l.file WHERE format = 'email' "
        f"GROUP BY 3, iif(l.part IS NULL, {_FOLDER}, path)",
        os.sep,
    )
    found: dict[str, list[int]] = {}
    for path, part, stored, ids in rows:
        for label in split_list(stored) or [folder_name(decode_path(path), part)]:
            found.setdefault(label, []).extend(json.loads(ids))
    return found


def unread_attachments(db: Database) -> list[tuple[str, int]]:
    """The name of each, with the document that it is attached to."""
    skips = db.rows(
        f"SELECT file, part FROM skips WHERE part NOT NULL AND reason NOT {IN_LIST}", _HIDDEN
    )
    found = []
    with db.reading():
        for file, part in skips:
            holder, _, name = part.rpartition("/")
            query = "SELECT id FROM documents WHERE file = ? AND part IS ?"
            found += [(name, id_) for id_ in db.column(query, file, holder or None)]
    return found


def with_attachments(db: Database) -> set[int]:
    read = db.column("SELECT parent FROM documents WHERE parent NOT NULL")
    return {*read, *(id_ for _, id_ in unread_attachments(db))}


def unread_files(db: Database) -> list[Skipped]:
    rows = db.rows(
        "SELECT path, min(reason) FROM (SELECT path, reason FROM skips JOIN files ON id = file "
        "WHERE part IS NULL AND NOT EXISTS (SELECT 1 FROM documents d WHERE d.file = skips.file) "
        f"UNION ALL SELECT path, reason FROM unreachable) WHERE reason NOT {IN_LIST} GROUP BY path",
        _HIDDEN,
    )
    return [Skipped(decode_path(path), reason) for path, reason in rows]


def _grouped(db: Database, column: str) -> Named:
    query = f"SELECT {column}, json_group_array(id) FROM documents WHERE {column} != '' GROUP BY 1"
    return {name: json.loads(ids) for name, ids in db.rows(query)}
