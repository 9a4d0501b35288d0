"""Brings the tree up to date with the documents, without reshuffling it. Runs in a worker."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial

from docgrove.engine.features.space import Space
from docgrove.engine.labels.naming import name_groups
from docgrove.engine.records import Group, Label, Tree
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.store import Store
from docgrove.engine.store.topics import Topic
from docgrove.engine.text.terms import count_terms
from docgrove.engine.text.vectors import word_vectors
from docgrove.engine.tree.arranging import automatic_tree
from docgrove.engine.tree.fitting import fit_library, nodes_of
from docgrove.engine.tree.sorting import sort_new
from docgrove.engine.tree.spaces import save_space, space_of
from docgrove.engine.tree.standing import Standing, own_ontology, read_standing, save_standing
from docgrove.engine.tree.upkeep import outgrown, place

# A number of groups that the user chose no longer suits a library this many times the size.
_CHOICE_LAPSES = 3


def load_ahead() -> None:
    """With this module's imports, the word vectors are most of what a first call waits for."""
    word_vectors(["ahead"])


def keep_up(store: Store) -> None:
    standing = read_standing(store)
    ids, arrivals = store.documents.ids(), store.topics.unplaced()
    departed = max(standing.size + len(arrivals) - len(ids), 0)
    changed = standing.changed + len(arrivals) + departed
    if not standing.fitted or not ids or outgrown(standing.fitted, changed):
        lapsed = len(ids) > _CHOICE_LAPSES * standing.fitted
        recipe = replace(standing.recipe, groups=None) if lapsed else standing.recipe
        fit_library(store, recipe, keep_labels=True)
        return
    space = _current_space(store, ids, standing.revision)
    if standing.recipe.method == "c3m":
        standing = _keep_cover(store, standing)
    elif arrivals:
        _place(store, space, arrivals)
    sort_new(store, space, arrivals)
    with store.db.writing():
        _gather_kin(store)
        revision = store.documents.last_revision()
        save_standing(store, replace(standing, changed=changed, size=len(ids), revision=revision))


def _current_space(store: Store, ids: Collection[int], revision: int) -> Space:
    space = space_of(store)
    stale = {*store.documents.revised_since(revision), *set(ids).difference(space.ids.tolist())}
    space = space.updated(load_corpus(store, stale), ids, own_ontology(store))
    save_space(store, space)
    return space


def _place(store: Store, space: Space, arrivals: Collection[int]) -> None:
    tree, load = automatic_tree(store, without=arrivals), partial(load_corpus, store)
    placement = place(space, tree, load(arrivals), load, own_ontology(store))
    with store.db.writing():
        places = {**dict.fromkeys(arrivals), **placement.groups}
        # A reply joins its thread, and a copy its original, wherever those are.
        settled = store.topics.placed()
        earlier = [id_ for id_ in store.documents.kin(arrivals) if id_ in settled]
        places |= {new: settled[old] for new, old in store.documents.kin(earlier).items()}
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


def _keep_cover(store: Store, standing: Standing) -> Standing:
    """C2ICM: it says which documents change their top-level group."""
    from docgrove.engine.tree.cover_upkeep import keep_up as keep_clusters

    corpus, tree = load_corpus(store), automatic_tree(store, without=store.topics.unplaced())
    was = {id_: group.id for group in tree.groups for id_ in group.members()}
    now, state = keep_clusters(corpus, standing.recipe, was, standing.state)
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
    return replace(standing, state=state)


def _gather_kin(store: Store) -> None:
    """A new message can join two threads that had been placed apart. The larger part decides."""
    for family in store.topics.scattered_families():
        topic, taught = Counter(family.values()).most_common(1)[0][0]
        store.topics.shelve(family, topic, taught)
