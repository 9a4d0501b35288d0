"""Sorts by `em` or `seeded-kmeans`."""

from collections.abc import Sequence

import numpy as np

from docgrove.engine.classify.bayes import Table
from docgrove.engine.classify.families import FamilyTable
from docgrove.engine.classify.rounds import centrality
from docgrove.engine.classify.seeds import Seeds, nearness
from docgrove.engine.cluster.semi_supervised import FilteredEM, SeededKMeans
from docgrove.engine.features.centroids import Labels
from docgrove.engine.text.vectors import tfidf

_STAND_INS = 3


def sort_by(
    method: str, families: FamilyTable, seeds: Sequence[Seeds], start: Labels | None
) -> Table:
    """Rows by groups, as log odds. The groups of `start` beyond the taught ones are rivals."""
    lessons = [each.lesson for each in seeds]
    given = _examples(families, seeds, start)
    width = max(given.max() + 1, len(seeds))
    if method == "em":
        memberships = FilteredEM(width).fit(families.counts, given).memberships_
    else:
        weights = tfidf(families.counts)
        memberships = SeededKMeans(width).fit(weights, given).memberships_
    scores = np.log(memberships, dtype=np.float32)
    scores[:, : len(seeds)] += families.barred(lessons)
    return scores


def _examples(families: FamilyTable, seeds: Sequence[Seeds], start: Labels | None) -> Labels:
    """These methods learn from documents, so the nearest few stand in for keywords and rivals."""
    given = families.given([each.lesson for each in seeds])
    near = nearness(families.vectors, seeds)
    if start is not None and start.max() >= len(seeds):
        rivals = centrality(families.vectors, start, start.max() + 1)[:, len(seeds) :]
        near = np.hstack([near, rivals])
    for group in np.setdiff1d(np.arange(near.shape[1]), given):
        own = (near.argmax(axis=1) if start is None else start) == group
        rows = np.flatnonzero(own & (given < 0))
        given[rows[np.argsort(-near[rows, group], kind="stable")[:_STAND_INS]]] = group
    return given
