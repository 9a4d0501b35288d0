"""Notices when late arrivals are about something that the tree has no group for.

Such documents have one another for neighbours, where others have the documents that were there.
The library's components know nothing of a new subject, so the arrivals and the documents nearest to
them are embedded afresh.
"""

from collections.abc import Callable, Collection, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.cluster.hierarchy import branch_out
from docgrove.engine.cluster.topics import MAX_GROUPS, TopicClustering
from docgrove.engine.features.centroids import (
    Labels,
    Rows,
    centroids,
    components,
    group_centroids,
    links_between,
    rows_by_label,
)
from docgrove.engine.features.samples import Samples, thread_points
from docgrove.engine.features.space import Space, fit_space
from docgrove.engine.labels.naming import name_groups
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Group, Tree
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.vectors import Vectors
from docgrove.engine.tree.pipeline import groups_of, nodes_of

Load = Callable[[Collection[int]], Corpus]

_FEWEST_THREADS = 4
# Shares of a document's links that go to other late ones: to be worth a closer look, to found a
# topic, and to join one.
_SUSPECT, _STRANGE, _JOINS = 0.25, 0.55, 0.4
_MOSTLY = 0.8
# The least cosine to a run of a document that joins it for want of a nearer group.
_LEANING = 0.1
# Clusters of strangers are one topic if this share of the links of one go to the other, or
# if they are linked at all and their centres have this cosine.
_SAME_TOPIC, _ALIKE = 0.08, 0.35
# A run that is this like a group is only more news of its topic, unless the run is large.
_FAMILIAR = 0.3
_LARGE, _LARGE_SHARE = 10, 0.015


def found_groups(
    space: Space,
    tree: Tree,
    arrivals: Rows,
    links: csr_array,
    load: Load,
    own: Ontology | None,
    fixed: Collection[int],
) -> tuple[tuple[Group, ...], dict[int, float]]:
    """New groups, and their documents' typicality.

    `links` are the arrivals' neighbours. No document among `fixed` is taken.
    """
    tops = [space.rows_held(group.members()) for group in tree.groups]
    loose, room = _loose(space, tops), MAX_GROUPS - len(tops)
    loose[space.rows_held(fixed)] = False
    fewest = max(_FEWEST_THREADS, int(len(space.ids) ** 0.5 / 10))
    suspects = np.flatnonzero(_share(links, loose) > _SUSPECT)
    near = np.union1d(arrivals[suspects], links[suspects].indices)
    if room < 1 or loose[near].sum() < fewest:
        return (), {}
    # Without a sample of the rest, what the arrivals share would pass for what all documents share.
    sample = np.arange(0, len(space.ids), len(space.ids) // (3 * len(arrivals) + 50) + 1)
    corpus = load(space.ids[np.unique(np.concatenate([arrivals, links.indices, sample]))].tolist())
    terms, rows = space.embedding.terms_of(corpus), space.rows(corpus.ids.tolist())
    _, threads, samples = fit_space(terms, {})
    free = np.bincount(threads.of_row, ~loose[rows]) == 0
    points, centres = (
        thread_points(threads, space.points[rows]),
        group_centroids(space.points, tops),
    )
    large = max(_LARGE, _LARGE_SHARE * len(space.ids))

    def is_topic(run: Rows) -> bool:
        familiar = (centres @ group_centroids(points, [run])[0] >= _FAMILIAR).any()
        return len(run) >= fewest and (not familiar or threads.sizes[run].sum() >= large)

    # The more of the library is loose, the more such neighbours any document has.
    strange = min(_STRANGE + loose.mean() / 2, _MOSTLY)
    runs = sorted(filter(is_topic, _runs(samples, points, free, strange)), key=len, reverse=True)
    if not runs:
        return (), {}
    top = _gather(samples, points, free, runs[:room], centres)
    nodes = nodes_of(branch_out(samples, top), threads)
    labels = name_groups(terms, nodes, own, beside=[group.label for group in tree.groups])
    return groups_of(nodes, labels, corpus.ids, space)


def _loose(space: Space, tops: list[Rows]) -> NDArray[np.bool_]:
    """The rows that a new group may take: the unsorted, and those that came late to an old one."""
    loose = np.ones(len(space.ids), dtype=bool)
    for rows in tops:
        late = space.late[rows]
        loose[rows] = late & (late.sum() < _MOSTLY * len(rows))
    return loose


def _share(links: csr_array, among: NDArray[np.bool_]) -> np.ndarray:
    return (links @ among) / np.maximum(links.sum(axis=1), 1e-6)


def _runs(
    samples: Samples, points: Vectors, free: NDArray[np.bool_], strange: float
) -> Iterator[Rows]:
    """Divides the strangers finely, and joins up the parts that are linked or alike."""
    rows = np.flatnonzero(free & (_share(samples.graph, free) > strange))
    if len(rows) < _FEWEST_THREADS:
        return
    strangers = samples.take(rows)
    count = min(MAX_GROUPS, len(rows) // 3)
    parts = TopicClustering(count, n_init=1).partition(strangers)
    between = links_between(strangers.graph, parts)
    linked = between > _SAME_TOPIC * between.sum(axis=1, keepdims=True)
    centres = centroids(points[rows], parts)
    alike = (centres @ centres.T > _ALIKE) & (between > 0)
    for part in rows_by_label(components(linked | alike)[parts]):
        run = rows[part]
        if _share(samples.graph[run], np.isin(np.arange(len(samples)), run)).mean() > _JOINS:
            yield run


def _gather(
    samples: Samples, points: Vectors, free: NDArray[np.bool_], runs: list[Rows], older: Vectors
) -> Labels:
    """Each run's number for its rows, and for the free rows that lean to it. Otherwise -1."""
    near = points @ group_centroids(points, runs).T
    leaning = near.max(axis=1) > (points @ older.T).max(axis=1, initial=_LEANING)
    top = np.where(free & leaning, near.argmax(axis=1), -1)
    for number, run in enumerate(runs):
        top[run] = number
    for number in range(len(runs)):
        top[free & (top < 0) & (_share(samples.graph, top == number) > _JOINS)] = number
    return top
