"""Singular vectors."""

import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.text.vectors import Vectors

_SPARE_AXES = 16
_NOISE = 1e-4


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
