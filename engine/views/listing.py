"""The list of documents: filtered, sorted and folded."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.records import ListView
from docgrove.engine.store import listing as queries
from docgrove.engine.store.database import Pending
from docgrove.engine.store.store import Store
from docgrove.engine.views.paths import folder_names
from docgrove.engine.views.people import join_spellings, plain_letters
from docgrove.engine.views.records import Facets, Listing

_KEY_BYTES = 96
_NUMBER = re.compile(r"[0-9]+")
_OPENING_MARKS = re.compile(r"\0[^\w\0]+(?=\w)")
_last_whole: WeakKeyDictionary[Store, tuple[object, Listing]] = WeakKeyDictionary()
_known_names: WeakKeyDictionary[Store, tuple[object, dict[str, str]]] = WeakKeyDictionary()


def listing(store: Store, ids: Sequence[int] | None, view: ListView) -> Listing:
    """The rows for `ids`, or for the whole library. A family's first row stands for it."""
    if ids is not None:
        return _listing(store, ids, view)
    # The window comes back to this one after every search.
    # An edit may have moved files to other folders.
    changes = [store.settings.get(key) for key in (Pending.LINKS, Pending.MOVES)]
    state = _contents(store), changes, store.edits.next_to(undo=True), view
    known = _last_whole.get(store)
    if not known or known[0] != state:
        known = _last_whole[store] = state, _listing(store, None, view)
    return known[1]


def _listing(store: Store, ids: Sequence[int] | None, view: ListView) -> Listing:
    with store.db.reading():
        rising, positions = _rising(ids)
        rows = queries.passing(store.db, rising, view)
        if view.correspondent:
            rows = rows[_involving(store, rows[:, 0].tolist(), view.correspondent)]
        origins, paths = queries.origins(
            store.db, rows[:, 0].tolist() if view.is_filtered else rising
        )
        folders = folder_names({path.rpartition(os.sep)[0] for path in paths})
        order = np.arange(len(rows))
        if rising is not None:
            order = np.argsort(positions[np.searchsorted(rising, rows[:, 0])])
        if view.sort and len(rows):
            keys = _keys(store, rows[:, 0].tolist(), view.sort, folders)
            order = order[_sorted(keys[order], view.descending)]
    shown, families = rows[order].T
    listed = _folded(shown, families) if view.fold else Listing(shown.tolist())
    return replace(listed, origins=origins, folders=folders)


def facets(store: Store, ids: Sequence[int] | None) -> Facets:
    """Formats and correspondents come commonest first, and years latest first."""
    rising, _ = _rising(ids)
    people: Counter[str] = Counter()
    with store.db.reading():
        names = _names(store)
        for spellings, count in _parties(store, rising):
            for name in sorted({names[spelling] for spelling in spellings}):
                people[name] += count
        formats, years = queries.formats(store.db, rising), queries.years(store.db, rising)
    return Facets(formats, years, people.most_common())


def _rising(ids: Sequence[int] | None) -> tuple[list[int] | None, NDArray[np.intp]]:
    """In the order in which the database reads them fastest, and where each of them stood."""
    rising, positions = np.unique(np.array(ids or (), np.int64), return_index=True)
    return None if ids is None else rising.tolist(), positions


def _parties(store: Store, ids: Sequence[int] | None) -> Iterator[tuple[Iterable[str], int]]:
    """Each set of writers and recipients, with its number of documents."""
    existing = queries.passing(store.db, ids, ListView())[:, 0].tolist()
    parties: Counter[str] = Counter()
    for page in queries.pages(store.db, existing, "people"):
        parties.update(page)
    return ((filter(None, party.split("\n")), count) for party, count in parties.items())


def _involving(store: Store, ids: Sequence[int], name: str) -> NDArray[np.bool_]:
    theirs = {spelling for spelling, person in _names(store).items() if person == name}
    parties = chain.from_iterable(queries.pages(store.db, ids, "people"))
    return np.fromiter((not theirs.isdisjoint(party.split("\n")) for party in parties), bool)


def _contents(store: Store) -> object:
    """Changes when a document comes, goes or is read again."""
    return store.settings.get("last revision"), store.documents.count()


def _names(store: Store) -> dict[str, str]:
    """Joined over the whole library, so that a person has one name in every group and search."""
    state = _contents(store)
    known = _known_names.get(store)
    if not known or known[0] != state:
        counts: Counter[str] = Counter()
        for spellings, count in _parties(store, None):
            for spelling in spellings:
                counts[spelling] += count
        known = _known_names[store] = state, join_spellings(counts)
    return known[1]


def _keys(
    store: Store, ids: Sequence[int], column: str, folders: Mapping[str, str]
) -> NDArray[np.bytes_]:
    pages: Iterable[list[str]]
    if column in ("origin", "name"):
        pages = [[_place_key(column, folders, *place) for place in queries.places(store.db, ids)]]
    else:
        pages = queries.pages(store.db, ids, column)
    if column not in ("date", "type"):
        pages = map(_as_filed, pages)
    return np.concatenate(
        [
            np.array([value.encode(errors="replace")[:_KEY_BYTES] for value in page])
            for page in pages
        ]
    )


def _place_key(
    column: str, folders: Mapping[str, str], origin: str | None, path: str, part: str | None
) -> str:
    folder, _, name = path.rpartition(os.sep)
    if column == "name":
        return part.rpartition("/")[2] if part else name
    return folders[folder] if origin is None else origin


def _sorted(keys: NDArray[np.bytes_], descending: bool) -> NDArray[np.intp]:
    """Ties keep their order and blanks come last, whichever way the sort runs."""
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
