"""Lays the user's corrections of titles and dates over what was read.

They are edits, so they are backed up and undone like any other. Applying them changes the stored
rows, and so every list, sort and search sees them without knowing of them.
"""

import json
from collections.abc import Collection

import numpy as np

from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.store.corpora import TOKEN, Numberer
from docgrove.engine.store.database import IN_LIST, id_list
from docgrove.engine.store.edits import Correction
from docgrove.engine.store.store import Store
from docgrove.engine.text.corpus import WORD_MASK, ZONE_SHIFT, Zone
from docgrove.engine.text.tokens import tokenise
from docgrove.importers import dates
from docgrove.importers.characters import one_line
from docgrove.importers.document import DateSource, Document

_LONGEST_TITLE = 300


def correct(store: Store, ids: Collection[int], title: str | None, date: str | None) -> None:
    """Checks a correction, and records it."""
    if not ids or (title is None and date is None):
        raise WrongCall("Give at least one document, and a title or a date for it.")
    if title is not None and not 0 < len(title := one_line(title)) <= _LONGEST_TITLE:
        raise WrongCall(f"A title needs from 1 to {_LONGEST_TITLE} characters.")
    store.documents.require(ids)
    try:
        day = None if date is None else dates.typed_day(date)
    except ValueError as error:
        raise WrongCall(str(error)) from None
    store.edits.record(Correction(sorted(set(ids)), title, day))


def apply_corrections(store: Store) -> None:
    """Also takes back those that were undone. The caller must be the only writer of words."""
    titles: dict[int, str] = {}
    days: dict[int, str] = {}
    for edit in store.edits.in_force().values():
        if isinstance(edit, Correction):
            titles |= dict.fromkeys(edit.documents, edit.title) if edit.title else {}
            days |= dict.fromkeys(edit.documents, edit.date) if edit.date else {}
    rows = store.db.rows(
        "SELECT id, as_read, title, date, date_from FROM documents WHERE id IN "
        "(SELECT id FROM documents WHERE as_read NOT NULL UNION SELECT value FROM json_each(?))",
        id_list({*titles, *days}),
    )
    changed, retitled = [], {}
    for id_, stored, *shown in rows:
        as_read = json.loads(stored) if stored else shown
        wanted = [titles.get(id_, as_read[0]), *as_read[1:]]
        if id_ in days:
            wanted[1:] = days[id_], DateSource.USER
        if wanted != shown:
            changed.append((*wanted, None if wanted == as_read else json.dumps(as_read), id_))
        if wanted[0] != shown[0]:
            retitled[id_] = wanted[0]
    if not changed:
        return
    with store.db.writing():
        revisions = store.settings.take_numbers("last revision", len(changed))
        store.db.run_each(
            "UPDATE documents SET revision = ?, title = ?, date = ?, date_from = ?, as_read = ? "
            "WHERE id = ?",
            ((revision, *row) for revision, row in zip(revisions, changed, strict=True)),
        )
        _replace_title_tokens(store, retitled)


def _replace_title_tokens(store: Store, titles: dict[int, str]) -> None:
    """Only search reads them. The heading, which decides groups, stays as it was read."""
    new = tokenise([Document(title, "", "") for title in titles.values()], [""] * len(titles))
    words = new.packed & np.uint32(WORD_MASK)
    packed = Numberer(store.db).numbers(new.words)[words] | (new.packed ^ words)
    stored = dict(
        store.db.rows(f"SELECT id, tokens FROM tokens WHERE id {IN_LIST}", id_list(titles))
    )
    for id_, title in zip(titles, np.split(packed, new.offsets[1:-1]), strict=False):
        old = np.frombuffer(stored[id_], TOKEN)
        zones = old >> ZONE_SHIFT
        own = title[title >> ZONE_SHIFT == Zone.TITLE]
        tokens = np.concatenate([old[zones < Zone.TITLE], own, old[zones > Zone.TITLE]])
        store.db.run(
            "UPDATE tokens SET tokens = ? WHERE id = ?", tokens.astype(TOKEN).tobytes(), id_
        )
