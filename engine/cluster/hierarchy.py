"""From the top level of any method to a tree: an exact count, subtopics, and broader unions."""

from dataclasses import dataclass

import numpy as np

from docgrove.engine.cluster.topics import MAX_GROUPS, TopicClustering
from docgrove.engine.cluster.ward import Dendrogram
from docgrove.engine.features.centroids import (
    Labels,
    Rows,
    centroids,
    cluster_sums,
    kmeans,
    renumber,
    rows_by_label,
)
from docgrove.engine.features.samples import Samples

# A topic is divided until it holds so many documents or fewer.
MAX_LEAF_SIZE = 50

_MAX_CHILDREN, _USUAL_CHILD_SIZE = 10, 36
# Fewer documents stay in the parent, rather than get a folder of their own.
_MIN_CHILD_SIZE = 3
# Below the second level, only a topic of more rows than this is worth an LSA of its own.
_MIN_ROWS_TO_EMBED = 1500
# Within one topic, a rough search for neighbours does as well.
_N_CANDIDATES = 500
_MAX_UNION_LEAVES = 400


@dataclass(frozen=True, slots=True)
class Branch:
    # Those of its children too.
    rows: Rows
    children: tuple["Branch", ...] = ()


def make_exactly(count: int, samples: Samples, labels: Labels, wanted: np.ndarray) -> Labels:
    """Gives a cluster to every wanted row, and halves the largest until there are `count`."""
    labels, placed = renumber(np.append(-1, labels))[1:] - 1, labels >= 0
    if (left := wanted & ~placed).any():
        centres = centroids(samples.vectors, labels, n_clusters=1)
        labels[left] = (samples.vectors[left] @ centres.T).argmax(axis=1)
    clusters = [rows for rows in rows_by_label(labels) if labels[rows[0]] >= 0]
    for label in range(len(clusters), min(count, (labels >= 0).sum())):
        clusters.sort(key=len)
        largest = clusters.pop()
        halves = kmeans(samples.vectors[largest], 2)
        second = halves > 0 if halves.any() else np.arange(len(largest)) >= len(largest) // 2
        clusters += [largest[~second], largest[second]]
        labels[largest[second]] = label
    return labels


def branch_out(samples: Samples, top: Labels) -> list[Branch]:
    """A branch for each label from 0 up."""
    topics = [rows for rows in rows_by_label(top) if top[rows[0]] >= 0]
    return [_branch(samples, rows, np.arange(len(samples)), top=True) for rows in topics]


def _branch(samples: Samples, rows: Rows, outermost: Rows, top: bool = False) -> Branch:
    """`outermost` gives the place of each of these samples among the whole library's."""
    size = int(samples.sizes[rows].sum())
    if size <= MAX_LEAF_SIZE or samples.is_uniform(rows):
        return Branch(outermost[rows])
    most = min(_MAX_CHILDREN, max(round(size / _USUAL_CHILD_SIZE), 2))
    if top or len(rows) > _MIN_ROWS_TO_EMBED:
        samples, outermost = samples.embed_locally(rows, _N_CANDIDATES), outermost[rows]
        rows = np.arange(len(rows))
        # Halving again and again would bury the documents many clicks deep.
        model = TopicClustering(max_clusters=max(most, 4), n_init=1, max_iter=5)
        labels = model.partition(samples, min_clusters=max(2, most // 2))
    else:
        labels = samples.divide(rows, most)
    parts = [rows[part] for part in rows_by_label(labels)]
    parts = [part for part in parts if samples.sizes[part].sum() >= _MIN_CHILD_SIZE]
    children = tuple(_branch(samples, part, outermost) for part in parts) if len(parts) > 1 else ()
    return Branch(outermost[rows], children)


def unions_of(samples: Samples, top: Labels) -> list[list[int]]:
    """Sets of top clusters, the closest first, until two are left. They never half overlap."""
    if top.max(initial=0) < 2:
        return []
    weights = np.bincount(top[top >= 0], samples.sample_weight[top >= 0])
    sums = cluster_sums(samples.vectors, top, sample_weight=samples.sample_weight)
    tree = Dendrogram(sums / weights[:, None], weights, _MAX_UNION_LEAVES)
    cuts = map(tree.cut, range(MAX_GROUPS, 1, -1))
    unions = (tuple(union.tolist()) for cut in cuts for union in rows_by_label(cut))
    return [list(union) for union in dict.fromkeys(unions) if len(union) > 1]
