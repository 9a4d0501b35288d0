"""Fits the automatic tree, or one branch of it, and stores it. Runs in a worker."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from docgrove.engine.labels.naming import Node, name_groups, name_unions
from docgrove.engine.records import Group, Recipe, Tree
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.store import Store
from docgrove.engine.store.topics import Broader, Topic
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.terms import count_terms
from docgrove.engine.tree.arranging import automatic_tree
from docgrove.engine.tree.carrying import After, Before, carry_over
from docgrove.engine.tree.pipeline import Fit, organise
from docgrove.engine.tree.sorting import joiners, sort_library
from docgrove.engine.tree.spaces import save_space
from docgrove.engine.tree.standing import Standing, own_ontology, save_standing
from docgrove.engine.tree.upkeep import place_in_nearest
from docgrove.engine.tree.wishes import read_wishes


def fit_library(store: Store, recipe: Recipe, keep_labels: bool) -> None:
    with store.db.reading():
        corpus, revision = load_corpus(store), store.documents.last_revision()
    fit = organise(corpus, recipe, own_ontology(store))
    save_space(store, fit.space)
    if recipe.groups:
        fit = _beside_own_groups(store, fit, recipe)
    with store.db.writing():
        cherished = read_wishes(store).mentioned
        before = Before(store.topics.all(), store.topics.placed(), cherished)
        ids = _replace(store, before, fit, recipe, keep_labels).ids
        store.topics.set_broader(
            Broader(id_, tuple(ids[group] for group in join.groups), join.label)
            for id_, join in zip(store.topics.new_ids(len(fit.broader)), fit.broader, strict=True)
        )
        store.settings.set("notch", 0)
        save_standing(store, Standing(recipe, len(corpus), 0, len(corpus), revision, fit.state))
    sort_library(store, fit.space)


def fit_branch(store: Store, recipe: Recipe, topic: int, above: Sequence[str]) -> None:
    """New subgroups for one topic. `above` are the labels down to it."""
    topics = _below(store.topics.all(), topic)
    branch = {topic, *(each.id for each in topics)}
    places = {id_: at for id_, at in store.topics.placed().items() if at in branch}
    fit = organise(load_corpus(store, places), recipe, own_ontology(store), above)
    with store.db.writing():
        before = Before(topics, places, read_wishes(store).mentioned, root=topic)
        _replace(store, before, fit, recipe, keep_labels=False)


def divide(store: Store, documents: Collection[int], above: Sequence[str]) -> Tree:
    """At least two groups for these documents, if they differ at all. Nothing is stored."""
    corpus, ontology = load_corpus(store, documents), own_ontology(store)
    tree = organise(corpus, Recipe(), ontology, above).tree
    return (
        tree if len(tree.groups) > 1 else organise(corpus, Recipe(groups=2), ontology, above).tree
    )


def relabel(store: Store, only: Collection[int] | None = None) -> None:
    """Names groups again, all or only some, and moves no document."""
    corpus, tree, ontology = load_corpus(store), automatic_tree(store), own_ontology(store)
    terms, nodes = count_terms(corpus), nodes_of(tree, corpus)
    places = {group.id: place for place, group in enumerate(tree.walk())}
    labels = name_groups(terms, nodes, ontology)
    broader = [g for g in store.topics.broader() if places.keys() >= set(g.topics)]
    unions = [[places[topic] for topic in group.topics] for group in broader]
    wider = name_unions(terms, nodes, labels, unions, ontology)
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


def _beside_own_groups(store: Store, whole: Fit, recipe: Recipe) -> Fit:
    """A chosen number of groups is made of what the user's own groups and moves leave over."""
    wishes, everyone = read_wishes(store), set(whole.tree.members())
    joined = joiners(store, wishes, whole.space, None)
    taken = everyone.intersection([*joined, *wishes.pins])
    emptied = any(taken.issuperset(group.members()) for group in whole.tree.groups)
    if taken == everyone or not (joined or emptied):
        return whole
    fit = organise(load_corpus(store, everyone - taken), recipe, own_ontology(store))
    # The others need a topic too, for when an edit is undone.
    others = place_in_nearest(whole.space, fit.tree, load_corpus(store, taken))
    guests = defaultdict(list)
    for id_, group in others.groups.items():
        guests[group].append(id_)

    def with_guests(group: Group) -> Group:
        children = tuple(map(with_guests, group.children))
        return replace(group, documents=(*group.documents, *guests[group.id]), children=children)

    tree = Tree(tuple(map(with_guests, fit.tree.groups)), (*fit.tree.unsorted, *guests[None]))
    typicality = {**fit.typicality, **others.typicality}
    return replace(fit, tree=tree, typicality=typicality, space=whole.space)


def _replace(store: Store, before: Before, fit: Fit, recipe: Recipe, keep_labels: bool) -> After:
    exact_top = recipe.groups is not None
    after = carry_over(
        before, fit.tree, store.topics.new_ids, keep_labels=keep_labels, exact_top=exact_top
    )
    places = after.places
    places.update({other: places[held] for other, held in store.documents.kin(after.held).items()})
    store.topics.delete(topic.id for topic in before.topics)
    store.topics.save(after.topics)
    store.topics.place(places, fit.typicality)
    return after


def _below(topics: Sequence[Topic], id_: int) -> list[Topic]:
    children = [topic for topic in topics if topic.parent == id_]
    return children + [deeper for child in children for deeper in _below(topics, child.id)]
