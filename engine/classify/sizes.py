"""How large the groups are likely to be, which a few examples do not say."""

import numpy as np

from docgrove.engine.classify.bayes import Table
from docgrove.engine.classify.rounds import chances

# A group that is held to a size may miss it by this factor.
_BAND = 1.1
# Only the doubtful rows can be pushed over.
_MOST_PUSH = 3
_STEPS = 8


def totals(scores: Table, sizes: Table) -> np.ndarray:
    """The number of documents in each group. `sizes` are the rows'."""
    return np.bincount(scores.argmax(axis=1), sizes, scores.shape[1])


def look_even(found: np.ndarray, examples: float) -> bool:
    """Whether the sizes differ no more than mistakes alone would make equal groups differ.

    Mistakes grow with the number of groups, and shrink with the number of examples for each.
    """
    return bool(found.std() / found.mean() < min(0.145 * len(found) ** 0.5, 0.7) / examples**0.4)


def held_to(shares: np.ndarray, scores: Table, sizes: Table) -> Table:
    """The scores, shifted so that each group takes about its share (Sinkhorn's scaling)."""
    odds, push = chances(scores), np.zeros(len(shares), dtype=np.float32)
    wanted = shares * (sizes.sum() / shares.sum()) + 1e-6
    for _ in range(_STEPS):
        factors = np.exp(push)
        needed = push - np.log(((sizes / (odds @ factors)) @ odds * factors + 1e-6) / wanted)
        push[:] = np.sign(needed) * (np.abs(needed) - np.log(_BAND)).clip(0, _MOST_PUSH)
    return scores + push
