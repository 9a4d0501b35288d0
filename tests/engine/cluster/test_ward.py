import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from docgrove.engine.cluster.ward import ward_cuts


@pytest.mark.parametrize("seed", range(5))
def test_a_weight_acts_as_so_many_copies_do_in_scipy(seed):
    rng = np.random.default_rng(seed)
    points, weights = rng.normal(size=(20, 3)), rng.integers(1, 6, size=20)
    expected = linkage(np.repeat(points, weights, axis=0), "ward")
    cuts = ward_cuts(points * weights[:, None], weights, 8)
    assert sorted(cuts) == list(range(1, 9))
    for count, labels in cuts.items():
        pairs = zip(np.repeat(labels, weights), fcluster(expected, count, "maxclust"), strict=True)
        assert len(set(pairs)) == count
