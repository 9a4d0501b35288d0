"""Answers a query: match and rank, then expand, respell or explain one that finds little."""

import os
import struct
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import numpy as np

from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Results
from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.search.filters import FILTERS
from docgrove.engine.search.index.layout import Field
from docgrove.engine.search.index.manifest import (
    IndexUnusable,
    Manifest,
    discard_manifest,
    index_folder,
    read_manifest,
)
from docgrove.engine.search.index.reading import Catalogue, Snapshot
from docgrove.engine.search.query import AllOf, Dated, Filter, Node, Not, Phrase, parse
from docgrove.engine.search.query_expansion import QueryExpander
from docgrove.engine.search.scoring import MISS, Scorer
from docgrove.engine.search.spelling import respelled
from docgrove.engine.store.store import Store
from docgrove.engine.text.words import is_unspaced, words_of

# The members of the groups that a name stands for, if it stands for any.
Groups = Callable[[str], Collection[int] | None]

# Mapping the files afresh is a good part of a search, but Windows cannot delete a mapped file.
_MAY_STAY_MAPPED = os.name != "nt"


class Finder:
    """Usable from any thread. It follows the index and the store as they change."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._folder = index_folder(store.folder)
        self._lock = threading.Lock()
        self._known: tuple[Manifest, tuple[int, ...], Catalogue] | None = None
        self._kept: Snapshot | None = None

    def search(
        self,
        query: str,
        limit: int,
        within: Collection[int] | None = None,
        groups: Groups = lambda name: None,
        ontology: Callable[[], Ontology | None] = lambda: None,
        typing: bool = True,
    ) -> Results:
        """While a person is `typing`, a last word that finds little may be half of another.

        Raises `IndexUnusable` when `update_index` has to run first.
        """
        with self._reading() as snapshot:
            scorer = Scorer(snapshot, within, partial(self._members, groups))
            return _answer(query, limit, snapshot, scorer, ontology, typing)

    def matching(self, query: str, groups: Groups = lambda name: None) -> list[int]:
        """Every document that has just what the query says. All of the query must be usable."""
        parsed = parse(query)
        with self._reading() as snapshot:
            scorer = Scorer(snapshot, None, partial(self._members, groups))
            ids = snapshot.catalogue.ids[scorer.matches(parsed.root)]
        if message := parsed.message or scorer.message:
            raise WrongCall(message)
        return sorted(ids.tolist())

    def _members(self, groups: Groups, node: Filter) -> Collection[int]:
        if node.field in FILTERS:
            return FILTERS[node.field](self._store, node.value)
        if (members := groups(node.value)) is None:
            raise WrongCall(f'There is no group called "{node.value}".')
        return members

    @contextmanager
    def _reading(self) -> Iterator[Snapshot]:
        snapshot = self._snapshot()
        try:
            yield snapshot
        except (IndexUnusable, IndexError, ValueError, struct.error) as error:
            # The bytes went bad with no write to show for it.
            with suppress(OSError):
                discard_manifest(self._folder)
            raise IndexUnusable from error

    def close(self) -> None:
        with self._lock:
            self._known = self._kept = None

    def _snapshot(self) -> Snapshot:
        """Tries again for as long as an update replaces files under it."""
        with self._lock:
            manifest = read_manifest(self._folder)
            while True:
                with suppress(OSError):
                    if manifest and manifest.is_sound(self._folder):
                        return self._opened(manifest)
                tried, manifest = manifest, read_manifest(self._folder)
                if manifest == tried:
                    raise IndexUnusable

    def _opened(self, manifest: Manifest) -> Snapshot:
        state = self._store.documents.state()
        if not self._known or self._known[:2] != (manifest, state):
            existing = None if state == manifest.state else self._store.documents.ids()
            self._known = manifest, state, Catalogue(self._folder, manifest, existing)
            self._kept = None
        snapshot = self._kept or Snapshot(self._folder, manifest, self._known[2])
        if _MAY_STAY_MAPPED:
            self._kept = snapshot
        return snapshot


# The steps of one search

# With fewer hits than this, a query is expanded: in a small library, and in a large one.
_FEW_HITS = 3, 5
# A large library holds the usual misspellings too, in up to about this share of its documents.
_MISSPELLED_SHARE = 0.005


def _answer(
    text: str,
    limit: int,
    snapshot: Snapshot,
    scorer: Scorer,
    ontology: Callable[[], Ontology | None],
    typing: bool,
) -> Results:
    query = parse(text)
    scores = scorer.scores(query.root)
    exact = scores > MISS
    found = np.count_nonzero(exact)
    if not found and ":" in text:
        # Slow to import, and most searches do without.
        from docgrove.importers.mail.headers import without_prefixes

        # A subject is often pasted with "Re:", though the library holds only the first message.
        subject = without_prefixes(text.lstrip())
        if subject != text.lstrip() and words_of(subject):
            return _answer(subject, limit, snapshot, scorer, ontology, typing)

    added: tuple[str, ...] = ()
    few = np.clip(_MISSPELLED_SHARE * snapshot.size, *_FEW_HITS)
    if found < few:
        expanded, added = QueryExpander(snapshot, scorer, ontology).expand(text, query.root, typing)
        if added:
            more = scorer.scores(expanded)
            # What was asked for comes before all that was guessed.
            scores = np.where(exact, scores + more.max() + 1, more)

    total = int(np.count_nonzero(scores > MISS))
    suggestion = None
    if found < max(few, _MISSPELLED_SHARE * snapshot.size):
        other = respelled(text, query.root, snapshot, trust_dictionary=bool(added))
        # It must do better than the results as expanded, unless it is what expanded them.
        to_beat = found if other and set(added) & set(words_of(other)) else total
        if other and np.count_nonzero(scorer.matches(parse(other).root)) > to_beat:
            suggestion = other

    message = scorer.message or query.message or query.remark
    if not (total or suggestion or message):
        message = _why_nothing(query.root, scorer)
    return Results(total, scorer.best(scores, limit), suggestion, added, message)


# Why a query found nothing, so that a person knows what to change

_LACKING: dict[tuple[Field, ...], str] = {
    (Field.TITLE,): 'No title here has "{}".',
    (Field.AUTHORS,): 'Nothing here is from "{}".',
    (Field.RECIPIENTS,): 'Nothing here was sent to "{}".',
    (Field.NAME,): 'No file name here has "{}".',
    (Field.FORMAT,): 'Nothing here is of the type "{}".',
}


def _why_nothing(root: Node, scorer: Scorer) -> str | None:
    """None where the query speaks for itself, as a single word does."""
    parts = root.parts if isinstance(root, AllOf) else (root,)
    match next((part for part in parts if not scorer.matches(part).any()), None):
        case Filter(field, value):
            return f"Nothing here fits {field}:{value}."
        case Dated():
            return "Nothing here has such a date."
        case Phrase(words, fields, prefix) if len(parts) > 1 or fields in _LACKING:
            shown = ("" if is_unspaced(words[0]) else " ").join(words) + "*" * prefix
            return _LACKING.get(fields, 'Nothing here has "{}".').format(shown)
        case None if any(isinstance(part, Not) for part in parts):
            return "Nothing here fits all of that. NOT and a minus sign leave documents out."
        case None:
            return "Nothing here has all of that. Leave a part out, or put OR between the parts."
    return None
