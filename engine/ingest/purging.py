"""Takes out of an upgraded library what format 1 read and the rules now leave out."""

import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from docgrove.engine.ingest.survey import look
from docgrove.engine.records import Entry
from docgrove.engine.store.corpora import TOKEN
from docgrove.engine.store.database import IN_LIST, Pending
from docgrove.engine.store.store import Store
from docgrove.engine.text.corpus import WORD_MASK
from docgrove.engine.text.words import WORD
from docgrove.importers import secrets
from docgrove.importers.clutter import RULES, ArchiveListing, Rule
from docgrove.importers.document import Options, Skip
from docgrove.importers.walk import Unreachable

# Leaves out only what no option of a source brings in.
_BY_NAME = Options(spam_and_trash=True, images=True)


def purge(store: Store) -> None:
    """Judges by the stored paths and texts too, since a source may be unplugged."""
    sources = store.sources.all()
    left_out = dict(_by_stored_paths(store, {source.path for source in sources}))
    for item, _ in look(store, sources, ()):
        if isinstance(item, Unreachable) and item.reason in RULES:
            left_out[item.path] = item.reason
    with store.db.writing():
        store.files.set_unreachable(left_out)
        files = [file for path in left_out for file in store.files.under(path)]
        store.documents.delete([id_ for path in left_out for id_ in store.documents.under(path)])
        store.files.delete(files)
        listings = defaultdict[str, ArchiveListing](lambda: ArchiveListing(_BY_NAME))
        for entry in store.documents.entries(store.documents.ids()):
            for text in store.documents.texts([entry.id]).values():
                _purge_document(store, entry, text, listings[entry.path])
        store.settings.set(Pending.LINKS, True)
        store.settings.set(Pending.SCRUB, True)


def _by_stored_paths(store: Store, roots: Collection[str]) -> Iterator[tuple[str, str]]:
    inside = defaultdict[str, list[str]](list)
    for path in store.files.all():
        if root := next((str(above) for above in Path(path).parents if str(above) in roots), None):
            inside[root].append(os.path.relpath(path, root))
    for root, paths in inside.items():
        listing = ArchiveListing(_BY_NAME, paths)
        for rule, name in filter(None, map(listing.left_out, paths)):
            if (path := os.path.join(root, os.path.normpath(name))) not in roots:
                yield path, rule


def _purge_document(store: Store, entry: Entry, text: str, archive: ArchiveListing) -> None:
    rule = entry.part and (found := archive.left_out(entry.part)) and found[0]
    if entry.format != "email" and secrets.is_secret(entry.part or entry.path, text):
        rule = Rule.SECRET
    if rule:
        store.files.record_skips(store.files.id_of(entry.path), None, [Skip(rule, entry.part)])
        store.documents.delete([entry.id, *store.documents.attachments([entry.id])])
    elif any(secrets.private_keys(text)):
        _cut_text(store, entry.id, text, secrets.without_private_keys(text))
        key = Skip(Rule.SECRET, secrets.pasted_key_in(entry.part))
        store.files.record_skips(store.files.id_of(entry.path), None, [key])


def _cut_text(store: Store, id_: int, text: str, kept: str) -> None:
    """Takes words out of a stored document, whose file may be out of reach."""
    db = store.db
    gone = json.dumps(list({*WORD.findall(text)} - {*WORD.findall(kept)}))
    numbers = db.column(f"SELECT id FROM words WHERE word {IN_LIST}", gone)
    tokens = np.frombuffer(db.value("SELECT tokens FROM tokens WHERE id = ?", id_), TOKEN)
    tokens = tokens[~np.isin(tokens & WORD_MASK, numbers)]
    [revision] = store.settings.take_numbers("last revision")
    db.run("UPDATE tokens SET tokens = ? WHERE id = ?", tokens.tobytes(), id_)
    db.run("UPDATE texts SET text = ? WHERE id = ?", kept, id_)
    db.run(
        "UPDATE documents SET revision = ?, abstract = '', excerpt = '' WHERE id = ?", revision, id_
    )
