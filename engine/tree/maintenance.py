"""Follows the documents that come and go, without reshuffling the tree. Runs in a worker."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from importlib import import_module

import numpy as np

from docgrove.engine.features.space import Space
from docgrove.engine.labels.naming import Node, name_groups
from docgrove.engine.records import Group, Label, Tree
from docgrove.engine.store.corpora import all_words, load_named_corpus, purge_unused_words
from docgrove.engine.store.folder import VECTORS
from docgrove.engine.store.store import Store
from docgrove.engine.store.topics import Topic
from docgrove.engine.text.corpus import keyword_corpus
from docgrove.engine.text.terms import count_terms
from docgrove.engine.text.vectors import word_vectors
from docgrove.engine.text.words import WORD, fold
from docgrove.engine.tree.constraints import read_constraints
from docgrove.engine.tree.fitting import fit_library, named_documents, nodes_of, relabel
from docgrove.engine.tree.overlay import automatic_tree
from docgrove.engine.tree.state import (
    FitState,
    own_ontology,
    read_fit_state,
    save_fit_state,
    save_space,
    space_of,
    stored_space,
)
from docgrove.engine.tree.teaching import sort_new
from docgrove.engine.tree.upkeep import outgrown, place, update_cover

# A number of groups that the user chose no longer suits a library this many times the size.
_CHOICE_LAPSES = 3
_NAMELESS = Label("Untitled group")


def load_ahead(fitting: bool) -> None:
    """With this module's imports, these are most of what a first call waits for."""
    word_vectors(["ahead"])
    # A few arrivals are placed without these, and sooner than they are loaded.
    if fitting:
        import_module("sklearn.cluster")
        import_module("scipy.cluster.hierarchy")
        # Naming one phrase loads every table that naming has.
        name_groups(count_terms(keyword_corpus(["New tables"])), [Node(None, np.arange(1))])


def keep_up(store: Store) -> None:
    state = read_fit_state(store)
    ids, arrivals = store.documents.ids(), store.topics.unplaced()
    departed = max(state.size + len(arrivals) - len(ids), 0)
    changed = state.changed + len(arrivals) + departed
    if not state.fitted or not ids or outgrown(state.fitted, changed):
        lapsed = len(ids) > _CHOICE_LAPSES * state.fitted
        recipe = replace(state.recipe, groups=None) if lapsed else state.recipe
        # The labels of a first tree came from a part of the documents.
        fit_library(store, recipe, keep_labels=bool(state.fitted))
        return
    space = _current_space(store, ids, state.revision)
    if state.recipe.method == "c3m":
        state = _keep_cover(store, state)
    elif arrivals:
        _place(store, space, arrivals)
    sort_new(store, space, arrivals)
    with store.db.writing():
        _gather_kin(store)
        revision = store.documents.last_revision()
        save_fit_state(store, replace(state, changed=changed, size=len(ids), revision=revision))


def _current_space(store: Store, ids: Collection[int], revision: int) -> Space:
    space = space_of(store)
    stale = {*store.documents.revised_since(revision), *set(ids).difference(space.ids.tolist())}
    space = space.updated(load_named_corpus(store, stale), ids, own_ontology(store))
    save_space(store, space)
    return space


def _place(store: Store, space: Space, arrivals: Collection[int]) -> None:
    tree, load = automatic_tree(store, without=arrivals), partial(load_named_corpus, store)
    lists = store.documents.mailing_lists()
    placement = place(space, tree, load(arrivals), load, own_ontology(store), lists)
    with store.db.writing():
        places = {**dict.fromkeys(arrivals), **placement.groups}
        # A reply joins its thread, and a copy its original, wherever those are.
        settled = store.topics.placed()
        earlier = [id_ for id_ in store.documents.threads_and_copies(arrivals) if id_ in settled]
        places |= {
            new: settled[old] for new, old in store.documents.threads_and_copies(earlier).items()
        }
        places |= _save_new_topics(store, placement.new_groups)
        store.topics.place(places, placement.typicality)


def _save_new_topics(
    store: Store, groups: Iterable[Group], parent: int | None = None
) -> dict[int, int]:
    """Gives the topic of each of their documents."""
    places: dict[int, int] = {}
    for group in groups:
        id_ = store.topics.new_ids(1)[0]
        label = Label(group.label, group.keywords, group.concept)
        store.topics.save([Topic(id_, parent, label, new=parent is None)])
        places |= dict.fromkeys(group.documents, id_) | _save_new_topics(store, group.children, id_)
    return places


def _keep_cover(store: Store, state: FitState) -> FitState:
    """C2ICM: it says which documents change their top-level group."""
    corpus, tree = load_named_corpus(store), automatic_tree(store, without=store.topics.unplaced())
    was = {id_: group.id for group in tree.groups for id_ in group.members()}
    now, cover = update_cover(corpus, state.recipe, was, state.state, own_ontology(store))
    held = named_documents(store)
    now = {id_: cluster for id_, cluster in now.items() if id_ not in held}
    founded = defaultdict(list)
    for id_, cluster in now.items():
        if cluster < 0:
            founded[cluster].append(id_)
    groups = [Group(cluster, "", documents=tuple(ids)) for cluster, ids in founded.items()]
    labels = name_groups(
        count_terms(corpus),
        nodes_of(Tree(tuple(groups)), corpus),
        own_ontology(store),
        beside=[group.label for group in tree.groups],
    )
    named = [
        replace(group, label=label.text, keywords=label.keywords, concept=label.concept)
        for group, label in zip(groups, labels, strict=True)
    ]
    with store.db.writing():
        moved = {id_: cluster or None for id_, cluster in now.items() if cluster != was.get(id_)}
        store.topics.place({**moved, **_save_new_topics(store, named)}, {})
    return replace(state, state=cover)


def _gather_kin(store: Store) -> None:
    """A new message can join two threads that had been placed apart. The larger part decides."""
    for family in store.topics.scattered_families():
        topic, taught = Counter(family.values()).most_common(1)[0][0]
        store.topics.shelve(family, topic, taught)


def scrub(store: Store) -> None:
    """Clears the vocabulary, labels and vectors of the words that no document has any more."""
    with store.db.writing():
        gone = set(map(fold, purge_unused_words(store.db)))
        initials = {word[:2] for word in gone}
        every = map(fold, all_words(store.db) if gone else ())
        # Among these are the other forms of a word that is gone.
        similar = {word for word in every if word[:2] in initials}
        _clear_vectors(store, gone - similar, similar)
        _clear_labels(store, gone - similar)
    nameless = [topic.id for topic in store.topics.all() if topic.label.text == _NAMELESS.text]
    if nameless and store.documents.count():
        relabel(store, only=nameless)


def _clear_vectors(store: Store, gone: set[str], kept: set[str]) -> None:
    """Drops those terms from the fitted model, which is much quicker than fitting it again."""
    if not (store.documents.count() and (space := stored_space(store))):
        shutil.rmtree(store.folder / VECTORS, ignore_errors=True)
        return
    model = space.embedding

    def columns(spellings: set[str]) -> set[int]:
        terms = model.terms_of(keyword_corpus(sorted(spellings)))
        found = model.columns(terms.names)[terms.token_terms[terms.token_terms >= 0]]
        return set(found[found >= 0].tolist())

    if gone and (suspects := columns(gone)) and (unused := suspects - columns(kept)):
        rows = [row for row in range(len(model.vocabulary)) if row not in unused]
        vocabulary = [model.vocabulary[row] for row in rows]
        model = replace(
            model, vocabulary=vocabulary, idf=model.idf[rows], components=model.components[rows]
        )
        save_space(store, replace(space, embedding=model))


def _clear_labels(store: Store, gone: set[str]) -> None:
    def is_clean(text: str) -> bool:
        return gone.isdisjoint(map(fold, WORD.findall(text)))

    def cleared(label: Label) -> Label:
        keywords = tuple(filter(is_clean, label.keywords))
        return replace(label if is_clean(label.text) else _NAMELESS, keywords=keywords)

    topics = {topic.id: topic for topic in store.topics.all()}
    in_use = {group.id for group in automatic_tree(store).walk()}
    needed = set()
    for id_ in {*read_constraints(store).protected, *store.topics.placed().values()}:
        while id_ in topics:
            needed.add(id_)
            id_ = topics[id_].parent
    store.topics.delete(topics.keys() - needed)
    store.topics.save(
        replace(
            topic,
            label=cleared(topic.label) if topic.id in in_use else Label(cleared(topic.label).text),
        )
        for topic in topics.values()
        if topic.id in needed
    )
    store.topics.set_broader(
        group for group in store.topics.broader() if cleared(group.label) == group.label
    )
