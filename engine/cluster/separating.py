"""Takes apart a topic that holds unrelated subjects, joined only because each is small."""

import numpy as np

from docgrove.engine.cluster.branches import divide_quickly
from docgrove.engine.features.centroids import (
    Labels,
    Rows,
    cluster_sums,
    membership,
    renumber,
    rows_by_label,
)
from docgrove.engine.features.samples import Cloud
from docgrove.engine.text.vectors import unit_rows

_MOST_PIECES, _ROWS_A_PIECE = 8, 6
# Pieces are on one subject if this share of the smaller one's links go to the other,
# or if their centres have this cosine.
_LINKED, _ALIKE = 0.08, 0.2
# Anything smaller is a corner of the topic, and will be a subgroup.
_LEAST_ROWS, _LEAST_OF_TOPIC, _LEAST_OF_LIBRARY = 4, 0.1, 0.01


def separate(cloud: Cloud, labels: Labels, spare: int, library: int) -> Labels:
    """With up to `spare` more topics. The cloud is part of a library of so many rows."""
    labels = labels.copy()
    for rows in rows_by_label(labels):
        count = min(_MOST_PIECES, len(rows) // _ROWS_A_PIECE)
        if count < 2 or cloud.is_uniform(rows):
            continue
        least = max(_LEAST_ROWS, _LEAST_OF_TOPIC * len(rows), _LEAST_OF_LIBRARY * library)
        subjects = _subjects(cloud, rows, divide_quickly(cloud, rows, count), least)
        if 0 < subjects.max() <= spare:
            spare -= subjects.max()
            labels[rows] = labels.max() + 1 + subjects
    return renumber(labels)


def _subjects(cloud: Cloud, rows: Rows, pieces: Labels, least: float) -> Labels:
    """Joins the two closest pieces, until all that are left are far apart and large enough."""
    members = membership(pieces)
    outward = members @ cloud.graph[rows]
    links, all_links = (outward[:, rows] @ members.T).toarray(), outward.sum(axis=1)
    sums = members @ (cloud.points[rows] * cloud.weights[rows, None])
    labels = np.arange(len(sums))
    while labels.any():
        between = cluster_sums(cluster_sums(links, labels).T, labels)
        volumes = np.bincount(labels, all_links) + 1e-6
        centres = unit_rows(cluster_sums(sums, labels))
        linked = between / np.minimum.outer(volumes, volumes)
        closeness = np.triu(np.maximum(linked / _LINKED, centres @ centres.T / _ALIKE), 1)
        if closeness.max() < 1:
            small = np.bincount(labels[pieces]) < least
            if not small.any():
                break
            closeness = np.triu((closeness + 1) * np.logical_or.outer(small, small), 1)
        kept, gone = divmod(int(closeness.argmax()), len(closeness))
        labels = renumber(np.where(labels == gone, kept, labels))
    return labels[pieces]
