"""Finds a place in the tree for documents that come later, and leaves the others where they are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.features.centroids import membership, renumber, rows_by_label
from docgrove.engine.features.neighbours import neighbour_graph
from docgrove.engine.features.samples import neighbour_count
from docgrove.engine.features.space import Space
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Group, Tree
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.vectors import Vectors, unit_rows
from docgrove.engine.tree.novelty import Load, found_groups
from docgrove.engine.tree.outline import typicality_of

_OUTGROWN = 1 / 3
# Fewer changes than this leave a tree alone, unless they outnumber its documents.
_FEW_CHANGES = 10
# How far the neighbours' groups count, beside the cosine to each group's centre.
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
    space: Space, tree: Tree, arrivals: Corpus, load: Load, ontology: Ontology | None = None
) -> Placement:
    """The space already holds the arrivals, and the tree does not."""
    rows = space.rows(arrivals.ids.tolist())
    graph = neighbour_graph(space.points, neighbour_count(len(space.ids)), rows)
    founded, typicality = found_groups(space, tree, rows, graph, load, ontology)

    left = np.flatnonzero(~np.isin(arrivals.ids, list(typicality)))
    joined = _join(space, tree, arrivals, graph, left, _LEAST_FIT)
    return Placement(joined.groups, {**typicality, **joined.typicality}, founded)


def place_in_nearest(space: Space, tree: Tree, others: Corpus) -> Placement:
    """Like `place`, but no group is founded, and however slight a likeness is enough."""
    rows = space.rows(others.ids.tolist())
    graph = neighbour_graph(space.points, neighbour_count(len(space.ids)), rows)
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
    groups: dict[int, int | None] = dict.fromkeys(arrivals.ids.tolist())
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
