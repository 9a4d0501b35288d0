"""The state of a library at a glance."""

from docgrove.engine.ingest.sources import is_offline, is_within
from docgrove.engine.records import Status
from docgrove.engine.store.database import Pending
from docgrove.engine.store.edits import Edit, SavedSearch, kind_of
from docgrove.engine.store.store import Store
from docgrove.engine.tree.state import read_fit_state, tree_is_current
from docgrove.importers.document import AWAITS_OCR


def status_of(store: Store) -> Status:
    with store.db.reading():
        sources = tuple(store.sources.all())
        undo, redo = (store.edits.next_to(undo=which) for which in (True, False))
        due = any(store.settings.get(key) for key in (Pending.IMPORT, Pending.SCRUB, Pending.SORT))
        tags = {name: len(store.documents.existing(i)) for name, i in store.edits.tags().items()}
        skipped = tuple(store.files.skipped())
        offline = tuple(source.path for source in sources if is_offline(store, source.path))
        scans = dict.fromkeys(skip.path for skip in skipped if skip.reason == AWAITS_OCR)
        return Status(
            documents=store.documents.count(),
            sources=sources,
            skipped=skipped,
            left_out=tuple(store.files.left_out()),
            offline=offline,
            unfinished=due or bool(store.edits.awaiting_sort()) or not tree_is_current(store),
            undo=_in_words(undo[1]) if undo else None,
            redo=_in_words(redo[1]) if redo else None,
            tags=tuple((name, count) for name, count in tags.items() if count),
            searches=tuple(store.edits.searches().items()),
            recipe=read_fit_state(store).recipe,
            scans=tuple(path for path in scans if not is_within(path, offline)),
        )


def _in_words(edit: Edit) -> str:
    return "saved search" if isinstance(edit, SavedSearch) else kind_of(edit)
