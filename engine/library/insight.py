"""What the vectors say about documents: why one is where it is, and which are like it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from docgrove.engine.records import Explanation, Group, Tree
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.store.store import Store
from docgrove.engine.tree import jobs
from docgrove.engine.tree.constraints import read_constraints
from docgrove.engine.tree.overlay import SUBTOPIC_IDS
from docgrove.engine.tree.state import own_ontology, read_fit_state

if TYPE_CHECKING:
    from docgrove.engine.features.space import Space
    from docgrove.engine.views.records import MapPoints

_WORDS_IN_A_REASON = 5


class Insight:
    def __init__(self, store: Store, workers: Workers, tree: Callable[[], Tree]) -> None:
        self._store = store
        self._workers = workers
        self._tree = tree
        self._loaded: tuple[object, Space] | None = None
        self._loading = threading.Lock()

    def similar(self, id_: int, limit: int) -> list[int]:
        """Its own copies are left out: they tell the reader nothing new."""
        self._store.require_sound()
        documents = self._store.documents
        copies = set(documents.relatives(id_).copies)
        if not self._store.topics.is_placed(id_):
            return []
        nearest = self._space().similar(id_, limit + len(copies))
        present = documents.existing(nearest) - copies
        return [other for other in nearest if other in present][:limit]

    def explain(self, id_: int) -> Explanation:
        tree, entry = self._tree(), self._store.documents.entry(id_)
        group = next((group for group in tree.walk() if id_ in group.documents), None)
        labels = tree.labels_to(group.id) if group else ()
        constraints = read_constraints(self._store)
        if group and id_ in constraints.by_rule:
            return Explanation(labels, f"It matches your rule {constraints.by_rule[id_]}")
        if id_ in constraints.pins:
            return Explanation(labels, "You put it here.")
        if not self._store.topics.is_placed(id_):
            return Explanation(labels, "It has not been sorted yet.")
        if not group:
            return Explanation(labels, "It has too little in common with any group.")
        taught = group.taught or group.id > SUBTOPIC_IDS
        reasons = ["It resembles what you taught this group."] if taught else []
        if words := self._shared_words(id_, group):
            reasons.append(f"Like others here, it speaks of {', '.join(words)}.")
        if entry.thread and not words:
            reasons.append("It stays with the rest of its conversation.")
        return Explanation(labels, " ".join(reasons) or "Its nearest documents are here.")

    def uncertain(self, group: Group, limit: int) -> list[int]:
        """The least certain first, and one for each thread or set of copies."""
        pins, sorted_in = read_constraints(self._store).pins, self._store.topics.sorted_into()
        guessed = [id_ for id_ in group.members() if id_ in sorted_in and id_ not in pins]
        guessed.sort(key=lambda id_: sorted_in[id_][1])
        leaders = self._store.documents.kin(guessed)
        return list(dict.fromkeys(leaders.get(id_, id_) for id_ in guessed))[:limit]

    def map_points(self) -> MapPoints:
        return self._workers.run(self._store.job(lay_out_map, self._tree()))

    def concept_tree(self) -> Tree:
        self._store.require_sound()
        return self._workers.run(self._store.job(browse_concepts))

    def _shared_words(self, id_: int, group: Group) -> list[str]:
        from docgrove.engine.store.corpora import load_corpus

        return self._space().shared_words(load_corpus(self._store, [id_]), group)[
            :_WORDS_IN_A_REASON
        ]

    def _space(self) -> Space:
        from docgrove.engine.tree.state import space_of, stored_space

        store = self._store
        with self._loading:
            state = read_fit_state(store)
            if not self._loaded or self._loaded[0] != state:
                space = stored_space(store)
                if space is None and not store.db.read_only:
                    self._workers.run(store.job(jobs.rebuild_vectors))
                self._loaded = state, space or space_of(store)
            return self._loaded[1]


def lay_out_map(store: Store, tree: Tree) -> MapPoints:
    """Runs in a worker."""
    from docgrove.engine.tree.state import space_of
    from docgrove.engine.views.map import map_points

    return map_points(space_of(store), tree)


def browse_concepts(store: Store) -> Tree:
    """Runs in a worker."""
    from docgrove.engine.ontology.browse import concept_tree
    from docgrove.engine.store.corpora import load_corpus
    from docgrove.engine.text.terms import count_terms

    return concept_tree(count_terms(load_corpus(store)), own_ontology(store))
