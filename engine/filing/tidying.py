"""Compares a document with its copies and other versions, and plans which go to the trash."""

import os
from collections import Counter
from collections.abc import Collection, Iterable

from docgrove.engine.filing.folders import Layout
from docgrove.engine.filing.records import Copy, Plan, Suggestion
from docgrove.engine.filing.trash import trash_move
from docgrove.engine.ingest.copies import versions_of
from docgrove.engine.records import Entry, Skipped
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.store import links
from docgrove.engine.store.store import Store

_WORDS_QUOTED = 8


def compare_copies(store: Store, keep: int) -> list[Copy]:
    """That document first, then those with the same bytes, then those that are only like it."""
    documents, layout = store.documents, Layout(store)
    kept = documents.entry(keep)
    sketch = store.identities.fingerprints([keep])[keep].sketch
    ids = {keep, *versions_of(sketch, links.sketches(store.db))}
    ids = ids.union(*(copies for copies in documents.copies() if not ids.isdisjoint(copies)))
    identical, text = set(store.identities.duplicates_of([keep])), documents.text(keep)
    copies = [Copy(kept, True, "", _reason_to_stay(kept, layout))]
    for entry in documents.entries(sorted(ids - {keep}, key=lambda i: (i not in identical, i))):
        is_same = entry.id in identical
        difference = "" if is_same else _difference(kept, text, entry, documents.text(entry.id))
        copies.append(Copy(entry, is_same, difference, _reason_to_stay(entry, layout)))
    return copies


def plan_tidying(store: Store, keep: int, also: Collection[int]) -> Plan:
    """The identical copies of `keep`, and of the similar ones only those in `also`."""
    kept, *others = compare_copies(store, keep)
    if strangers := set(also).difference(other.entry.id for other in others):
        raise DocgroveError(f"Document {min(strangers)} is not another copy of document {keep}.")
    if kept.entry.part or not os.path.isfile(kept.entry.path):
        raise DocgroveError("The copy that you keep must be a file of its own, and within reach.")
    sources = {source.path: source for source in store.sources.all()}
    moves, skipped = [], []
    for copy in others:
        entry, identical, stays = copy.entry, copy.identical, copy.stays
        if stays or not (identical or entry.id in also):
            skipped.append(Skipped(entry.path, stays or "It is only similar.", entry.part))
        else:
            source = sources.get(entry.path)
            moves.append(
                trash_move(store, entry.id, entry.path, kept.entry.path, identical, source)
            )
    return Plan(tuple(moves), tuple(skipped))


def plan_discarding(store: Store, suggestions: Iterable[Suggestion]) -> Plan:
    """What waits to be filed, but has been filed before."""
    kept = {one.id: one.filed_as for one in suggestions if one.filed_as}
    layout, sources = Layout(store), {source.path: source for source in store.sources.all()}
    moves, skipped = [], []
    for entry in store.documents.entries(kept):
        stays = _reason_to_stay(entry, layout)
        if stays or not os.path.isfile(kept[entry.id]):
            skipped.append(Skipped(entry.path, stays or "The filed copy cannot be reached now."))
        else:
            source = sources.get(entry.path)
            moves.append(trash_move(store, entry.id, entry.path, kept[entry.id], True, source))
    return Plan(tuple(moves), tuple(skipped))


def _reason_to_stay(entry: Entry, layout: Layout) -> str | None:
    if entry.format == "email":
        return "It is a message."
    if entry.part:
        return "It is an attachment." if entry.parent else "It is inside another file."
    if not os.path.isfile(entry.path):
        return "It cannot be reached now."
    if project := layout.project(os.path.dirname(entry.path)):
        return f"It is part of the project in {project}."
    return None


def _difference(kept: Entry, kept_text: str, other: Entry, other_text: str) -> str:
    """Counting words takes linear time, where a true diff of two long texts may take minutes."""
    ours, theirs = Counter(kept_text.split()), Counter(other_text.split())
    changes = [
        f"{verb} {_quoted(words)}"
        for verb, words in (("has", theirs - ours), ("lacks", ours - theirs))
        if words
    ]
    if changes:
        return f"It {' and '.join(changes)}."
    if kept.format != other.format:
        return f"The same words, as {other.format.upper()}."
    if kept_text.split() != other_text.split():
        return "The same words, in another order."
    return "The same words. Its layout, pictures or metadata differ."


def _quoted(words: Iterable[str]) -> str:
    listed = [word[:30] for word in words]
    more = len(listed) - _WORDS_QUOTED
    return f"“{' '.join(listed[:_WORDS_QUOTED])}”" + (f" and {more:,} more words" * (more > 0))
