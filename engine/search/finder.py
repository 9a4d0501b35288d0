"""Answers queries from the index."""

import os
import struct
import threading
from collections.abc import Callable, Collection
from contextlib import suppress

from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Results
from docgrove.engine.search.answering import answer
from docgrove.engine.search.errors import IndexUnusable
from docgrove.engine.search.index.manifest import (
    Manifest,
    discard_manifest,
    index_folder,
    read_manifest,
)
from docgrove.engine.search.index.snapshot import Catalogue, Snapshot
from docgrove.engine.search.scoring import Groups, Scorer
from docgrove.engine.store.store import Store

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
        snapshot = self._snapshot()
        try:
            scorer = Scorer(snapshot, within, groups)
            return answer(query, limit, snapshot, scorer, ontology, typing)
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
