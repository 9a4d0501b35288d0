"""How the whole library was last exported, so that the next export can bring it up to date."""

from pathlib import Path
from typing import NamedTuple

from docgrove.engine.store.store import Store

_LAST = "last export"


class LastExport(NamedTuple):
    destination: Path
    kind: str
    links: bool
    depth: int | None


def last_export(store: Store) -> LastExport | None:
    stored = store.settings.get(_LAST, None)
    return LastExport(Path(stored[0]), *stored[1:]) if stored else None


def note_export(store: Store, made: LastExport) -> None:
    store.settings.set(_LAST, [str(made.destination), *made[1:]])
