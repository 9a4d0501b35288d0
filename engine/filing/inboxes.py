"""What is coming in: the folders marked as inboxes, and what arrived lately."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from docgrove.engine.filing.maildir import is_in_maildir, without_subfolders
from docgrove.engine.filing.records import Incoming
from docgrove.engine.ingest.sources import file_id, is_within
from docgrove.engine.records import Skipped
from docgrove.engine.store.store import Store
from docgrove.importers.document import AWAITS_OCR

# Each import of the last week: its time, and the range of ids that it gave.
_INBOXES, _ARRIVALS = "inboxes", "arrivals"
# The `file_id` of each inbox.
_IDS = "inbox ids"
# Set while scans of the first import still wait for OCR.
_FILLING = "filling"
_LATELY_SECONDS = 7 * 86_400


def inboxes(store: Store) -> list[str]:
    """One whose source was removed is no inbox any more."""
    sources = {source.path for source in store.sources.all()}
    return [path for path in store.settings.get(_INBOXES, []) if is_within(path, sources)]


def forget_removed(store: Store) -> None:
    if (kept := inboxes(store)) != store.settings.get(_INBOXES, []):
        with store.db.writing():
            ids = store.settings.get(_IDS, {})
            store.settings.set(_INBOXES, kept)
            store.settings.set(_IDS, {path: ids[path] for path in kept if path in ids})


def mark(store: Store, path: str, marked: bool) -> None:
    with store.db.writing():
        others = [other for other in inboxes(store) if other != path]
        store.settings.set(_INBOXES, sorted([*others, path]) if marked else others)
        follow_renames(store)


def follow_renames(store: Store) -> None:
    """By `file_id`: an inbox is often empty, and what it held says nothing of where it went."""
    before, marked = store.settings.get(_IDS, {}), inboxes(store)
    now = {}
    for path in marked:
        id_, known = file_id(path), before.get(path)
        if known and not id_:
            now[_sibling_with(known, path) or path] = known
        else:
            now[path] = id_
    if now != before:
        with store.db.writing():
            store.settings.set(_INBOXES, sorted(now))
            store.settings.set(_IDS, now)


@contextmanager
def noting_arrivals(store: Store, *, scans: bool = False) -> Iterator[None]:
    """What fills an empty library has not arrived, even if OCR reads it later."""
    last = store.identities.last_id()
    filling = store.settings.get(_FILLING, False)
    yield
    if (filling or not last) and filling != bool(store.files.skipped_for(AWAITS_OCR)):
        store.settings.set(_FILLING, not filling)
    if last and last != store.identities.last_id() and not (scans and filling):
        arrival = [time.time(), last + 1, store.identities.last_id() + 1]
        store.settings.set(_ARRIVALS, [*_arrivals(store), arrival])


def incoming(store: Store) -> Incoming:
    with store.db.reading():
        marked = inboxes(store)
        places = set(without_subfolders(marked))
        inside = {id_ for path in places for id_ in store.documents.under(path)}
        given = (id_ for _, *ids in _arrivals(store) for id_ in range(*ids))
        waiting = {
            one.id
            for held in store.locations.of(inside).values()
            for one in held
            if is_within(one.path, places) and not (one.parent or (one.part and one.is_mail))
        }
        reasons = {p: why for path in places for p, why in store.files.unread_under(path).items()}
        unread = [
            Skipped(path, why) for path, why in sorted(reasons.items()) if not is_in_maildir(path)
        ]
        return Incoming(
            tuple(marked),
            len(waiting) + len(unread),
            tuple(sorted(store.documents.existing(given), reverse=True)),
            tuple(unread),
        )


def _arrivals(store: Store) -> list[list[int]]:
    since = time.time() - _LATELY_SECONDS
    return [arrival for arrival in store.settings.get(_ARRIVALS, []) if arrival[0] > since]


def _sibling_with(id_: str, path: str) -> str | None:
    with suppress(OSError), os.scandir(os.path.dirname(path)) as entries:
        folders = (entry.path for entry in entries if entry.is_dir(follow_symlinks=False))
        return next((folder for folder in folders if file_id(folder) == id_), None)
    return None
