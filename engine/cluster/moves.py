"""Improves clusters by moving rows between them."""

import numpy as np

from docgrove.engine.cluster.bayes import likelihoods
from docgrove.engine.features.centroids import Labels, cluster_sums, renumber
from docgrove.engine.features.samples import Cloud, shared_terms
from docgrove.engine.text.vectors import Vectors, unit_rows

# If all moved at once, neighbours would swap places for ever.
_MOVING = 0.7

_ROUNDS = 6
# Every cluster starts with this much of each word, where an average row has 1 in all.
_SMOOTHING = 0.1
# How far each kind of evidence counts.
_WORDS, _VECTOR, _NEIGHBOURS, _SIZE = 28, 5, 3, 0.6


def tightness(sums: Vectors, labels: Labels) -> float:
    """The weighted sum of each point's cosine to its cluster's centre. A row is weight x point."""
    return float(np.linalg.norm(cluster_sums(sums, labels), axis=1).sum())


def tighten(sums: Vectors, labels: Labels, rounds: int = 8) -> Labels:
    """Hartigan's k-means, by cosine: a row does not count towards the centre that holds it."""
    rng, rows = np.random.default_rng(0), np.arange(len(sums))
    own = np.einsum("ij,ij->i", sums, sums)
    for _ in range(rounds):
        totals = cluster_sums(sums, labels)
        squares, cross = np.einsum("ij,ij->i", totals, totals), 2 * (sums @ totals.T)
        gains = np.sqrt(np.abs(squares + cross + own[:, None])) - np.sqrt(squares)
        left = np.sqrt(np.abs(squares[labels] - cross[rows, labels] + own))
        gains[rows, labels] = np.sqrt(squares[labels]) - left + 1e-4
        best = gains.argmax(axis=1)
        if (best == labels).all():
            break
        labels = np.where(rng.random(len(rows)) < _MOVING, best, labels)
    return renumber(labels)


def refine(cloud: Cloud, labels: Labels, favour_large: bool = True) -> Labels:
    """Lets every word have a say, by rounds of naive Bayes, beside vectors and neighbours."""
    words = cloud.words[:, shared_terms(cloud.words)]
    if not words.nnz or not labels.any():
        return labels
    words.data *= len(cloud) / words.data.sum()
    lengths, rows = words.sum(axis=1), np.arange(len(cloud))
    masses = np.maximum(lengths, 1e-6)
    links = np.maximum(cloud.graph.sum(axis=1), 1e-6)[:, None]
    usual = words.sum(axis=0) * np.float32(words.shape[1] / len(cloud))
    prior = _SMOOTHING * (1 + usual[:, None]) / 2
    chances = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    for _ in range(_ROUNDS):
        labels = chances.argmax(axis=1)
        held = np.zeros_like(chances)
        held[rows, labels] = chances[rows, labels]
        scores = _WORDS * likelihoods(words, lengths, held, labels, prior)
        scores += _VECTOR * (cloud.vectors @ unit_rows((held.T * masses) @ cloud.vectors).T)
        scores += _NEIGHBOURS * (cloud.graph @ held) / links
        scores += favour_large * _SIZE * np.log(masses @ held + 1e-6)
        chances = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
    return renumber(chances.argmax(axis=1))
