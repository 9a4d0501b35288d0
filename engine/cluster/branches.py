"""Divides a topic into subtopics, and those again, until each is small enough to read."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.cluster.moves import tighten
from docgrove.engine.cluster.topics import Survey
from docgrove.engine.cluster.ward import ward_cuts
from docgrove.engine.features.centroids import (
    Labels,
    Rows,
    cluster_sums,
    rows_by_label,
    spherical_kmeans,
)
from docgrove.engine.features.neighbours import ROUGH_CANDIDATES
from docgrove.engine.features.samples import Cloud, centred

LEAF = 50

_MOST_CHILDREN = 10
_FEW_CHILDREN = 4
_USUAL_CHILD = 36
# Below the second level, only a topic of so many rows is worth new axes and a survey.
_SURVEYED = 1500
# So few documents stay in the parent, rather than get a folder of their own.
_STRAYS = 2


@dataclass(frozen=True, slots=True)
class Branch:
    # Those of its children too.
    rows: Rows
    children: tuple["Branch", ...] = ()


def branch_out(cloud: Cloud, top: Labels, sizes: NDArray[np.float32]) -> list[Branch]:
    """A branch for each label from 0 up. `sizes` is how many documents each row stands for."""
    topics = [rows for rows in rows_by_label(top) if top[rows[0]] >= 0]
    return [_branch(cloud, rows, sizes, np.arange(len(cloud)), top=True) for rows in topics]


def _branch(
    cloud: Cloud, rows: Rows, sizes: NDArray[np.float32], names: Rows, top: bool = False
) -> Branch:
    """`names` gives the place of each row of this cloud in the outermost."""
    size = int(sizes[rows].sum())
    if size <= LEAF or cloud.is_uniform(rows):
        return Branch(names[rows])
    most = min(_MOST_CHILDREN, max(round(size / _USUAL_CHILD), 2))
    if top or len(rows) > _SURVEYED:
        cloud, sizes, names, rows = (
            cloud.closer(rows, ROUGH_CANDIDATES),
            sizes[rows],
            names[rows],
            np.arange(len(rows)),
        )
        survey = Survey(cloud, max(most, _FEW_CHILDREN), tries=1)
        # Halving again and again would bury the documents many clicks deep.
        labels = survey.topics(max(survey.count(fewest=max(2, most // 2)), 2))
    else:
        labels = divide_quickly(cloud, rows, most)
    parts = [rows[part] for part in rows_by_label(labels) if sizes[rows[part]].sum() > _STRAYS]
    if len(parts) < 2:
        return Branch(names[rows])
    return Branch(names[rows], tuple(_branch(cloud, part, sizes, names) for part in parts))


def divide_quickly(cloud: Cloud, rows: Rows, count: int) -> Labels:
    """In the parent's axes, which already tell these rows apart."""
    vectors = centred(cloud.vectors[rows] + cloud.points[rows])
    cells = spherical_kmeans(vectors, min(5 * count, len(rows)), 0, 2)
    sums = vectors * cloud.weights[rows, None]
    cuts = ward_cuts(cluster_sums(sums, cells), np.bincount(cells, cloud.weights[rows]), count)
    return tighten(sums, cuts[len(cuts)][cells])
