"""What the vectors say about documents: why one is where it is, and which are like it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from docgrove.engine.records import Explanation, Group, Tree
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.store.store import Store
from docgrove.engine.tree import jobs
from docgrove.engine.tree.concepts import find_concepts, stored_concepts
from docgrove.engine.tree.constraints import read_constraints
from docgrove.engine.tree.overlay import SUBTOPIC_IDS
from docgrove.engine.tree.state import own_ontology, read_fit_state

if TYPE_CHECKING:
    from docgrove.engine.features.space import Space
    from docgrove.engine.views.records import MapPoints

_WORDS_IN_A_REASON, _WORDS_TRIED = 5, 30
# Other names are drawn from so many of a group's documents, and of those around it.
_INSIDE, _AROUND = 300, 900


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
        leaders = self._store.documents.threads_and_copies(guessed)
        return list(dict.fromkeys(leaders.get(id_, id_) for id_ in guessed))[:limit]

    def other_names(self, group: Group) -> list[str]:
        """None is that of a group above it or beside it."""
        tree = self._tree()
        parent = next((p for p in tree.walk() if any(c.id == group.id for c in p.children)), None)
        siblings = parent.children if parent else tree.groups
        taken = [*tree.labels_to(group.id), *(each.label for each in siblings)]
        inside = sorted(group.members())
        around = sorted({*(parent or tree).members()}.difference(inside))
        samples = inside[:: len(inside) // _INSIDE + 1], around[:: len(around) // _AROUND + 1]
        return self._workers.run(self._store.job(suggest_names, *samples, taken))

    def map_points(self) -> MapPoints:
        return self._workers.run(self._store.job(lay_out_map, self._tree()))

    def concept_tree(self) -> Tree:
        store = self._store
        store.require_sound()
        if tree := stored_concepts(store):
            return tree
        return self._workers.dedicated(jobs.EDITING).run(store.job(find_concepts))

    def _shared_words(self, id_: int, group: Group) -> list[str]:
        from docgrove.engine.labels.keywords import presentable
        from docgrove.engine.store.corpora import load_openings
        from docgrove.engine.text.terms import count_terms

        document = load_openings(self._store, [id_])
        shared = self._space().shared_words(document, group)[:_WORDS_TRIED]
        return presentable(count_terms(document), shared)[:_WORDS_IN_A_REASON]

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


def suggest_names(
    store: Store, inside: list[int], around: list[int], taken: list[str]
) -> list[str]:
    """Runs in a worker."""
    import numpy as np

    from docgrove.engine.labels.naming import other_names
    from docgrove.engine.store.corpora import load_openings
    from docgrove.engine.text.terms import count_terms

    corpus = load_openings(store, inside + around)
    rows = np.flatnonzero(np.isin(corpus.ids, inside))
    return other_names(count_terms(corpus), rows, own_ontology(store), taken)
