"""Background classes for a library that is taught in part: the subjects that no group takes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from docgrove.engine.classify.dataset import Dataset
from docgrove.engine.classify.self_training import retrain, to_centroids
from docgrove.engine.cluster.topics import TopicClustering
from docgrove.engine.features.centroids import Labels, centroids, kmeans, renumber
from docgrove.engine.features.samples import make_samples
from docgrove.engine.records import Tree
from docgrove.engine.text.vectors import Vectors, unit_rows

# A subject has about this many documents, times the square root of the library's size. A top-level
# group that is several times as large holds several subjects, of which the user may mean one.
_SUBJECT = 6
# So does a group whose documents' mean cosine with its centroid is well below this.
_COHESION, _LOOSEST = 0.6, 0.4
_ROUNDS = 6
# A subtopic whose cosine with the rest of its top-level group is below this is its own subject.
_APART = 0.15
# Log odds that leave no doubt, and those of a keyword's cosine with a subject.
_SURE, _KEYWORD = 50, 8
# A subject is related to another, or to a keyword, from this cosine on.
_RELATED = 0.15
# The range of the least cosine for a member. It falls in a class of more than so many rows.
_LOWEST_BAR, _HIGHEST_BAR, _SMALL = 0.1, 0.42, 50


@dataclass(frozen=True)
class Background:
    """All that sorting needs and that owes nothing to the examples, so it can be made ahead."""

    data: Dataset
    # None if it is no guide to the library's subjects, as when the user chose its method.
    tree: Tree | None

    @cached_property
    def subjects(self) -> Vectors:
        return _subjects(self.data, _top_level(self.data, self.tree))


def first_classes(data: Dataset, scores: Vectors) -> Labels:
    """For each row a taught class, or a background one numbered after those.

    `scores` are rows by subjects. A class takes those that its examples and keywords vote for.
    """
    subjects, taught = scores.argmax(axis=1), len(data.seeds)
    centres = centroids(data.vectors, subjects, scores.shape[1])
    # An example that is like none of the subjects has no vote.
    ballots = softmax(scores, axis=1) * inliers(data.points, subjects, scores.shape[1])
    won = []
    for each in data.seeds:
        votes = ballots[data.rows(each.examples.documents)].sum(axis=0)
        near = each.keywords @ centres.T
        votes += (softmax(_KEYWORD * near, axis=1) * (near > _RELATED)).sum(axis=0)
        won.append(_elected(votes, centres))
    taken = np.array(won).T[subjects]
    labels, free = np.where(taken, data.to_seeds, -np.inf).argmax(axis=1), ~taken.any(axis=1)
    labels[free] = taught + renumber(subjects[free])
    return np.where(data.y >= 0, data.y, labels)


def inliers(points: Vectors, labels: Labels, n_classes: int) -> NDArray[np.bool_]:
    """Rows by classes: whether a row is enough like the class, even if it is like no other."""
    cosines = to_centroids(points, labels, n_classes)
    return cosines >= [_least_cosine(cosines[labels == label, label]) for label in range(n_classes)]


def _least_cosine(members: Vectors) -> float:
    """The bar of a class whose members have these cosines with the centroid of the others.

    It is the square of the median, which is about how alike two of its members are. A large class
    has more members at its edges, and a lower bar.
    """
    usual = max(float(np.median(members)), 0) if members.size else 0
    ease = (_SMALL / max(len(members), _SMALL)) ** 0.5
    return max(min(usual**2, _HIGHEST_BAR) * ease, _LOWEST_BAR)


def _top_level(data: Dataset, tree: Tree | None) -> Labels:
    """Each row's top-level group, or -1. One that only gathers a genre is taken apart."""
    if tree is None:
        points = data.space.points[data.space.rows(data.ids.tolist())]
        return TopicClustering().fit(make_samples(data.threads, points, data.tfidf)).labels_
    tops = np.full(len(data), -1)
    for group in tree.groups:
        rows = data.rows(group.members())
        tops[rows] = tops.max() + 1
        for child in group.children:
            own = data.rows(child.members())
            sums = np.array([data.vectors[r].sum(axis=0) for r in (own, np.setdiff1d(rows, own))])
            if unit_rows(sums).prod(axis=0).sum() < _APART:
                tops[own] = tops.max() + 1
    return tops


def _subjects(data: Dataset, tops: Labels) -> Vectors:
    """Rows by subjects: the top-level groups, with the large and the loose divided."""
    labels = np.full(len(data), -1)
    for top in np.unique(tops):
        rows = tops == top
        parts = _divide(data.vectors[rows], data.sizes[rows].sum(), data.sizes.sum())
        labels[rows] = labels.max() + 1 + parts
    scores = _SURE * np.eye(labels.max() + 1, dtype=np.float32)[labels]
    for _ in range(_ROUNDS):
        scores = retrain(data, scores, np.full(len(data), -1))
    return scores


def _divide(vectors: Vectors, size: float, library: float) -> Labels:
    # The vectors are centred, so the more of the library a group is, the looser it seems.
    cohesion = float(np.linalg.norm(vectors.mean(axis=0))) / max(1 - size / library, 1e-3)
    wanted = max(size / _SUBJECT / library**0.5, (_COHESION / max(cohesion, _LOOSEST)) ** 3)
    if (count := min(int(wanted), len(vectors))) < 2:
        return np.zeros(len(vectors), dtype=np.int64)
    # What the whole group shares says nothing of its parts.
    return kmeans(unit_rows(vectors - vectors.mean(axis=0)), count, max_iter=10, n_init=5)


def _elected(votes: Vectors, centres: Vectors) -> NDArray[np.bool_]:
    """The winner, and those not far behind. One stray among several examples is outvoted.

    A related subject needs more than one vote, since a lone example may well have been misjudged.
    """
    winner = votes.argmax()
    elected = votes >= 0.65 * votes[winner] ** 0.7
    elected &= (centres @ centres[winner] < _RELATED) | (votes > 1.5)
    elected[winner] = True
    return elected & (votes > 0.15)
