"""The queries behind the list, its filters and the timeline.

Each answers in one row, or one a page: Python takes its interpreter lock again for every row that
it fetches, and the window's thread needs that lock.
"""

import json
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.records import ListView
from docgrove.engine.store.database import IN_LIST, Database, decode_path, id_list

_PAGE = 4000
_DAY = "substr(d.date, 1, 10)"
_JULIAN_1970 = 2440587.5
# An attachment keeps its own row. A copy of a message folds into that message's thread.
_FAMILY = (
    "coalesce(iif(d.parent IS NULL, d.thread, NULL), (SELECT iif(parent IS NULL, thread, NULL) "
    "FROM documents WHERE id = d.copy_of), d.copy_of, d.id)"
)
# What tells where a document comes from.
_ORIGIN = (
    "iif(d.format = 'email' OR d.parent NOT NULL, 'from', iif(d.site != '', 'site', 'folder'))"
)
COLUMNS = {
    "title": "d.title",
    "from": "d.authors",
    "type": "d.format",
    # By the day as the list shows it, which is the writer's, and then by the moment.
    "date": f"coalesce({_DAY} || datetime(d.date), '')",
    "people": "d.authors || char(10) || d.recipients",
}


def passing(db: Database, ids: Collection[int] | None, view: ListView) -> NDArray[np.int64]:
    """A row of id and family for each document of the view's formats and dates, in order."""
    tests = {
        f"d.format {IN_LIST}": json.dumps(view.formats) if view.formats else None,
        f"{_DAY} >= ?": view.since,
        f"{_DAY} <= ?": view.until,
    }
    return _pairs(db, ids, _FAMILY, {test: value for test, value in tests.items() if value})


def days(db: Database, ids: Collection[int]) -> NDArray[np.int64]:
    """A row of id and days since 1970 for each document that has a date."""
    return _pairs(db, ids, f"CAST(julianday({_DAY}) - {_JULIAN_1970} AS INTEGER)", {})


def pages(db: Database, ids: Sequence[int], column: str) -> Iterator[list[str]]:
    """One of `COLUMNS` for documents that exist, in their order, a few thousand at a time."""
    for start in range(0, len(ids), _PAGE):
        source, parameters = _source(ids[start : start + _PAGE])
        page = db.value(f"SELECT json_group_array({COLUMNS[column]}) FROM {source}", *parameters)
        yield json.loads(page)


def origins(db: Database, ids: Collection[int] | None) -> tuple[dict[str, int], list[str]]:
    """How many are of each kind of `_ORIGIN`, and the paths of the files among them."""
    source, parameters = _source(ids)
    kinds = db.rows(f"SELECT {_ORIGIN}, count(*) FROM {source} GROUP BY 1", *parameters)
    files = f"SELECT file FROM {source} WHERE {_ORIGIN} = 'folder'"
    joined = f"SELECT CAST(group_concat(path, x'00') AS BLOB) FROM files WHERE id IN ({files})"
    paths = db.value(joined, *parameters)
    return dict(kinds), decode_path(paths).split("\0") if paths else []


def places(db: Database, ids: Sequence[int]) -> Iterator[tuple[str | None, str, str | None]]:
    """For each: its sender or site if that is its origin, its path, and its part."""
    source, parameters = _source(ids)
    rows = db.rows(
        f"SELECT CASE {_ORIGIN} WHEN 'from' THEN authors WHEN 'site' THEN site END, path, part "
        f"FROM {source} CROSS JOIN files f ON f.id = d.file",
        *parameters,
    )
    return ((origin, decode_path(path), part) for origin, path, part in rows)


def formats(db: Database, ids: Collection[int] | None) -> list[tuple[str, int]]:
    source, parameters = _source(ids)
    query = f"SELECT d.format, count(*) FROM {source} GROUP BY 1 ORDER BY 2 DESC, 1"
    return db.rows(query, *parameters)


def years(db: Database, ids: Collection[int] | None) -> list[tuple[int, int]]:
    source, parameters = _source(ids)
    return db.rows(
        f"SELECT CAST(substr(d.date, 1, 4) AS INTEGER), count(*) FROM {source} "
        "WHERE d.date IS NOT NULL GROUP BY 1 ORDER BY 1 DESC",
        *parameters,
    )


def _pairs(
    db: Database, ids: Collection[int] | None, second: str, tests: dict[str, str]
) -> NDArray[np.int64]:
    """A document whose `second` is null is left out."""
    source, parameters = _source(ids)
    numbers = db.value(
        f"SELECT group_concat(d.id || ',' || ({second})) FROM {source} "
        f"WHERE {' AND '.join(tests) or 'true'}",
        *parameters,
        *tests.values(),
    )
    return np.fromstring(numbers or "", np.int64, sep=",").reshape(-1, 2)


def _source(ids: Collection[int] | None) -> tuple[str, list[str]]:
    if ids is None:
        return "documents d", []
    # CROSS JOIN makes SQLite follow the list, and so keep its order.
    return "json_each(?) wanted CROSS JOIN documents d ON d.id = wanted.value", [id_list(ids)]
