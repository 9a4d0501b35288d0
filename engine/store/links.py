"""What threads and copies are worked out from, and where the answer is kept."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from docgrove.engine.store.database import IN_LIST, Database, id_list


class Headers(NamedTuple):
    id: int
    message_id: str | None
    # Joined by newlines.
    replies_to: str
    is_reply: bool
    heading: str
    # In days.
    time: float | None
    # The writers and recipients, joined by newlines.
    people: str
    has_recipients: bool
    mailing_list: str


class Sketched(NamedTuple):
    id: int
    sketch: bytes
    tokens: int


def headers(database: Database) -> list[Headers]:
    """Of every message, by date, and by content where that leaves a tie."""
    rows = database.rows(
        "SELECT id, message_id, replies_to, is_reply, heading, "
        # A file's time does not say when its message was written.
        "iif(date_from = 'file', NULL, julianday(date)), "
        "authors || char(10) || recipients, recipients != '', mailing_list FROM documents "
        "WHERE format = 'email' ORDER BY 6, text_digest"
    )
    return list(map(Headers._make, rows))


def same_texts(database: Database) -> list[list[int]]:
    sets = database.column(
        "SELECT group_concat(id) FROM documents GROUP BY text_digest HAVING count(*) > 1"
    )
    return [list(map(int, ids.split(","))) for ids in sets]


def sketches(database: Database) -> list[Sketched]:
    """One for each distinct text that is not a message."""
    ids = database.column(
        "SELECT min(id) FROM documents WHERE format != 'email' GROUP BY text_digest"
    )
    rows = database.rows(
        f"SELECT id, sketch, length(tokens) / 4 FROM tokens WHERE id {IN_LIST} AND sketch NOT NULL",
        id_list(ids),
    )
    return list(map(Sketched._make, rows))


def save(database: Database, link: Literal["thread", "copy_of"], new: Mapping[int, int]) -> None:
    """Documents that are not in `new` have no such link."""
    with database.writing():
        old = dict(database.rows(f"SELECT id, {link} FROM documents WHERE {link} IS NOT NULL"))
        changed = {id_ for id_, _ in old.items() ^ new.items()}
        rows = ((new.get(id_), id_) for id_ in sorted(changed))
        database.run_each(f"UPDATE documents SET {link} = ? WHERE id = ?", rows)
