import numpy as np
import pytest
from scipy.spatial.distance import cdist

from docgrove.engine.cluster.pairwise import Distance, medoids


@pytest.mark.parametrize(
    ("distance", "expected"),
    [
        (Distance("cosine"), 1 - 1 / 50**0.5),
        (Distance("euclidean"), 13**0.5),
        (Distance("manhattan"), 5),
        (Distance("chebyshev"), 3),
        (Distance("minkowski", 3), 35 ** (1 / 3)),
        (Distance("hamming"), 1 / 2),
    ],
)
def test_worked_values(distance, expected):
    rows = np.array([[1.0, 2.0], [3.0, -1.0]])
    assert distance.within(rows)[0] == pytest.approx(expected)
    assert distance.between(rows[:1], rows[1:])[0, 0] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_each_centre_is_the_member_with_the_least_total_distance(seed):
    points = np.random.default_rng(seed).normal(size=(40, 3))
    distances = cdist(points, points)
    chosen = medoids(distances, 4)
    labels = distances[chosen].argmin(axis=0)
    for cluster, medoid in enumerate(chosen):
        totals = distances[:, labels == cluster].sum(axis=1)
        assert totals[medoid] == pytest.approx(totals[labels == cluster].min())
