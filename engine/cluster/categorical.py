"""The named methods that group by categorical details, and the score that guides them."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.cluster.estimator import Estimator, Matrix, Table, lloyd
from docgrove.engine.features.centroids import Labels

Codes = NDArray[np.int64]

_STARTS = 8


class Categorical(Estimator):
    """Rows hold a code from 0 for each detail. The start with the best category utility wins."""

    @abstractmethod
    def mismatch(self, histograms: Table) -> Table:
        """From each cluster's counts of one detail's values, what each value costs there."""

    def _cluster(self, rows: Matrix) -> Labels:
        def costs(labels: Labels) -> Table:
            tables = (self.mismatch(_histograms(column, labels)) for column in rows.T)
            return np.add.reduce(
                [table.T[column] for table, column in zip(tables, rows.T, strict=True)]
            )

        random = np.random.default_rng(self.random_state)
        results = (lloyd(self._start(rows, random), costs) for _ in range(_STARTS))
        return max(results, key=lambda labels: category_utility(rows, labels))

    def _start(self, rows: Codes, random: np.random.Generator) -> Labels:
        """As in k-means++, a row is the likelier to be a seed the less it is like the seeds."""
        labels = np.zeros(len(rows), dtype=np.int64)
        nearest = np.full(len(rows), rows.shape[1] + 1)
        for cluster in range(self.n_clusters):
            seed = rows[random.choice(len(rows), p=nearest / nearest.sum())]
            hamming = (rows != seed).sum(axis=1)
            labels[hamming < nearest] = cluster
            nearest = np.minimum(nearest, hamming)
        return labels


class KModes(Categorical):
    """Huang 1998. A centroid is each detail's commonest value, and the distance is Hamming's."""

    def mismatch(self, histograms: Table) -> Table:
        modes = histograms.argmax(axis=1, keepdims=True)
        return (np.arange(histograms.shape[1]) != modes).astype(np.float64)


class KHistograms(Categorical):
    """He, Xu, Deng and Dong 2005. A value costs the share of the members that lack it."""

    def mismatch(self, histograms: Table) -> Table:
        return 1 - histograms / histograms.sum(axis=1, keepdims=True)


class KDistributions(Categorical):
    """Cai, Wang and Jiang 2007. A row joins the likeliest of the smoothed distributions."""

    def mismatch(self, histograms: Table) -> Table:
        smoothed = histograms + 1 / histograms.shape[1]
        return -np.log(smoothed / smoothed.sum(axis=1, keepdims=True))


def category_utility(rows: Codes, labels: Labels) -> float:
    """How many more details are guessed right when the cluster is known, for each cluster.

    After Gluck and Corter 1985.
    """
    sizes = np.bincount(labels)
    gain = 0.0
    for column in rows.T:
        counts = _histograms(column, labels)
        gain += ((counts**2).sum(axis=1) / np.maximum(sizes, 1)).sum() / len(rows)
        gain -= ((counts.sum(axis=0) / len(rows)) ** 2).sum()
    return float(gain / np.count_nonzero(sizes))


def _histograms(column: Codes, labels: Labels) -> Table:
    shape = labels.max() + 1, column.max() + 1
    counts = np.bincount(labels * shape[1] + column, minlength=shape[0] * shape[1])
    return counts.reshape(shape).astype(np.float64)
