import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, ward

from docgrove.engine.cluster.ward import Dendrogram


@pytest.mark.parametrize("seed", range(5))
def test_the_cuts_are_scipys(seed):
    points = np.random.default_rng(seed).normal(size=(20, 3)).astype(np.float32)
    tree = Dendrogram(points, np.ones(20), n_leaves=20)
    for count in range(1, 21):
        expected = fcluster(ward(points), count, "maxclust")
        assert len(set(zip(tree.cut(count), expected, strict=True))) == count
        assert tree.cut(count).max() == count - 1
