"""Forgets sources and documents. The files themselves are never touched."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from engine.errors import DocgroveError
from engine.intake.places import canonical, is_within
from engine.store.sources import Forgotten
from engine.store.store import Store


def forget(store: Store, paths: Sequence[str | Path], ids: Collection[int]) -> int:
    """Gives the number of documents removed. What they leave behind is for `scrub`."""
    with store.db.writing():
        store.documents.require(ids)
        count = store.documents.count()
        places = {canonical(path): path for path in paths}
        for place, typed in places.items():
            if not (typed and _is_known(store, place)):
                raise DocgroveError(f"The library has nothing from {typed}.")
        entries = store.documents.entries(ids)
        for place in [*places, *(entry.path for entry in entries if entry.part is None)]:
            _forget_place(store, place)
        parts = [(entry.id, entry.path, entry.part) for entry in entries if entry.part]
        store.sources.forget(Forgotten(path, part) for _, path, part in parts)
        store.documents.delete([*ids, *store.documents.attachments(ids)])
        store.settings.set("links due", True)
        store.settings.set("scrub due", True)
        return count - store.documents.count()


def _is_known(store: Store, place: str) -> bool:
    sources = {source.path for source in store.sources.all()}
    return (
        bool(store.files.under(place))
        or any(is_within(source, {place}) for source in sources)
        or (is_within(place, sources) and os.path.lexists(place))
    )


def _forget_place(store: Store, place: str) -> None:
    documents = store.documents.under(place)
    store.sources.drop_under(place)
    store.sources.allow_under(place)
    if is_within(place, {source.path for source in store.sources.all()}):
        single = len(documents) == 1 and store.files.has(place)
        digest = store.documents.sole_digest(documents[0]) if single else None
        store.sources.forget([Forgotten(place, digest=digest)])
    store.documents.delete(documents)
    store.files.delete(store.files.under(place))
    store.files.drop_unreachable_under(place)
