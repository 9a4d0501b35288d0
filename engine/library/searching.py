"""Search in one open library: ties the index to the tree, and rebuilds it when it must."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from docgrove.engine.records import Results, Snippet, Span, Tree
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.search.finder import Finder
from docgrove.engine.search.index.manifest import IndexUnusable
from docgrove.engine.search.indexing import index_is_current, update_index
from docgrove.engine.search.query import EXACT
from docgrove.engine.search.snippets import best_mark, marks, snippet
from docgrove.engine.store.folder import is_changing
from docgrove.engine.store.store import Store
from docgrove.engine.text.words import fold
from docgrove.engine.tree.state import own_ontology

_NOT_READY = "Search is still being prepared, so the newest documents may be missing."


class Searching:
    def __init__(self, store: Store, workers: Workers, tree: Callable[[], Tree]) -> None:
        self._store = store
        self._workers = workers
        self._tree = tree
        self._finder = Finder(store)

    def search(
        self, query: str, limit: int, within: Collection[int] | None, typing: bool, exact: bool
    ) -> Results:
        query = f"{EXACT} {query}" if exact else query

        def ask() -> Results:
            return self._finder.search(
                query, limit, within, self._members_of, lambda: own_ontology(self._store), typing
            )

        self._store.require_sound()
        if index_is_current(self._store):
            with suppress(IndexUnusable):
                return ask()
        if self._store.db.read_only or not is_changing(self._store.folder):
            self._rebuild()
            return ask()
        try:
            results = ask()
        except IndexUnusable:
            results = Results(0, (), query=query)
        return replace(results, message=_NOT_READY)

    def matching(self, query: str) -> list[int]:
        self._store.require_sound()
        if index_is_current(self._store):
            with suppress(IndexUnusable):
                return self._finder.matching(query, self._members_of)
        self._rebuild()
        return self._finder.matching(query, self._members_of)

    def snippets(self, query: str, ids: Sequence[int], widened: Sequence[str]) -> list[Snippet]:
        phrases = self._finder.phrases(query, widened)
        documents = self._store.documents
        with self._store.db.reading():
            if not phrases:
                # A message's text may open with a quote, which its excerpt passes over.
                excerpts = {entry.id: entry.excerpt for entry in documents.entries(ids)}
                return [Snippet(excerpts.get(id_, "")) for id_ in ids]
            # One at a time, since any of them may be huge.
            return [snippet(phrases, documents.texts([id_]).get(id_, "")) for id_ in ids]

    def marks(self, query: str, text: str, widened: Sequence[str]) -> list[Span]:
        return marks(self._finder.phrases(query, widened), text)

    def best_mark(self, query: str, text: str, widened: Sequence[str]) -> int:
        return best_mark(self._finder.phrases(query, widened), text)

    def cluster(
        self, query: str, ids: Sequence[int], groups: int | None, widened: Sequence[str]
    ) -> Tree:
        from docgrove.engine.search.topics import cluster_results

        ontology, phrases = own_ontology(self._store), self._finder.phrases(query, widened)
        return cluster_results(self._store, query, ids, groups, ontology, phrases)

    def close(self) -> None:
        self._finder.close()

    def _members_of(self, name: str) -> set[int] | None:
        """Of the groups with this label or, failing that, with it in their label."""
        wanted = fold(name)
        labelled = [(fold(group.label), group) for group in self._tree().walk()]
        groups = [group for label, group in labelled if label == wanted] or [
            group for label, group in labelled if f" {wanted} " in f" {label} "
        ]
        if groups:
            return {id_ for group in groups for id_ in group.members()}
        return set(self._tree().unsorted) if wanted == "unsorted" else None

    def _rebuild(self) -> None:
        if self._store.db.read_only:
            raise DocgroveError(
                "The search index must be built again, and the library is read-only. "
                "Copy the library to a place where it can be changed."
            )
        self._workers.run(self._store.job(update_index))
