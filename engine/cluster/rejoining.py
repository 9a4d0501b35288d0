"""Puts together again a topic that was divided only because it is large.

K-means and modularity both favour clusters of one size, which real topics seldom are.
"""

import numpy as np

from docgrove.engine.features.centroids import Labels, cluster_sums, renumber
from docgrove.engine.features.samples import Cloud
from docgrove.engine.text.vectors import Vectors, unit_rows

# Clusters whose centres have this cosine are one topic, worded in two ways.
_TWINS = 0.45
# A topic with this share of the cloud lies near its middle, so its parts look far less alike.
_DOMINANT, _PARTS = 0.5, 0.1


def rejoin(cloud: Cloud, labels: Labels) -> Labels:
    labels = _joined(cloud.sums(labels), _TWINS)[labels]
    broad = _joined(cloud.sums(labels), _PARTS)[labels]
    weights = np.bincount(broad, cloud.weights)
    if weights.max() > _DOMINANT * weights.sum():
        return renumber(np.where(broad == weights.argmax(), -1, labels))
    return labels


def _joined(sums: Vectors, least: float) -> Labels:
    """A label for each cluster, after joining the closest two while their cosine is so high."""
    labels = np.arange(len(sums))
    while labels.max() > 1:
        centres = unit_rows(cluster_sums(sums, labels))
        cosines = np.triu(centres @ centres.T, 1)
        if cosines.max() < least:
            break
        kept, gone = divmod(int(cosines.argmax()), len(cosines))
        labels = renumber(np.where(labels == gone, kept, labels))
    return labels
