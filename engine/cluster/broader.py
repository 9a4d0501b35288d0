"""The steps by which the top level gets broader."""

import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.cluster.topics import MOST_TOPICS
from docgrove.engine.cluster.ward import ward_cuts
from docgrove.engine.features.centroids import (
    Labels,
    cluster_sums,
    membership,
    rows_by_label,
    spherical_kmeans,
)
from docgrove.engine.features.samples import Cloud
from docgrove.engine.text.vectors import unit_rows

# Ward's linkage is slow on more, so they are first gathered into so many.
_MOST_JOINED = 400


def unions_of(cloud: Cloud, top: Labels) -> list[list[int]]:
    """Sets of top-level groups, the closest first, until two are left. They never half overlap."""
    rows = np.flatnonzero(top >= 0)
    sums = csr_array(membership(top + 1).multiply(cloud.weights))[1:] @ cloud.vectors
    weights, cells = np.bincount(top[rows], cloud.weights[rows]), np.arange(len(sums))
    if len(sums) > _MOST_JOINED:
        cells = spherical_kmeans(unit_rows(sums), _MOST_JOINED, 0)
    cuts = ward_cuts(cluster_sums(sums, cells), np.bincount(cells, weights), MOST_TOPICS)
    unions = (
        tuple(union.tolist())
        for count, labels in cuts.items()
        for union in rows_by_label(labels[cells])
        if count > 1 and len(union) > 1
    )
    return list(map(list, dict.fromkeys(unions)))
