import numpy as np
import pytest

from docgrove.engine.cluster.categorical import (
    KDistributions,
    KHistograms,
    KModes,
    category_utility,
)


def test_category_utility_rewards_clusters_that_predict_the_details():
    rows = np.array([[0, 0], [0, 0], [1, 1], [1, 1]])
    assert category_utility(rows, np.array([0, 0, 1, 1])) == pytest.approx(0.5)
    assert category_utility(rows, np.array([0, 1, 0, 1])) == pytest.approx(0)


@pytest.mark.parametrize(
    ("method", "costs"),
    [(KModes, [0, 1]), (KHistograms, [0.25, 0.75]), (KDistributions, -np.log([0.7, 0.3]))],
)
def test_a_centre_is_the_mode_the_histogram_or_the_smoothed_distribution(method, costs):
    assert method(2).mismatch(np.array([[3.0, 1.0]]))[0] == pytest.approx(costs)
