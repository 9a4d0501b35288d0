"""Makes more topics than a cloud has by nature, when the user asks for them."""

from collections.abc import Sequence

import numpy as np

from docgrove.engine.cluster.moves import refine
from docgrove.engine.cluster.topics import Survey
from docgrove.engine.features.centroids import Labels, renumber, rows_by_label
from docgrove.engine.features.neighbours import ROUGH_CANDIDATES
from docgrove.engine.features.samples import Cloud

_TRIES = 2


def subdivide(cloud: Cloud, labels: Labels, count: int) -> Labels:
    """Up to `count` topics. The widest are divided, each by the words that differ within it.

    The whole cloud's axes tell hardware from sport, but hardly one computer from another.
    """
    topics, labels = rows_by_label(labels), labels.copy()
    spreads = [_spread(cloud, rows) for rows in topics]
    for rows, parts in zip(topics, share_out(count, spreads), strict=True):
        if parts > 1 and not cloud.is_uniform(rows):
            survey = Survey(cloud.closer(rows, ROUGH_CANDIDATES), parts, _TRIES)
            labels[rows] = labels.max() + 1 + survey.topics(parts)
    return refine(cloud, renumber(labels), favour_large=False)


def share_out(total: int, wishes: Sequence[float]) -> list[int]:
    """One each, and the rest in proportion."""
    shares = [1] * len(wishes)
    for _ in range(total - len(wishes) if wishes else 0):
        shares[max(range(len(wishes)), key=lambda i: wishes[i] / (shares[i] + 0.5))] += 1
    return shares


def _spread(cloud: Cloud, rows: Labels) -> float:
    """The weighted sum of their cosine distances from their centre."""
    weights = cloud.weights[rows]
    return float(weights.sum() - np.linalg.norm(weights @ cloud.vectors[rows]))
