import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.cluster.rejoining import rejoin
from docgrove.engine.features.samples import make_cloud


def rejoined(cosine, sizes):
    """The first two clusters have that cosine, and the others are unlike any."""
    centres = np.eye(4, dtype=np.float32)
    centres[1, :2] = cosine, (1 - cosine**2) ** 0.5
    cloud = make_cloud(centres, np.array(sizes, np.float32), csr_array((4, 0)))
    return rejoin(cloud, np.arange(4)).tolist()


def test_twins_are_joined_whatever_their_size():
    assert rejoined(0.6, [1, 1, 3, 3]) == [0, 0, 1, 2]


def test_related_clusters_are_joined_only_if_they_fill_the_library():
    assert rejoined(0.2, [9, 9, 1, 1]) == [0, 0, 1, 2]
    assert len(set(rejoined(0.2, [3, 3, 7, 7]))) == 4
