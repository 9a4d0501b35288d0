"""The library's vocabulary: the number under which each spelling stands in stored tokens."""

import json
from collections.abc import Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.store.database import IN_LIST, Database, id_list
from docgrove.engine.text.corpus import BREAK, WORD_MASK

TOKEN = np.dtype("<u4")
_MOST_REMEMBERED = 500_000


class Numberer:
    """Numbers words during one import, which must be the only writer of words."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._known = {"": BREAK}
        self._last: int = database.value("SELECT coalesce(max(id), 0) FROM words")
        self._knows_all = self._last == 0

    def numbers(self, words: Sequence[str]) -> NDArray[np.uint32]:
        if len(self._known) > _MOST_REMEMBERED:
            self._known, self._knows_all = {"": BREAK}, False
        known = self._known
        numbers = np.fromiter(map(known.get, words, repeat(-1)), np.int64, len(words))
        unknown = np.flatnonzero(numbers < 0)
        strangers = [words[place] for place in unknown.tolist()]
        new = sorted(set(strangers))
        if not self._knows_all:
            asked = json.dumps(new, ensure_ascii=False)
            known.update(self._db.rows(f"SELECT word, id FROM words WHERE word {IN_LIST}", asked))
            new = [word for word in new if word not in known]
        self._db.run(
            "INSERT INTO words SELECT ? + key, value FROM json_each(?)",
            self._last + 1,
            json.dumps(new, ensure_ascii=False),
        )
        known.update(zip(new, range(self._last + 1, self._last + 1 + len(new)), strict=True))
        self._last += len(new)
        numbers[unknown] = [known[word] for word in strangers]
        return numbers.astype(np.uint32)


def spellings(database: Database, ids: NDArray[np.int64]) -> tuple[list[str], NDArray[np.int64]]:
    """The words with those ids, sorted, and their ids in that order."""
    words, numbers = database.rows(
        "SELECT group_concat(word, char(10)), group_concat(id) FROM "
        f"(SELECT word, id FROM words WHERE id {IN_LIST} ORDER BY word)",
        id_list(ids.tolist()),
    )[0]
    if words is None:
        return [], ids[:0]
    return words.split("\n"), np.array(numbers.split(","), dtype=np.int64)


def purge_unused(database: Database) -> set[str]:
    """Deletes the words that no document has any more, and gives them."""
    with database.writing():
        used = np.zeros(database.value("SELECT coalesce(max(id), 0) + 1 FROM words"), dtype=bool)
        for (tokens,) in database.stream("SELECT tokens FROM tokens"):
            used[np.frombuffer(tokens, TOKEN) & WORD_MASK] = True
        unused = id_list(np.flatnonzero(~used).tolist())
        gone = set(database.column(f"SELECT word FROM words WHERE id {IN_LIST}", unused))
        database.run(f"DELETE FROM words WHERE id {IN_LIST}", unused)
        return gone


def everything(database: Database) -> list[str]:
    return database.column("SELECT word FROM words")
