"""The list of documents: filtered, sorted and folded."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.store import listing as queries
from engine.store.store import Store
from engine.views.names import plain_letters
from engine.views.people import join_spellings
from engine.views.records import Facets, Listing, ListView

_KEY_BYTES = 96
_NUMBER = re.compile(r"[0-9]+")
_OPENING_MARKS = re.compile(r"\0[^\w\0]+(?=\w)")
_known_people: WeakKeyDictionary[Store, tuple[object, dict[str, str]]] = WeakKeyDictionary()


def listing(store: Store, ids: Sequence[int] | None, view: ListView) -> Listing:
    """The rows for `ids`, or for the whole library. A family's first row stands for it."""
    with store.db.reading():
        rows = queries.passing(store.db, ids, view)
        if view.correspondent:
            involved = _involved(store, rows[:, 0].tolist())
            rows = rows[np.fromiter((view.correspondent in names for names in involved), bool)]
        if view.sort and len(rows):
            rows = rows[_order(store, rows[:, 0].tolist(), view.sort, view.descending)]
    return _folded(rows[:, 0], rows[:, 1]) if view.fold else Listing(rows[:, 0].tolist())


def facets(store: Store, ids: Sequence[int] | None) -> Facets:
    """Formats and correspondents come commonest first, and years latest first."""
    people: Counter[str] = Counter()
    with store.db.reading():
        for names in _involved(store, _existing(store, ids)):
            people.update(names)
        return Facets(
            queries.formats(store.db, ids), queries.years(store.db, ids), people.most_common()
        )


def _existing(store: Store, ids: Sequence[int] | None) -> list[int]:
    return queries.passing(store.db, ids, ListView())[:, 0].tolist()


def _spellings(store: Store, ids: Sequence[int]) -> Iterator[list[str]]:
    for page in queries.pages(store.db, ids, "people"):
        for people in page:
            yield [spelling for spelling in people.split("\n") if spelling]


def _involved(store: Store, ids: Sequence[int]) -> Iterator[dict[str, None]]:
    """For each document, the people who wrote it or were sent it, each once."""
    names = _people(store)
    for spellings in _spellings(store, ids):
        yield dict.fromkeys(names[spelling] for spelling in spellings)


def _people(store: Store) -> dict[str, str]:
    """Joined over the whole library, so that a person has one name in every group and search."""
    state = store.settings.get("last revision"), store.documents.count()
    known = _known_people.get(store)
    if not known or known[0] != state:
        everyone = _spellings(store, _existing(store, None))
        counts = Counter(spelling for spellings in everyone for spelling in spellings)
        known = _known_people[store] = state, join_spellings(counts)
    return known[1]


def _order(store: Store, ids: Sequence[int], column: str, descending: bool) -> NDArray[np.intp]:
    """Ties keep their order and blanks come last, whichever way the sort runs."""
    pages = queries.pages(store.db, ids, column)
    if column in ("title", "from"):
        pages = map(_as_filed, pages)
    keys = np.concatenate(
        [np.array([value.encode() for value in page], f"S{_KEY_BYTES}") for page in pages]
    )
    if descending:
        return (len(keys) - 1 - np.argsort(keys[::-1], kind="stable"))[::-1]
    return np.roll(np.argsort(keys, kind="stable"), -np.count_nonzero(keys == b""))


def _as_filed(texts: list[str]) -> list[str]:
    """Keys that ignore case, accents and opening quotes, and put "Part 9" before "Part 10"."""
    joined = _OPENING_MARKS.sub("\0", plain_letters("\0" + "\0".join(texts)))
    return _NUMBER.sub(lambda number: number[0].zfill(10), joined).split("\0")[1:]


def _folded(ids: NDArray[np.int64], families: NDArray[np.int64]) -> Listing:
    _, firsts, sizes = np.unique(families, return_index=True, return_counts=True)
    by_family = ids[np.argsort(families, kind="stable")].tolist()
    folded = {
        by_family[start]: tuple(by_family[start + 1 : end])
        for start, end in pairwise([0, *np.cumsum(sizes).tolist()])
        if end - start > 1
    }
    return Listing(ids[np.sort(firsts)].tolist(), folded)
