"""The few dense operations that the default method is made of.

They use NumPy alone, because importing scikit-learn takes longer than grouping most libraries.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Vectors = NDArray[np.float32]

_ROWS_AT_ONCE = 4096
_SPARE_AXES = 16
_FEW_CELLS = 20_000
# Shorter than this, a row is rounding error and has no direction.
_NOISE = 1e-4


def unit_rows(matrix: np.ndarray) -> Vectors:
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    return matrix * ((lengths > _NOISE) / np.maximum(lengths, _NOISE))[:, None]


def membership(labels: np.ndarray, count: int | None = None) -> csr_array:
    """Clusters by rows, so that `membership(labels) @ matrix` sums each cluster's rows."""
    # Wider indexes would spread to every matrix that it is multiplied by.
    starts = np.arange(len(labels) + 1, dtype=np.int32)
    cells = (np.ones(len(labels), np.float32), labels.astype(np.int32), starts)
    width = labels.max(initial=-1) + 1 if count is None else count
    return csr_array(cells, (len(labels), width)).T.tocsr()


def cluster_sums(vectors: np.ndarray, labels: np.ndarray, count: int = 0) -> Vectors:
    """`membership(labels) @ vectors`, without the cost of a sparse matrix where that would tell."""
    count = max(count, labels.max(initial=-1) + 1)
    if count * len(labels) > _FEW_CELLS:
        return membership(labels, count) @ vectors
    return (np.arange(count)[:, None] == labels).astype(np.float32) @ vectors


def renumber(labels: np.ndarray) -> NDArray[np.int64]:
    """From 0, with no gaps."""
    return np.unique(labels, return_inverse=True)[1]


def rows_by_label(labels: np.ndarray) -> list[NDArray[np.int64]]:
    """The rows of each label that occurs, lowest label first."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(labels) else []


def commonest(voters: np.ndarray, labels: np.ndarray) -> NDArray[np.int64]:
    """For each voter from 0 up, the label that most of its rows have. -1 is no label."""
    cast = labels >= 0
    pairs, votes = np.unique(np.column_stack([voters, labels])[cast], axis=0, return_counts=True)
    pairs = pairs[np.lexsort((-votes, pairs[:, 0]))]
    present, firsts = np.unique(pairs[:, 0], return_index=True)
    chosen = np.full(voters.max(initial=-1) + 1, -1)
    chosen[present] = pairs[firsts, 1]
    return chosen


def components(linked: NDArray[np.bool_]) -> NDArray[np.int64]:
    """A label for each of a few rows, shared by all that a chain of links joins."""
    steps = linked | linked.T | np.eye(len(linked), dtype=bool)
    return renumber(np.linalg.matrix_power(steps, len(linked)).argmax(axis=1))


def nearest(vectors: Vectors, centres: Vectors) -> NDArray[np.int64]:
    starts = range(0, len(vectors), _ROWS_AT_ONCE)
    return np.concatenate(
        [(vectors[start : start + _ROWS_AT_ONCE] @ centres.T).argmax(axis=1) for start in starts]
    )


def spherical_kmeans(
    vectors: Vectors, count: int, rng: np.random.Generator, rounds: int = 5
) -> NDArray[np.int64]:
    """Up to `count` clusters by cosine, from random members (Dhillon and Modha 2001)."""
    labels = nearest(vectors, vectors[rng.choice(len(vectors), count, replace=False)])
    for _ in range(rounds):
        labels = nearest(vectors, unit_rows(cluster_sums(vectors, labels)))
    return renumber(labels)


def principal_axes(matrix: np.ndarray, count: int) -> Vectors:
    """Columns by axes: up to `count` directions of most variance about zero, strongest first."""
    wide = matrix.shape[0] < matrix.shape[1]
    gram = matrix @ matrix.T if wide else matrix.T @ matrix
    variances, axes = np.linalg.eigh(gram.astype(np.float64))
    kept = np.flatnonzero(variances > 1e-6 * variances.max(initial=_NOISE))[::-1][:count]
    if wide:
        return matrix.T @ (axes[:, kept] / np.sqrt(variances[kept])).astype(np.float32)
    return axes[:, kept].astype(np.float32)


def latent_axes(matrix: csr_array, count: int, rng: np.random.Generator) -> Vectors:
    """`principal_axes` of a sparse matrix, by random subspace iteration (Halko et al. 2011)."""
    width = count + _SPARE_AXES
    if matrix.shape[0] <= width:
        return principal_axes(matrix.toarray(), count)
    sketch = rng.standard_normal((matrix.shape[0], width), dtype=np.float32)
    for _ in range(2):
        sketch = matrix @ (matrix.T @ sketch)
        sketch = sketch @ principal_axes(sketch, width)
        sketch /= np.linalg.norm(sketch, axis=0)
    return principal_axes((matrix.T @ sketch).T, count)
