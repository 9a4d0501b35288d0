"""Recognises a document that comes back after a sync has found it gone."""

from collections.abc import Callable, Collection

from docgrove.engine.store.arrivals import Arrivals
from docgrove.engine.store.departed import Departed, Traits
from docgrove.engine.store.pairing import pair_up
from docgrove.engine.store.store import Store
from docgrove.engine.text import fingerprints

# The surest first.
_KEYS: tuple[Callable[[Traits], object], ...] = (
    lambda one: (one.path, one.part, one.digest),
    lambda one: one.digest,
    lambda one: one.message_id,
    lambda one: one.sketch is not None and (one.path, one.part),
)


def readmit(store: Store, named: Collection[int]) -> dict[int, int]:
    """Gives each its id back, and with that its edits. Returns the old id for each new one.

    Those that an edit has `named` under their new id keep that one.
    """
    departed = Departed(store.db)
    if not (store.settings.get("links due") and (awaited := departed.all())):
        return {}
    newcomers = [one for one in departed.newcomers() if one.id not in named]
    found = pair_up(awaited, newcomers, _KEYS, _is_like)
    Arrivals(store.db).hand_over(found)
    departed.drop(found.values())
    return found


def _is_like(old: Traits, new: Traits) -> bool:
    """A name such as "scan.pdf" is used again and again, so a place alone proves nothing."""
    return not (old.sketch and new.sketch) or fingerprints.is_still(old.sketch, new.sketch)
