"""What one yes or no says of the documents that are very like the one judged."""

import numpy as np

from docgrove.engine.classify.bayes import Table
from docgrove.engine.classify.seeds import Seeds
from docgrove.engine.text.vectors import Vectors, unit_rows

# From a gap in cosines to log odds.
_DRAW, _REPEL = 10, 100
# Two documents differ from their group in the same way from this cosine on.
_SAME_WAY = 0.3


def drawn(vectors: Vectors, seeds: Seeds, usual: Table) -> Table:
    """Log odds for the rows that are nearer to a seed than `usual`, their cosine with a centre."""
    return _DRAW * (_closeness(vectors, seeds.wanted) - usual).clip(0)


def repelled(points: Vectors, seeds: Seeds, members: Vectors) -> Table:
    """Log odds against the rows that differ from the members as a rejected document does.

    What it shares with the group is why it was let in, so the fault must lie in the rest.
    """
    if not len(seeds.rejected):
        return np.zeros(len(points), dtype=np.float32)
    mean = members.sum(axis=0) / max(len(members), 1)
    own, accepted, rejected = (
        unit_rows(p - mean) for p in (points, seeds.accepted, seeds.rejected)
    )
    excused = np.maximum(_closeness(own, accepted), _SAME_WAY)
    return _REPEL * (_closeness(own, rejected) - excused).clip(0)


def _closeness(vectors: Vectors, others: Vectors) -> Table:
    return (vectors @ others.T).max(axis=1, initial=0)
