"""Semi-supervised classifiers, which learn from their own predictions in rounds.

Scores are log odds, rows by classes. A row is always scored by models made without it, so that a
wrong first guess can be undone. scikit-learn's naive Bayes cannot do that: see docs/teaching.md.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from docgrove.engine.classify.dataset import Dataset
from docgrove.engine.cluster.bayes import likelihoods
from docgrove.engine.features.centroids import Labels, cluster_sums, kmeans
from docgrove.engine.text.vectors import Vectors, unit_rows

# What naive Bayes weighs, and its smoothing; what the cosine with a class's centroid weighs.
_BAYES, _ALPHA, _CENTROID = 6, 0.1, 1
# In a small library few words recur, so the vectors, which know what words mean, count for more.
_CENTROID_WHEN_FEW = 200
# A class's examples together count as so many rows more.
_EXAMPLE_WEIGHT = 4
# What the cosine with a class's seeds weighs: at first, beside the words, and among uneven classes.
_START, _LOOSE, _FIRM = 15, 2, 8
_FREE_ROUNDS, _EVEN_ROUNDS, _UNEVEN_ROUNDS, _OPEN_ROUNDS = 3, 9, 3, 4
# What the logarithm of a class's size weighs.
_PRIOR = 1.5
# Sharper odds keep a class from drifting into its neighbours.
_SHARP = 1.5
# A stranger in the user's own group is worse than a member left in its topic.
_RELUCTANCE = 0.4
# A class may miss an equal share by this factor, and only the doubtful rows can be pushed over.
_BAND, _MOST_PUSH, _SINKHORN_STEPS = 1.1, 3, 8
# With fewer examples a class than this, so many runs more are made. They start at these log odds,
# and their mean, which is duller than any one of them, is sharpened so.
_STEADY, _RESTARTS, _SURE, _CONSENSUS = 3, 4, 5, 3
_TINY, _ROUNDING = 1e-6, 1e-4


def closed_set(data: Dataset) -> Vectors:
    """Every row belongs to one of the taught classes."""
    n_seeds = float(np.mean([len(each.vectors) for each in data.seeds]))
    # A lone example may be a stray, so it holds its class no longer than the start.
    anchor = np.float32(np.log(n_seeds)) * data.to_seeds

    def again(scores: Vectors) -> Vectors:
        return match_columns(retrain(data, scores, data.y), data.y) + _LOOSE * anchor + data.barred

    scores = _START * data.to_seeds + data.barred
    for _ in range(_FREE_ROUNDS):
        scores = again(scores)
    # Mistakes alone make equal classes differ: more with more classes, less with more examples.
    sizes = _class_sizes(data, scores)
    if sizes.std() / sizes.mean() < min(0.145 * len(sizes) ** 0.5, 0.7) / n_seeds**0.4:
        for _ in range(_EVEN_ROUNDS):
            scores = balance(again(scores), data.sizes)
        return _consensus(data, scores) if n_seeds < _STEADY else scores
    # Small classes would nibble at the large ones. Their sizes and their seeds hold them back.
    for _ in range(_UNEVEN_ROUNDS):
        prior = _PRIOR * np.log1p(_class_sizes(data, scores), dtype=np.float32)
        scores = again(scores) + prior + _FIRM * anchor
    return scores


def _consensus(data: Dataset, seeded: Vectors) -> Vectors:
    """The mean with runs that grow from k-means, and meet the examples only at their end.

    A class that grows from one untypical example stays around it. These runs owe it nothing.
    """
    n_classes, unknown = seeded.shape[1], np.full(len(data), -1)
    chances = softmax(seeded, axis=1)
    for seed in range(_RESTARTS):
        labels = kmeans(
            data.vectors, n_classes, seed, 20, init="k-means++", sample_weight=data.sizes
        )
        scores = _SURE * np.eye(n_classes, dtype=np.float32)[labels]
        for _ in range(_EVEN_ROUNDS):
            scores = balance(retrain(data, scores, unknown), data.sizes)
        chances += softmax(match_columns(scores, data.y), axis=1)
    return _CONSENSUS * np.log(chances / (_RESTARTS + 1) + _TINY) + data.barred


def open_set(data: Dataset, start: Labels) -> Vectors:
    """The taught classes, then the background classes of `start`, which compete with them."""
    taught = len(data.seeds)

    def relative(cosines: Vectors) -> Vectors:
        """Less each class's mean among its own rows, since a few seeds make a rougher centroid."""
        members = start[:, None] == np.arange(cosines.shape[1])
        return cosines - (cosines * members).sum(axis=0) / members.sum(axis=0, dtype="f").clip(1)

    # A taught class grows from its own seeds, since its rows in `start` may be mixed, or drawn
    # elsewhere than the user would.
    near = relative(data.to_seeds)
    scores = relative(to_centroids(data.vectors, start, max(start.max() + 1, taught)))
    scores[:, :taught] = near
    scores = _START * scores
    for _ in range(_OPEN_ROUNDS):
        scores = _SHARP * retrain(data, scores, data.y)
        scores[:, :taught] += data.barred + _LOOSE * near
    scores[:, :taught] -= _RELUCTANCE
    return scores


def retrain(data: Dataset, scores: Vectors, y: Labels) -> Vectors:
    """One round. `y` is an example's class, or -1."""
    n_classes, known = scores.shape[1], y >= 0
    labels, weights = np.where(known, y, scores.argmax(axis=1)), softmax(scores, axis=1).max(axis=1)
    weights[known] = 1 + _EXAMPLE_WEIGHT / np.bincount(y[known])[y[known]]
    words = naive_bayes(data.tfidf, labels, weights, n_classes)
    cosines = to_centroids(data.vectors, labels, n_classes)
    return _BAYES * words + (_CENTROID + _CENTROID_WHEN_FEW / len(data)) * cosines


def naive_bayes(tfidf: csr_array, labels: Labels, weights: Vectors, n_classes: int) -> Vectors:
    lengths = tfidf.sum(axis=1)
    # All models get the same mass, or smoothing would draw every row to the largest class.
    masses = np.bincount(labels, weights * lengths, n_classes) + _TINY
    held = np.zeros((len(labels), n_classes), np.float32)
    held[np.arange(len(labels)), labels] = weights * (masses.mean() / masses)[labels]
    return likelihoods(tfidf, lengths, held, labels, _ALPHA)


def to_centroids(vectors: Vectors, labels: Labels, n_classes: int) -> Vectors:
    """Rows by classes: the cosine with the centroid of the class's other rows."""
    sums, own = cluster_sums(vectors, labels, n_classes), (np.arange(len(labels)), labels)
    lengths, cosines = np.linalg.norm(sums, axis=1)[labels], vectors @ unit_rows(sums).T
    # The sum of the others is not made for each row: its length follows from the law of cosines.
    products, squares = cosines[own] * lengths, np.einsum("ij,ij->i", vectors, vectors)
    others = lengths**2 - 2 * products + squares
    cosines[own] = (products - squares) * (others > _ROUNDING) / np.sqrt(others.clip(_ROUNDING))
    return cosines


def _class_sizes(data: Dataset, scores: Vectors) -> np.ndarray:
    """In documents."""
    return np.bincount(scores.argmax(axis=1), data.sizes, scores.shape[1])


def match_columns(scores: Vectors, y: Labels) -> Vectors:
    """Gives each class the column that suits its examples best, one to one.

    An example that is not typical can grow a cluster on its neighbour's subject, and leave its own
    to another. The clusters are then sound, and only their owners need to change.
    """
    # Slow to import, and a plain sort does without it.
    from scipy.optimize import linear_sum_assignment

    order, shown = np.arange(scores.shape[1]), np.unique(y[y >= 0])
    # On a tie, nothing changes.
    fits = cluster_sums(scores, y, len(order))[np.ix_(shown, shown)] + 1e-3 * np.eye(len(shown))
    order[shown] = shown[linear_sum_assignment(fits, maximize=True)[1]]
    return scores[:, order]


def balance(scores: Vectors, sizes: Vectors) -> Vectors:
    """The scores, shifted so that the classes are about equal in size (Sinkhorn's scaling)."""
    odds, push = softmax(scores, axis=1), np.zeros(scores.shape[1], dtype=np.float32)
    wanted = sizes.sum() / len(push)
    for _ in range(_SINKHORN_STEPS):
        factors = np.exp(push)
        needed = push - np.log(((sizes / (odds @ factors)) @ odds * factors + _TINY) / wanted)
        push[:] = np.sign(needed) * (np.abs(needed) - np.log(_BAND)).clip(0, _MOST_PUSH)
    return scores + push
