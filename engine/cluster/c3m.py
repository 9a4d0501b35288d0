"""Cover-coefficient clustering, C3M (Can and Ozkarahan 1990), and its upkeep, C2ICM (Can 1993)."""

from itertools import count

import numpy as np
from scipy.sparse import csr_array, diags_array

from docgrove.engine.cluster.estimator import Estimator, Matrix, Table
from docgrove.engine.features.centroids import Labels, Rows
from docgrove.engine.text.vectors import unit_rows

RAGBAG = -1

# Two documents whose covers agree this well are one and the same, as seeds.
_SAME = 0.9
_BLOCK = 1024


class Cover:
    """How far documents cover each other. The whole matrix of coefficients is never built."""

    def __init__(self, rows: csr_array) -> None:
        self.rows = rows.astype(np.float64)
        self._by_row = diags_array(1 / self.rows.sum(axis=1).clip(1e-12)) @ self.rows
        column_sums = self.rows.sum(axis=0)
        self._per_column = diags_array(1 / np.where(column_sums > 0, column_sums, 1))
        own = self._by_row * (self.rows @ self._per_column)
        self.decoupling: Table = own.sum(axis=1)
        self._word_decoupling = own.sum(axis=0)

    def seed_power(self) -> Table:
        binary = (self.rows.data == 1).all()
        words = self._word_decoupling * (1 - self._word_decoupling)
        depth = self.rows.sum(axis=1) if binary else self.rows @ words
        return self.decoupling * (1 - self.decoupling) * depth

    def cluster_count(self) -> int:
        return max(1, round(self.decoupling.sum()))

    def seeds(self, wanted: int) -> Rows:
        """The strongest documents that differ from each other, strongest first."""
        # Rounded, so that the order of summing cannot break a tie.
        ranked = np.argsort(-self.seed_power().round(9), kind="stable")
        ranked = ranked[self.decoupling[ranked] > 0]
        profiles = unit_rows(self.rows @ self._per_column.sqrt())
        seeds: list[int] = []
        for start in range(0, len(ranked), _BLOCK):
            rivals = np.array([*seeds, *ranked[start : start + _BLOCK]])
            same = (profiles[rivals] @ profiles[rivals].T).toarray() > _SAME
            kept = list(range(len(seeds)))
            for rival in range(len(seeds), len(rivals)):
                if len(kept) < wanted and not same[rival, kept].any():
                    kept.append(rival)
            seeds = rivals[kept].tolist()
            if len(seeds) == wanted:
                break
        return np.array(seeds, dtype=np.int64)

    def assign(self, documents: Rows, seeds: Rows) -> Labels:
        """The position of the seed that covers each most; on a tie, of the stronger."""
        labels = np.full(self.rows.shape[0], RAGBAG)
        covering = (self.rows[seeds] @ self._per_column).T.tocsr()
        for start in range(0, len(documents) if len(seeds) else 0, _BLOCK):
            block = documents[start : start + _BLOCK]
            cover = (self._by_row[block] @ covering).toarray().round(12)
            labels[block] = np.where(cover.any(axis=1), cover.argmax(axis=1), RAGBAG)
        labels[seeds] = np.arange(len(seeds))
        return labels[documents]


class C3M(Estimator):
    """One pass: each document joins a seed, or the ragbag if it shares no word with any.

    `Cover.cluster_count` gives the number of clusters that the method itself would choose.
    """

    def _cluster(self, rows: Matrix) -> Labels:
        cover = Cover(rows)
        return cover.assign(np.arange(rows.shape[0]), cover.seeds(self.n_clusters))


def update(cover: Cover, labels: Labels, old_seeds: Rows, seeds: Rows) -> Labels:
    """The clusters after additions and deletions. New documents come labelled as the ragbag.

    A cluster is falsified when its seeds are not what they were. Only its members, and the
    ragbag, are assigned again. A cluster that is new gets a number above all the old ones.
    """
    changed = labels[np.setxor1d(old_seeds, seeds)]
    sound = np.setdiff1d(labels[seeds], [*changed, RAGBAG])
    loose = np.flatnonzero(~np.isin(labels, sound))
    clusters = np.append(_clusters_of(seeds, labels, old_seeds, sound), RAGBAG)
    updated = labels.copy()
    updated[loose] = clusters[cover.assign(loose, seeds)]
    return updated


def _clusters_of(seeds: Rows, labels: Labels, old_seeds: Rows, sound: Labels) -> Labels:
    """A falsified cluster's number lives on with its old seed, or else its strongest new one."""
    clusters = labels[seeds]
    fresh = count(labels.max(initial=RAGBAG) + 1)
    taken = {RAGBAG}
    for position in np.argsort(~np.isin(seeds, old_seeds), kind="stable"):
        if clusters[position] in taken and clusters[position] not in sound:
            clusters[position] = next(fresh)
        taken.add(clusters[position])
    return clusters
