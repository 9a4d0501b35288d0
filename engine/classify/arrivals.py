"""Sorts late arrivals as the documents most like them were sorted."""

from collections.abc import Sequence

import numpy as np

from docgrove.engine.classify.bayes import Table
from docgrove.engine.classify.belonging import least_fit
from docgrove.engine.classify.corrections import drawn, repelled
from docgrove.engine.classify.rounds import centrality
from docgrove.engine.classify.seeds import NEVER, Seeds
from docgrove.engine.features.centroids import Labels, membership
from docgrove.engine.features.space import Space
from docgrove.engine.text.vectors import Vectors, unit_rows

_NEIGHBOURS = 15
# In a vast library a sample of this size votes.
_MOST_VOTERS = 30_000
_AT_ONCE = 256
# From cosines to log odds: of a neighbour's vote, and of a group's centre.
_VOTE, _CENTRE = 10, 6


def judge(
    space: Space, rows: Labels, homes: Labels, seeds: Sequence[Seeds], everything: bool
) -> Table:
    """The rows by groups, as log odds, with a last column for none of them.

    `homes` has, for every row of the space, its group, that last column, or -1 if it is not sorted.
    """
    none, vectors = len(seeds), space.vectors[rows]
    voters = np.flatnonzero((homes >= 0) & (homes < none if everything else homes <= none))
    voters = voters[:: len(voters) // _MOST_VOTERS + 1]
    # A keyword votes too, so that a group with no members yet can get its first.
    known = np.vstack([space.vectors[voters], *(each.keywords for each in seeds)])
    keywords = np.repeat(np.arange(none), [len(each.keywords) for each in seeds])
    parties = np.append(homes[voters], keywords)
    batches = np.array_split(vectors, len(vectors) // _AT_ONCE + 1)
    scores = np.vstack([_votes(batch, known, parties, none + 1) for batch in batches])
    central = vectors @ unit_rows(membership(parties, none + 1) @ known)[:none].T
    if everything:
        scores[:, :none] += _CENTRE * central
        scores[:, none] = NEVER / 2
    for group, each in enumerate(seeds):
        points, members = space.points[rows], space.points[homes == group]
        scores[:, group] += drawn(vectors, each, central.max(axis=1))
        scores[:, group] -= repelled(points, each, members)
        out = np.isin(space.ids[rows], each.lesson.rejected)
        if not everything:
            out |= ~_fit(points, members if len(members) else each.keywords)
        scores[out, group] = NEVER
    return scores


def _votes(vectors: Vectors, known: Vectors, parties: Labels, width: int) -> Table:
    near, count = vectors @ known.T, min(_NEIGHBOURS, len(known))
    nearest = np.argpartition(near, -count, axis=1)[:, -count:]
    weights = np.exp(_VOTE * np.take_along_axis(near, nearest, axis=1))
    votes = np.zeros((len(vectors), width), dtype=np.float32)
    np.add.at(votes, (np.arange(len(vectors))[:, None], parties[nearest]), weights)
    return np.log(votes / weights.sum(axis=1, keepdims=True) + 0.01)


def _fit(points: Vectors, members: Vectors) -> np.ndarray:
    bar = least_fit(centrality(members, np.zeros(len(members), dtype=np.int64), 1))
    return points @ unit_rows(members.sum(axis=0, keepdims=True))[0] >= bar
