"""Ward's linkage of points that have weights (Ward 1963), which SciPy's does not take."""

import numpy as np
from numpy.typing import NDArray


def ward_cuts(sums: np.ndarray, weights: np.ndarray, most: int) -> dict[int, NDArray[np.int64]]:
    """The labels of the rows for each number of clusters up to `most`. A row is weight x point."""
    size, weights = len(sums), weights.astype(np.float64)
    products = (sums @ sums.T) / np.outer(weights, weights)
    squares = products.diagonal()
    costs = (squares[:, None] + squares - 2 * products) / (1 / weights[:, None] + 1 / weights)
    np.fill_diagonal(costs, np.inf)
    labels, cuts = np.arange(size), {}
    for count in range(size, 0, -1):
        if count <= most:
            cuts[count] = np.unique(labels, return_inverse=True)[1]
        if count > 1:
            kept, gone = divmod(int(costs.argmin()), size)
            joined = (weights[kept] + weights) * costs[kept] - weights * costs[kept, gone]
            joined += (weights[gone] + weights) * costs[gone]
            weights[kept] += weights[gone]
            costs[kept] = costs[:, kept] = joined / (weights[kept] + weights)
            costs[gone] = costs[:, gone] = np.inf
            labels[labels == gone] = kept
    return cuts
