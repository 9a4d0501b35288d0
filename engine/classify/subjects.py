"""The library's own subjects, at about the breadth at which people make groups."""

from dataclasses import dataclass

import numpy as np

from docgrove.engine.classify.bayes import Table
from docgrove.engine.classify.families import FamilyTable
from docgrove.engine.classify.rounds import rescored
from docgrove.engine.classify.sizes import held_to, totals
from docgrove.engine.cluster.top_level import find_topics
from docgrove.engine.features.centroids import Labels, spherical_kmeans
from docgrove.engine.features.samples import make_cloud
from docgrove.engine.features.space import Space
from docgrove.engine.features.threads import find_threads
from docgrove.engine.records import Tree
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import Vectors

# A subject has about this many documents, times the square root of the library's size. A top-level
# group that is several times as large holds several subjects, of which the user may mean one.
_SUBJECT = 6.3
# So does a group whose documents' mean cosine with its centre is well below this.
_COHESION, _LOOSEST = 0.66, 0.4
_TRIES = 5
_SUBJECT_ROUNDS = 6
# Log odds that leave no doubt.
_SURE = 50


@dataclass(frozen=True, slots=True)
class Subjects:
    # Rows by subjects, as log odds.
    scores: Table
    # What each row adds to the size that is expected of its subject.
    worth: np.ndarray


def tops_in(tree: Tree, families: FamilyTable) -> Labels:
    """Each row's top-level group, or -1."""
    tops = np.full(len(families), -1)
    for top, group in enumerate(tree.groups):
        tops[families.rows(group.members())] = top
    return tops


def default_tops(space: Space, terms: Terms, families: FamilyTable) -> Labels:
    """The same by the default method, for a library whose tree was made in some other way."""
    kin, points = find_threads(terms), space.points[space.rows(families.ids.tolist())]
    cloud = make_cloud(kin.points(points), kin.weights, families.weights)
    return find_topics(cloud, kin, terms.languages)


def find_subjects(families: FamilyTable, tops: Labels) -> Subjects:
    """The top-level groups, with the large and the loose divided. The unsorted make one more."""
    subjects = np.zeros_like(tops)
    sizes: list[float] = []
    for top in np.unique(tops):
        rows = np.flatnonzero(tops == top)
        size = families.sizes[rows].sum()
        vectors = families.vectors[rows]
        parts = _divided(vectors, _count(vectors, size, families.sizes.sum()))
        subjects[rows] = len(sizes) + parts
        sizes += [size / (parts.max() + 1)] * (parts.max() + 1)
    scores, expected = _SURE * np.eye(len(sizes), dtype=np.float32)[subjects], np.array(sizes)
    for _ in range(_SUBJECT_ROUNDS):
        scores = rescored(families, scores, np.full(len(families), -1))
        scores = held_to(expected, scores, families.sizes)
    stretch = expected / np.maximum(totals(scores, families.sizes), 1)
    return Subjects(scores, families.sizes * stretch[scores.argmax(axis=1)])


def _count(vectors: Vectors, size: float, library: float) -> int:
    # The vectors are centred, so the more of the library a group is, the looser it seems.
    cohesion = float(np.linalg.norm(vectors.mean(axis=0))) / max(1 - size / library, 1e-3)
    count = max(size / _SUBJECT / library**0.5, (_COHESION / max(cohesion, _LOOSEST)) ** 3, 1)
    return min(int(count), len(vectors))


def _divided(vectors: Vectors, count: int) -> Labels:
    if count == 1:
        return np.zeros(len(vectors), dtype=np.int64)
    return spherical_kmeans(vectors, count, max_iter=10, n_init=_TRIES)
