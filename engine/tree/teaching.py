"""Files documents into the user's own groups, and stores the answer. Runs in a worker.

Groups hold still: only `Sort` starts afresh. Any other edit changes just the group that it names.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

from docgrove.engine.classify.background import Background
from docgrove.engine.classify.dataset import Dataset, Examples, Load
from docgrove.engine.classify.features import READ
from docgrove.engine.classify.sorting import (
    Predictions,
    classify,
    classify_arrivals,
    like_rejected,
    nearer,
)
from docgrove.engine.features.space import Space
from docgrove.engine.records import Tree
from docgrove.engine.store.corpora import allowance, load_corpus
from docgrove.engine.store.database import Pending
from docgrove.engine.store.edits import Edit, Reject, Sort, Teach
from docgrove.engine.store.folder import VECTORS
from docgrove.engine.store.store import Store
from docgrove.engine.store.topics import Sorted
from docgrove.engine.text.corpus import Zone
from docgrove.engine.text.terms import count_terms
from docgrove.engine.tree.constraints import read_constraints
from docgrove.engine.tree.overlay import automatic_tree
from docgrove.engine.tree.state import (
    VERY_LARGE,
    documents_stamp,
    read_fit_state,
    space_of,
    tree_is_current,
)

T = TypeVar("T")

_OUT: Sorted = (None, None)

# What this worker has made for a sort, and keeps for the next: each with a stamp of its inputs.
_made: dict[str, tuple[object, Any]] = {}


def prepare(store: Store) -> None:
    """Does the part of a sort that comes before the examples, unless it could not be kept."""
    if 0 < store.documents.count() <= VERY_LARGE and tree_is_current(store):
        _ = Sorter(store).background.subjects


def finish_sorting(store: Store) -> None:
    """Does what edits have called for, and what a repair has left."""
    for id_, edit in store.edits.awaiting_sort().items():
        changes = Sorter(store).after(edit) if store.documents.count() else {}
        with store.db.writing():
            # It may have been undone meanwhile, or finished by another process.
            if id_ in store.edits.awaiting_sort():
                store.edits.set_displaced(id_, store.topics.sort_into(changes))
    if store.settings.get(Pending.SORT):
        if store.documents.count():
            sorter = Sorter(store)
            store.topics.sort_into(sorter.newcomers(sorter.free()))
        store.settings.set(Pending.SORT, False)


def sort_new(store: Store, space: Space, arrivals: Collection[int]) -> None:
    """Sorts a few that have just come, without reading the rest of the library."""
    sorter = Sorter(store, space)
    if arrivals and (groups := sorter.examples):
        load, tree = _loader(store), automatic_tree(store)
        pins, everything = sorter.constraints.pins, sorter.constraints.sort.everything
        members = {id_: at for id_, at in sorter.members.items() if pins.get(id_, at) == at}
        joined = classify_arrivals(space, load, members, groups, tree, arrivals, everything)
        store.topics.sort_into(joined)


class Sorter:
    """Works out changes, and stores none. Without `by_tree`, it finds the subjects for itself."""

    def __init__(self, store: Store, space: Space | None = None, by_tree: bool = True) -> None:
        self._store, self._given, self._by_tree = store, space, by_tree
        self.constraints = read_constraints(store)
        self._guesses = store.topics.sorted_into()
        heirs = self.constraints.heirs
        # The taught group of each document that was sorted into one.
        self.members = {i: at for i, (g, _) in self._guesses.items() if (at := heirs.get(g))}

    def after(self, edit: Edit) -> dict[int, Sorted]:
        match edit:
            case Sort():
                return {**dict.fromkeys(self._guesses, _OUT), **self._predictions}
            case Teach(group):
                wanted = {i: place for i, place in self._predictions.items() if place[0] == group}
                return {id_: wanted[id_] for id_ in self._may_join(edit, wanted)}
            case Reject(documents, group):
                return self._leavers(group, documents)
        return {}

    def newcomers(self, ids: Collection[int]) -> Predictions:
        """Where those documents would go, unless they are in a taught group already."""
        wanted = set(ids).difference(self.members)
        return {i: place for i, place in self._predictions.items() if i in wanted} if wanted else {}

    def free(self, also_from: Collection[int] = ()) -> set[int]:
        """In no taught group, nor in a named topic unless that holds one of `also_from`."""
        free = set(self._store.documents.ids()).difference(self.members)
        named = self.constraints.named.difference(self.constraints.heirs)
        for topic in self._tree.walk() if named else ():
            if topic.id in named and (held := set(topic.members())).isdisjoint(also_from):
                free -= held
        return free

    @cached_property
    def examples(self) -> list[Examples]:
        constraints = self.constraints
        groups = {g: self._examples_of(g) for g in constraints.taught if constraints.learns(g)}
        for inner in list(groups.values()):
            for above in groups.keys() & constraints.lineage(inner.group)[1:]:
                # A whole folder that was taught must not keep what a group inside it is about.
                held = groups[above].documents
                lost = nearer(self._space, set(held).difference(constraints.by_hand), inner, held)
                kept = tuple(id_ for id_ in held if id_ not in lost)
                groups[above] = replace(groups[above], documents=kept)
        return [each for each in groups.values() if each.documents or each.keywords]

    def _examples_of(self, group: int) -> Examples:
        constraints, given = self.constraints, self.constraints.examples[group]
        present = self._known.intersection(given)
        if missing := len(given) - len(present):
            # The group's surest members stand in for examples that have been deleted.
            others = self._known.intersection(self._held_by(group)).difference(constraints.pins)
            present.update(sorted(others, key=lambda id_: -self._guesses[id_][1])[:missing])
        keywords = dict.fromkeys(w for lesson in constraints.taught[group] for w in lesson.keywords)
        rejected = self._known.intersection(constraints.rejected[group])
        documents, name = tuple(sorted(present - rejected)), constraints.names[group]
        return Examples(group, documents, tuple(keywords), tuple(sorted(rejected)), name)

    def _may_join(self, lesson: Teach, wanted: Collection[int]) -> set[int]:
        """From the topics, the groups that it lies in, and those that its examples came from."""
        own = next((each for each in self.examples if each.group == lesson.group), None)
        if own is None:
            return set()
        shown = own.documents if lesson.folder or lesson.label else lesson.examples
        allowed, lineage = self.free(shown), self.constraints.lineage(lesson.group)
        allowed.update(id_ for id_, at in self.members.items() if at in lineage[1:])
        for donor in {self.members[id_] for id_ in shown if id_ in self.members} - {*lineage}:
            held = self._held_by(donor)
            allowed |= nearer(self._space, held, own, held)
        return allowed.intersection(wanted)

    def _leavers(self, group: int, rejected: Iterable[int]) -> dict[int, Sorted]:
        own = next((each for each in self.examples if each.group == group), None)
        if own is None:
            return {}
        own = replace(own, rejected=(*rejected,))
        left = like_rejected(self._space, _loader(self._store), own, self._held_by(group))
        parent = self.constraints.parents.get(group)
        family = {*left, *self._store.documents.threads_and_copies(left)}
        return {
            i: (parent, 0.5) if parent else _OUT for i in family if self.members.get(i) == group
        }

    def _held_by(self, group: int) -> list[int]:
        return [id_ for id_, at in self.members.items() if at == group]

    @cached_property
    def _predictions(self) -> Predictions:
        """What a sort of the whole library would file where."""
        if not self.examples:
            return {}
        store, how = self._store, self.constraints.sort
        joined = classify(
            self.background, _loader(store), self.examples, how.everything, how.method
        )
        return joined | {
            other: joined[one] for other, one in store.documents.threads_and_copies(joined).items()
        }

    @property
    def background(self) -> Background:
        """From the tree, unless the user forced a method or a number of groups on that."""
        store, recipe = self._store, read_fit_state(self._store).recipe
        tree = (
            self._tree if self._by_tree and recipe.method == "auto" and not recipe.groups else None
        )
        documents = self._vectors_stamp, documents_stamp(store)
        data = self._kept("dataset", documents, self._dataset)
        # Teaching changes the order of a topic's documents.
        shape = tree and [({*group.documents}, len(group.children)) for group in tree.walk()]
        return self._kept("background", (documents, shape), lambda: Background(data, tree))

    def _dataset(self) -> Dataset:
        corpus = load_corpus(self._store, self._known, longest=allowance(self._store, self._known))
        return Dataset(self._space, count_terms(corpus))

    @cached_property
    def _tree(self) -> Tree:
        return automatic_tree(self._store)

    @cached_property
    def _space(self) -> Space:
        return self._given or self._kept(
            "space", self._vectors_stamp, lambda: space_of(self._store)
        )

    @cached_property
    def _vectors_stamp(self) -> object:
        """Taken before they are loaded. They are saved under a new name each time."""
        files = sorted((self._store.folder / VECTORS).glob("*.npz"))
        return self._store.folder, files, read_fit_state(self._store)

    def _kept(self, name: str, stamp: object, make: Callable[[], T]) -> T:
        if self._given or self._store.documents.count() > VERY_LARGE:
            return make()
        if name not in _made or _made[name][0] != stamp:
            _made.pop(name, None)
            _made[name] = stamp, make()
        return _made[name][1]

    @cached_property
    def _known(self) -> set[int]:
        return set(self._space.ids.tolist())


def _loader(store: Store) -> Load:
    return partial(load_corpus, store, zones=list(Zone), longest=READ)
