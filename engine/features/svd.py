"""The directions in which rows vary most about zero, as columns, the strongest first."""

import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.text.vectors import Vectors

# A direction with less than this share of the strongest one's variance is rounding error.
_TOLERANCE = 1e-6


def truncated_svd(matrix: csr_array, n_components: int, random_state: int = 0) -> Vectors:
    """Up to `n_components` right singular vectors. Of TF-IDF rows, this is LSA."""
    # Only fitting needs scikit-learn. Search and upkeep must not wait for its import.
    from sklearn.utils.extmath import randomized_svd

    if not matrix.nnz:
        return np.zeros((matrix.shape[1], 0), dtype=np.float32)
    _, values, components = randomized_svd(
        matrix,
        min(n_components, *matrix.shape),
        n_oversamples=16,
        n_iter=2,
        power_iteration_normalizer="LU",
        random_state=random_state,
    )
    return components[values**2 > _TOLERANCE * values[0] ** 2].T


def principal_axes(matrix: np.ndarray, n_components: int) -> Vectors:
    """The same, exactly, for a dense matrix of few columns."""
    variances, axes = np.linalg.eigh((matrix.T @ matrix).astype(np.float64))
    kept = np.flatnonzero(variances > _TOLERANCE * variances.max(initial=1e-4))
    return axes[:, kept[::-1][:n_components]].astype(np.float32)
