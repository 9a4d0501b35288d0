"""Where each document lies."""

from typing import NamedTuple

from docgrove.engine.store.database import Database, decode_path, split_list


class Location(NamedTuple):
    id: int
    path: str
    part: str | None
    parent: int | None
    is_mail: bool
    labels: tuple[str, ...]


def locations(database: Database) -> list[Location]:
    """In order of path, and a message before its attachments."""
    rows = database.rows(
        "SELECT d.id, path, part, parent, format = 'email', labels FROM files f "
        "JOIN documents d ON d.file = f.id ORDER BY path, part"
    )
    return [
        Location(id_, decode_path(path), part, parent, bool(is_mail), split_list(labels))
        for id_, path, part, parent, is_mail, labels in rows
    ]
