import numpy as np
import pytest

from docgrove.engine.cluster.distances import Distance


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
