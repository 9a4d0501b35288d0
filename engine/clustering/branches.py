"""Divides a topic into subtopics, and those again, until each is small enough to read."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.clustering.cloud import Cloud
from engine.clustering.estimator import Labels
from engine.clustering.neighbours import Rows
from engine.clustering.topics import Survey
from engine.clustering.vectors import rows_by_label

LEAF = 50

_MOST_CHILDREN = 10
_USUAL_CHILD = 28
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
    return [_branch(cloud, rows, sizes, np.arange(len(cloud))) for rows in topics]


def _branch(cloud: Cloud, rows: Rows, sizes: NDArray[np.float32], names: Rows) -> Branch:
    """`names` gives the place of each row of this cloud in the outermost."""
    sizes, names, size = sizes[rows], names[rows], int(sizes[rows].sum())
    if size <= LEAF or cloud.is_uniform(rows):
        return Branch(names)
    cloud = cloud.closer(rows)
    most = min(_MOST_CHILDREN, size // _USUAL_CHILD + 1)
    survey = Survey(cloud, most, tries=1)
    # Halving again and again would bury the documents many clicks deep.
    parts = rows_by_label(survey.topics(max(survey.count(fewest=max(2, most // 2)), 2)))
    parts = [part for part in parts if sizes[part].sum() > _STRAYS]
    if len(parts) < 2:
        return Branch(names)
    return Branch(names, tuple(_branch(cloud, part, sizes, names) for part in parts))
