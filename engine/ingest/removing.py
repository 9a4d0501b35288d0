"""Forgets sources and documents. The files themselves are never touched."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from docgrove.engine.ingest.places import canonical, is_within
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.store.departed import Departed
from docgrove.engine.store.sources import Forgotten
from docgrove.engine.store.store import Store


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
        _keep_out(store, ids)
        store.documents.delete([*ids, *store.documents.attachments(ids)])
        store.settings.set("links due", True)
        store.settings.set("scrub due", True)
        return count - store.documents.count()


def allow(store: Store, place: str) -> None:
    """Lets what was removed be read there again, also if it has been moved there since."""
    sources = store.sources
    if moved := [i for i in sources.forgotten() if i.digest and not os.path.lexists(i.path)]:
        sources.forget(Forgotten(item.path, item.part) for item in moved)
        store.files.retry_partial_under(place)
    sources.allow_under(place)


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
        store.sources.forget([Forgotten(place)])
        _keep_out(store, documents)
    store.documents.delete(documents)
    store.files.delete(store.files.under(place))
    store.files.drop_unreachable_under(place)
    Departed(store.db).drop_under(place)


def _keep_out(store: Store, ids: Collection[int]) -> None:
    """By place, and by content for when their file or its folder is renamed."""
    digests, going = store.documents.sole_digests(ids), set(ids)
    store.sources.forget(
        Forgotten(entry.path, entry.part or "", digests.get(entry.id))
        for entry in store.documents.entries(list(ids))
        if entry.parent not in going
    )
