"""C2ICM (Can 1993): keeps C3M's clusters up to date without making them all again."""

from itertools import count

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.cluster.c3m import RAGBAG, Cover
from docgrove.engine.features.centroids import Labels


def update(
    cover: Cover, labels: Labels, old_seeds: NDArray[np.int64], seeds: NDArray[np.int64]
) -> Labels:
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


def _clusters_of(
    seeds: NDArray[np.int64], labels: Labels, old_seeds: NDArray[np.int64], sound: Labels
) -> Labels:
    """A falsified cluster's number lives on with its old seed, or else its strongest new one."""
    clusters = labels[seeds]
    fresh = count(labels.max(initial=RAGBAG) + 1)
    taken = {RAGBAG}
    for position in np.argsort(~np.isin(seeds, old_seeds), kind="stable"):
        if clusters[position] in taken and clusters[position] not in sound:
            clusters[position] = next(fresh)
        taken.add(clusters[position])
    return clusters
