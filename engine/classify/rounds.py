"""Learns the groups' words from the rows that they hold, and sorts the rows again."""

import numpy as np

from docgrove.engine.classify.bayes import Table, word_scores
from docgrove.engine.classify.families import FamilyTable
from docgrove.engine.features.centroids import Labels, membership
from docgrove.engine.text.vectors import Vectors, unit_rows

# What the words weigh, and the cosine with a group's centre.
_WORDS = 6
_CENTRE = 1
# In a small library few words recur, so the vectors, which know what words mean, count for more.
_CENTRE_WHEN_FEW = 200
# A group's examples together count as so many rows more.
_EXAMPLE_SAY = 4


def chances(scores: Table) -> Table:
    """Softmax by rows."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def rescored(families: FamilyTable, scores: Table, given: Labels) -> Table:
    """One round. Scores are log odds, rows by groups. `given` is an example's group, or -1."""
    width, shown = scores.shape[1], given >= 0
    homes, say = np.where(shown, given, scores.argmax(axis=1)), chances(scores).max(axis=1)
    say[shown] = 1 + _EXAMPLE_SAY / np.bincount(given[shown])[given[shown]]
    central = centrality(families.vectors, homes, width)
    words = word_scores(families.weights, homes, say, width)
    return _WORDS * words + (_CENTRE + _CENTRE_WHEN_FEW / len(families)) * central


def centrality(vectors: Vectors, homes: Labels, width: int) -> Table:
    """Rows by groups: the cosine with the centre of the group's other rows."""
    sums = membership(homes, width) @ vectors
    cosines = vectors @ unit_rows(sums).T
    others = unit_rows(sums[homes] - vectors)
    cosines[np.arange(len(homes)), homes] = np.einsum("ij,ij->i", vectors, others)
    return cosines
