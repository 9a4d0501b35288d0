"""Sorts a library in which every document belongs to one of the taught groups."""

from collections.abc import Sequence

import numpy as np

from docgrove.engine.classify.bayes import Table
from docgrove.engine.classify.families import FamilyTable
from docgrove.engine.classify.rounds import rescored
from docgrove.engine.classify.seeds import Seeds, nearness
from docgrove.engine.classify.sizes import held_to, look_even, totals
from docgrove.engine.features.centroids import Labels, membership

_FREE_ROUNDS, _EVEN_ROUNDS, _UNEVEN_ROUNDS = 3, 9, 3
# What the cosine with a group's seeds weighs: at first, beside the words, and among uneven groups.
_START, _LOOSE, _FIRM = 15, 2, 8
# What the logarithm of a group's size weighs.
_PRIOR = 1.5


def divide(families: FamilyTable, seeds: Sequence[Seeds]) -> Table:
    """Rows by groups, as log odds."""
    lessons = [each.lesson for each in seeds]
    given, barred = families.given(lessons), families.barred(lessons)
    near, count = nearness(families.vectors, seeds), np.mean([len(each.wanted) for each in seeds])
    # A lone example may be a stray, so it holds its group no longer than the start.
    anchor = np.float32(np.log(count)) * near

    def again(scores: Table) -> Table:
        return _matched(rescored(families, scores, given), given) + _LOOSE * anchor + barred

    scores = _START * near + barred
    for _ in range(_FREE_ROUNDS):
        scores = again(scores)
    if look_even(totals(scores, families.sizes), float(count)):
        for _ in range(_EVEN_ROUNDS):
            scores = held_to(np.ones(len(seeds)), again(scores), families.sizes)
        return scores
    # Small groups would nibble at the large ones. Their sizes and their seeds hold them back.
    for _ in range(_UNEVEN_ROUNDS):
        prior = _PRIOR * np.log1p(totals(scores, families.sizes), dtype=np.float32)
        scores = again(scores) + prior + _FIRM * anchor
    return scores


def _matched(scores: Table, given: Labels) -> Table:
    """Gives each group the column that suits its examples best, one to one.

    An example that is not typical can grow a cluster on its neighbour's subject, and leave its own
    to another. The clusters are then sound, and only their owners need to change.
    """
    # Slow to import, and a plain sort does without it.
    from scipy.optimize import linear_sum_assignment

    order, examples = np.arange(scores.shape[1]), np.flatnonzero(given >= 0)
    shown = np.unique(given[examples])
    fits = (membership(given[examples], len(order)) @ scores[examples])[np.ix_(shown, shown)]
    # On a tie, nothing changes.
    order[shown] = shown[linear_sum_assignment(fits + 1e-3 * np.eye(len(shown)), maximize=True)[1]]
    return scores[:, order]
