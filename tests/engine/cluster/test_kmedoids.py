import numpy as np
import pytest
from scipy.spatial.distance import cdist

from docgrove.engine.cluster.kmedoids import medoids


@pytest.mark.parametrize("seed", range(5))
def test_each_centre_is_the_member_with_the_least_total_distance(seed):
    points = np.random.default_rng(seed).normal(size=(40, 3))
    distances = cdist(points, points)
    chosen = medoids(distances, 4)
    labels = distances[chosen].argmin(axis=0)
    for cluster, medoid in enumerate(chosen):
        totals = distances[:, labels == cluster].sum(axis=1)
        assert totals[medoid] == pytest.approx(totals[labels == cluster].min())
