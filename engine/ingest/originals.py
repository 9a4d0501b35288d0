"""A document's bytes as they are in its source."""

from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.store.store import Store
from docgrove.importers import reading


def original(store: Store, id_: int) -> tuple[str, bytes]:
    """A file name for it, and its unchanged bytes."""
    entry = store.documents.entry(id_)
    try:
        return reading.original(entry.path, entry.part, store.files.piece_of(id_))
    except OSError as error:
        raise DocgroveError(f"{entry.path} cannot be read: {error.strerror or error}.") from error
    except LookupError as error:
        raise DocgroveError(f"“{entry.title}” is no longer in {entry.path}.") from error
