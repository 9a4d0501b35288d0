"""Finds a place in the tree for documents that come later, and leaves the others where they are."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.cluster.c3m import RAGBAG, Cover, update
from docgrove.engine.cluster.matrices import word_excerpt
from docgrove.engine.cluster.topics import MAX_GROUPS, TopicClustering
from docgrove.engine.features.centroids import membership, renumber, rows_by_label
from docgrove.engine.features.lsa import extract_terms
from docgrove.engine.features.neighbours import neighbour_graph
from docgrove.engine.features.space import Space
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Group, Recipe, Tree
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.vectors import Vectors, unit_rows
from docgrove.engine.tree.novelty import Load, found_groups
from docgrove.engine.tree.pipeline import organise, typicality_of

_OUTGROWN = 1 / 3
# Fewer changes than this leave a tree alone, unless they outnumber its documents.
_FEW_CHANGES = 10
# How far the neighbours' groups count, beside the cosine to each group's centroid.
_VOTES = 0.5
# An arrival that is less like every top-level group than this stays unsorted.
_LEAST_FIT = 0.05


@dataclass(frozen=True, slots=True)
class Placement:
    # The group of each arrival, or None if it is unsorted or in a new group.
    groups: Mapping[int, int | None]
    typicality: Mapping[int, float]
    # They may take in earlier arrivals on the same subject, which were too few to found a group.
    new_groups: tuple[Group, ...] = ()


def outgrown(fitted: int, changed: int) -> bool:
    """Whether a tree fitted to so many documents is due again, once so many have come or gone."""
    return changed > max(_OUTGROWN * fitted, min(fitted - 1, _FEW_CHANGES))


def place(
    space: Space,
    tree: Tree,
    arrivals: Corpus,
    load: Load | None,
    ontology: Ontology | None = None,
    lists: Mapping[int, str] | None = None,
) -> Placement:
    """The space already holds the arrivals, and the tree does not. Founding takes `load`.

    `lists` gives the mailing list of each document that has one. A list's group takes all of its
    mail, and nothing else.
    """
    ids, lists = arrivals.ids.tolist(), lists or {}
    rows, names = space.rows(ids), np.array([lists.get(id_, "") for id_ in ids], dtype=object)
    graph, homes = neighbour_graph(space.points, rows), _groups_of_lists(tree, lists)
    founded, typicality = (
        _found_lists(space, tree, {*names} - {*homes}, lists, load, ontology) if load else ((), {})
    )
    groups: dict[int, int | None] = dict.fromkeys(ids)
    for name in homes.keys() & {*names}:
        posts = np.flatnonzero(names == name)
        joined = _join(space, Tree((homes[name],)), arrivals, graph, posts, -1)
        groups |= joined.groups
        typicality |= joined.typicality

    listed = [*typicality, *(id_ for group in homes.values() for id_ in group.members())]
    left, wider = np.flatnonzero(~np.isin(ids, listed)), Tree((*tree.groups, *founded))
    topics, fits = (
        found_groups(space, wider, rows[left], graph[left], load, ontology, listed)
        if load
        else ((), {})
    )
    left = left[~np.isin(arrivals.ids[left], list(fits))]
    others = Tree(tuple(group for group in tree.groups if group not in homes.values()))
    joined = _join(space, others, arrivals, graph, left, _LEAST_FIT)
    typicality = {**typicality, **fits, **joined.typicality}
    return Placement({**groups, **joined.groups}, typicality, founded + topics)


def _groups_of_lists(tree: Tree, lists: Mapping[int, str]) -> dict[str, Group]:
    """Each holds most of its list's mail, and little else."""
    held = [(group, Counter(map(lists.get, group.members()))) for group in tree.groups if lists]
    totals = sum((counts for _, counts in held), Counter[str | None]())
    return {
        name: group
        for group, counts in held
        for name, count in counts.items()
        if name and 2 * count > max(totals[name], group.size)
    }


def _found_lists(
    space: Space,
    tree: Tree,
    names: Collection[str],
    lists: Mapping[int, str],
    load: Load,
    ontology: Ontology | None,
) -> tuple[tuple[Group, ...], dict[int, float]]:
    """A group for each of those lists that has become sizeable since the fit, if there is room."""
    messages = defaultdict(list)
    for id_, name in lists.items():
        messages[name].append(id_)
    least, late = TopicClustering().sizeable(len(space.ids)), set(space.ids[space.late].tolist())
    new = [
        ids
        for name, ids in sorted(messages.items(), key=lambda item: (-len(item[1]), item[0]))
        if name in names and len(set(ids) - late) < least <= len(ids)
    ]
    room = max(MAX_GROUPS - len(tree.groups), 0)
    fits = [organise(load(ids), Recipe(groups=1), ontology) for ids in new[:room]]
    typicality = {id_: fit for each in fits for id_, fit in each.typicality.items()}
    return tuple(group for each in fits for group in each.tree.groups), typicality


def place_in_nearest(space: Space, tree: Tree, others: Corpus) -> Placement:
    """Like `place`, but no group is founded, and however slight a likeness is enough."""
    rows = space.rows(others.ids.tolist())
    graph = neighbour_graph(space.points, rows)
    return _join(space, tree, others, graph, np.arange(len(rows)), -1)


def _join(
    space: Space,
    tree: Tree,
    arrivals: Corpus,
    graph: csr_array,
    left: NDArray[np.int64],
    least: float,
) -> Placement:
    """`left` are the positions of the arrivals that look for a group."""
    rows = space.rows(arrivals.ids.tolist())
    groups: dict[int, int | None] = dict.fromkeys(arrivals.ids[left].tolist())
    typicality: dict[int, float] = {}
    of_row = renumber(arrivals.threads[left])
    members = membership(of_row)
    vectors, links = unit_rows(members @ space.vectors[rows[left]]), members @ graph[left]
    homes = _descend(space, tree.groups, vectors, csr_array(links), least)[of_row]
    for together in rows_by_label(homes):
        if home := tree.find(int(homes[together[0]])):
            ids = arrivals.ids[left[together]].tolist()
            fit = typicality_of(space, rows[left[together]], space.rows_held(home.members()))
            groups.update(dict.fromkeys(ids, home.id))
            typicality.update(zip(ids, fit.tolist(), strict=True))
    return Placement(groups, typicality)


def _descend(
    space: Space, groups: Sequence[Group], vectors: Vectors, links: csr_array, least: float
) -> NDArray[np.int64]:
    """For each vector, the id of the deepest group that suits it, or 0."""
    homes = np.zeros(len(vectors), dtype=np.int64)
    if not groups:
        return homes
    members = [space.rows_held(group.members()) for group in groups]
    starts = np.cumsum([0, *map(len, members)])
    cells = (np.ones(starts[-1], np.float32), np.concatenate(members), starts)
    holds = csr_array(cells, (len(groups), len(space.ids)))
    votes = (links @ holds.T).toarray() / np.maximum(links.sum(axis=1), 1e-6)[:, None]
    near = vectors @ unit_rows(holds @ space.vectors).T
    best = np.where(near.max(axis=1) > least, (near + _VOTES * votes).argmax(axis=1), -1)
    for rows in rows_by_label(best):
        if best[rows[0]] >= 0:
            group = groups[best[rows[0]]]
            below = _descend(space, group.children, vectors[rows], links[rows], -1)
            homes[rows] = np.where(below, below, group.id)
    return homes


def update_cover(
    corpus: Corpus,
    recipe: Recipe,
    clusters: Mapping[int, int],
    state: Mapping[str, Any],
    ontology: Ontology | None,
) -> tuple[dict[int, int], dict[str, Any]]:
    """For `c3m`, by C2ICM: each document's top-level group, and the next state.

    0 is no group, and new groups are below it. The user may have changed `ontology` since the fit,
    so it serves only a state that does not record the fit's own.
    """
    if "ontology" in state:
        ontology = state["ontology"] and Ontology.from_json(state["ontology"])
    _, terms = extract_terms(corpus, recipe.settings, ontology)
    excerpt = word_excerpt(terms, "common", recipe.settings)
    if not len(excerpt.rows):
        return dict.fromkeys(corpus.ids.tolist(), 0), {**state, "seeds": []}
    ids = corpus.ids[excerpt.rows]
    cover = Cover(excerpt.matrix)
    seeds = cover.seeds(recipe.groups or cover.cluster_count())
    before = np.array([clusters.get(document) or RAGBAG for document in ids.tolist()])
    old_seeds = np.flatnonzero(np.isin(ids, state.get("seeds", [])))
    after = excerpt.spread(update(cover, before, old_seeds, seeds), corpus)
    highest = before.max()
    groups = np.where(after > highest, highest - after, np.maximum(after, 0))
    placed = dict(zip(corpus.ids.tolist(), groups.tolist(), strict=True))
    return placed, {**state, "seeds": ids[seeds].tolist()}
