"""Fits the automatic tree, or one branch of it, and stores it. Runs in a worker."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from docgrove.engine.labels.naming import Node, name_tree
from docgrove.engine.records import Recipe, Tree
from docgrove.engine.store.corpora import load_named_corpus
from docgrove.engine.store.database import Pending
from docgrove.engine.store.edits import Split
from docgrove.engine.store.store import Store
from docgrove.engine.store.topics import Broader, Topic
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.terms import count_terms
from docgrove.engine.tree.constraints import read_constraints
from docgrove.engine.tree.match_clusters import After, Before, match_clusters, owners
from docgrove.engine.tree.overlay import automatic_tree, visible_tree
from docgrove.engine.tree.pipeline import Fit, organise
from docgrove.engine.tree.sampled import organise_by_sample, with_guests
from docgrove.engine.tree.state import (
    VERY_LARGE,
    FitState,
    own_ontology,
    read_fit_state,
    save_fit_state,
    save_space,
)
from docgrove.engine.tree.teaching import Sorter
from docgrove.engine.tree.upkeep import place_in_nearest

# As much as is fitted and labelled in about a second.
_FIRST_DOCUMENTS, _FIRST_TOKENS = 3_000, 800_000


def fit_library(store: Store, recipe: Recipe, keep_labels: bool) -> None:
    with store.db.reading():
        (size, revision), ontology = store.documents.state(), own_ontology(store)
        if size > VERY_LARGE and recipe.method == "auto":
            families, lists = store.documents.families(), store.documents.mailing_lists()
            load = partial(load_named_corpus, store)
            fit = organise_by_sample(families, load, recipe, ontology, lists)
        else:
            fit = organise(load_named_corpus(store), recipe, ontology)
    save_space(store, fit.space)
    # Those in a first tree have a place, but have not been sorted into taught groups.
    arrivals = store.topics.unplaced() if read_fit_state(store).fitted else store.documents.ids()
    frozen: set[int] = set()
    if recipe.groups:
        sorter = Sorter(store, fit.space, by_tree=False)
        joined = {*sorter.members, *sorter.newcomers(arrivals)}
        fit, frozen = _beside_own_groups(store, fit, recipe, joined)
    with store.db.writing():
        ids = _replace(store, None, frozen, fit, recipe, keep_labels).ids
        store.topics.set_broader(
            Broader(id_, tuple(ids[group] for group in join.groups), join.label)
            for id_, join in zip(store.topics.new_ids(len(fit.broader)), fit.broader, strict=True)
        )
        store.settings.set("notch", 0)
        save_fit_state(store, FitState(recipe, size, 0, size, revision, fit.state))
        # If the sort below is cut short, the next change completes it.
        due = store.settings.get(Pending.SORT, False)
        store.settings.set(Pending.SORT, due or bool(arrivals))
    store.topics.sort_into(Sorter(store, fit.space).newcomers(arrivals))
    store.settings.set(Pending.SORT, due)


def fit_first_tree(store: Store) -> None:
    """Of a sample of what an import has read so far. The library still counts as not fitted."""
    sizes = store.documents.token_counts()
    step = math.ceil(max(len(sizes) / _FIRST_DOCUMENTS, sum(sizes.values()) / _FIRST_TOKENS, 1))
    fit = organise(load_named_corpus(store, sorted(sizes)[::step]), Recipe(), own_ontology(store))
    save_space(store, fit.space)
    with store.db.writing():
        _replace(store, None, set(), fit, Recipe(), keep_labels=False)


def fit_branch(store: Store, recipe: Recipe, topic: int, above: Sequence[str]) -> None:
    """New subgroups for one topic. `above` are the labels down to it."""
    corpus = load_named_corpus(store, _branch(store, topic).places)
    fit, frozen = organise(corpus, recipe, own_ontology(store), above), set[int]()
    if recipe.groups:
        fit, frozen = _beside_own_groups(store, fit, recipe, (), topic, above)
    with store.db.writing():
        _replace(store, topic, frozen, fit, recipe, keep_labels=False)


def divide(store: Store, documents: Collection[int], above: Sequence[str]) -> Tree:
    """At least two groups for these documents, if they differ at all. Nothing is stored."""
    corpus, ontology = load_named_corpus(store, documents), own_ontology(store)
    tree = organise(corpus, Recipe(), ontology, above).tree
    return (
        tree if len(tree.groups) > 1 else organise(corpus, Recipe(groups=2), ontology, above).tree
    )


def relabel(store: Store, only: Collection[int] | None = None) -> None:
    """Names groups again, all or only some, and moves no document."""
    corpus, tree, ontology = load_named_corpus(store), automatic_tree(store), own_ontology(store)
    terms, nodes = count_terms(corpus), nodes_of(tree, corpus)
    places = {group.id: place for place, group in enumerate(tree.walk())}
    tops = {group.id for group in tree.groups}
    broader = [g for g in store.topics.broader() if tops >= set(g.topics)]
    unions = [[places[topic] for topic in group.topics] for group in broader]
    labels, wider = name_tree(terms, nodes, unions, ontology)
    with store.db.writing():
        store.topics.save(
            replace(topic, label=labels[places[topic.id]])
            for topic in store.topics.all()
            if topic.id in places and (only is None or topic.id in only)
        )
        store.topics.set_broader(
            replace(group, label=label) for group, label in zip(broader, wider, strict=True)
        )


def nodes_of(tree: Tree, corpus: Corpus) -> list[Node]:
    """The groups as labelling wants them, in the order of `tree.walk()`."""
    rows = {id_: row for row, id_ in enumerate(corpus.ids.tolist())}
    groups = list(tree.walk())
    parents = {child.id: place for place, group in enumerate(groups) for child in group.children}
    return [
        Node(parents.get(g.id), np.array([rows[i] for i in g.members() if i in rows], np.int64))
        for g in groups
    ]


def named_documents(store: Store) -> set[int]:
    """Those of the topics that the user has named. No regrouping takes them out."""
    named = read_constraints(store).named
    return set(owners(Before(store.topics.all(), store.topics.placed(), named))) if named else set()


def _beside_own_groups(
    store: Store,
    whole: Fit,
    recipe: Recipe,
    joined: Collection[int],
    root: int | None = None,
    above: Sequence[str] = (),
) -> tuple[Fit, set[int]]:
    """A chosen number of groups is made of what the user's own groups and edits leave over.

    Also gives the topics that stay as they are: the named top-level ones, which count towards it.
    """
    constraints, before = read_constraints(store), _branch(store, root)
    everyone = set(whole.tree.members())
    rest = everyone.difference(joined, constraints.pins)
    parts = (part for e in constraints.reshapes if isinstance(e, Split) for part in e.parts)
    unnamed = rest.difference(owners(replace(before, protected={*constraints.named, *parts})))
    tops = {t.id for t in before.topics if t.parent == root and t.id in constraints.named}
    count = (recipe.groups or 0) - sum(g.id in tops for g in visible_tree(store, 0).walk())
    frozen = set()
    if 0 < count <= len(unnamed):
        rest, recipe = unnamed, replace(recipe, groups=count)
        frozen = tops | {topic.id for top in tops for topic in _below(before.topics, top)}
    emptied = any(rest.isdisjoint(group.members()) for group in whole.tree.groups)
    if not rest or not (joined or emptied):
        return whole, set()
    fit = organise(load_named_corpus(store, rest), recipe, own_ontology(store), above)
    # The others need a topic too, for when an edit is undone.
    homeless = everyone - rest - {i for i, at in before.places.items() if at in frozen}
    others = place_in_nearest(whole.space, fit.tree, load_named_corpus(store, homeless))
    guests = defaultdict(list)
    for id_, group in others.groups.items():
        guests[group].append(id_)
    tree = with_guests(fit.tree, guests)
    typicality = {**fit.typicality, **others.typicality}
    return replace(fit, tree=tree, typicality=typicality, space=whole.space), frozen


def _branch(store: Store, root: int | None, without: Collection[int] = ()) -> Before:
    topics = [topic for topic in _below(store.topics.all(), root) if topic.id not in without]
    inside = {root, *(topic.id for topic in topics)}
    places = {id_: at for id_, at in store.topics.placed().items() if at in inside}
    constraints = read_constraints(store)
    pinned = (id_ for id_, group in constraints.pins.items() if group in constraints.taught)
    taught = {*store.topics.sorted_into(), *pinned}
    return Before(topics, places, constraints.protected, root, taught)


def _replace(
    store: Store, root: int | None, frozen: set[int], fit: Fit, recipe: Recipe, keep_labels: bool
) -> After:
    before, exact_top = _branch(store, root, frozen), recipe.groups is not None
    after = match_clusters(
        before, fit.tree, store.topics.new_ids, keep_labels=keep_labels, exact_top=exact_top
    )
    places = after.places
    places.update(
        {
            other: places[held]
            for other, held in store.documents.threads_and_copies(after.held).items()
        }
    )
    store.topics.delete(topic.id for topic in before.topics)
    store.topics.save(after.topics)
    store.topics.place(places, fit.typicality)
    return after


def _below(topics: Sequence[Topic], id_: int | None) -> list[Topic]:
    found: list[Topic] = []
    parents = {id_}
    while level := [topic for topic in topics if topic.parent in parents]:
        found += level
        parents = {topic.id for topic in level}
    return found
