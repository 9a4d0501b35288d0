"""Sorts a library that is taught in part: the groups claim subjects, and the others compete."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.classify.bayes import Table
from docgrove.engine.classify.belonging import belongs
from docgrove.engine.classify.families import FamilyTable
from docgrove.engine.classify.rounds import centrality, chances, rescored
from docgrove.engine.classify.seeds import Seeds, nearness
from docgrove.engine.classify.sizes import held_to
from docgrove.engine.classify.subjects import Subjects
from docgrove.engine.features.centroids import Labels, membership, renumber
from docgrove.engine.text.vectors import Vectors, unit_rows

_ROUNDS = 8
# Sharper odds keep a group from drifting into its neighbours.
_SHARP = 1.5
# In log odds. A stranger in the user's own group is worse than a member left in its topic.
_RELUCTANCE = 0.4
# From cosines to log odds: at the start, in a keyword's vote, and in the pull of a group's seeds.
_START, _KEYWORD, _ANCHOR = 15, 8, 2
# A subject is related to another, or to a keyword, from this cosine on.
_RELATED = 0.15


def compete(families: FamilyTable, seeds: Sequence[Seeds], subjects: Subjects) -> Table:
    """Rows by groups, as log odds. The taught groups come first, and then their rivals."""
    lessons, taught = [each.lesson for each in seeds], len(seeds)
    start, given = first_groups(families, seeds, subjects), families.given(lessons)
    width = max(start.max() + 1, taught)
    shares = np.bincount(start, subjects.worth, width)
    # A taught group takes only its size from the subject that it claims, which may be mixed or
    # drawn elsewhere than the user would. It grows from its own seeds.
    near = _relative(nearness(families.vectors, seeds), start)
    scores = _relative(centrality(families.vectors, start, width), start)
    scores[:, :taught] = near
    steady = families.barred(lessons) + _ANCHOR * near
    scores = held_to(shares, _START * scores, families.sizes)
    for _ in range(_ROUNDS):
        scores = _SHARP * rescored(families, scores, given)
        scores[:, :taught] += steady
        scores = held_to(shares, scores, families.sizes)
    scores[:, :taught] -= _RELUCTANCE
    return scores


def first_groups(families: FamilyTable, seeds: Sequence[Seeds], subjects: Subjects) -> Labels:
    """For each row, a taught group, or else a rival, numbered after them."""
    homes, width = subjects.scores.argmax(axis=1), subjects.scores.shape[1]
    centres = unit_rows(membership(homes, width) @ families.vectors)
    # An example that is like none of the subjects has no vote.
    ballots = chances(subjects.scores) * belongs(families.points, homes, width)
    claims = []
    for each in seeds:
        votes = ballots[families.rows(each.lesson.examples)].sum(axis=0)
        near = each.keywords @ centres.T
        votes += (chances(_KEYWORD * near) * (near > _RELATED)).sum(axis=0)
        claims.append(_claimed(votes, centres))
    claimed = np.array(claims).T[homes]
    groups = np.where(claimed, nearness(families.vectors, seeds), -np.inf).argmax(axis=1)
    free = ~claimed.any(axis=1)
    groups[free] = len(seeds) + renumber(homes[free])
    given = families.given([each.lesson for each in seeds])
    return np.where(given >= 0, given, groups)


def _claimed(votes: Table, centres: Vectors) -> NDArray[np.bool_]:
    """The winner, and those not far behind. One stray among several examples is outvoted.

    A related subject needs more than one vote, since a lone example may well have been misjudged.
    """
    winner = votes.argmax()
    claimed = votes >= 0.65 * votes[winner] ** 0.7
    claimed &= (centres @ centres[winner] < _RELATED) | (votes > 1.5)
    claimed[winner] = True
    return claimed & (votes > 0.15)


def _relative(cosines: Table, groups: Labels) -> Table:
    """Less each group's mean among its own rows, since a few seeds make a rougher centre."""
    members = groups[:, None] == np.arange(cosines.shape[1])
    counts = np.maximum(members.sum(axis=0), 1).astype(np.float32)
    return cosines - (cosines * members).sum(axis=0) / counts
