import numpy as np

from docgrove.engine.features.neighbours import neighbour_graph
from docgrove.engine.text.vectors import unit_rows


def blobs(size):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(40, 16))[rng.integers(40, size=size)]
    return unit_rows((points + rng.normal(scale=0.6, size=points.shape)).astype(np.float32))


def true_neighbours(vectors, row, count):
    return set(np.argsort(-vectors @ vectors[row])[1 : count + 1].tolist())


def test_a_small_library_gets_its_exact_neighbours():
    vectors = blobs(200)
    graph = neighbour_graph(vectors, np.array([7, 3]))
    assert [set(graph[[place]].indices) for place in (0, 1)] == [
        true_neighbours(vectors, row, 7) for row in (7, 3)
    ]


def test_a_large_library_gets_nearly_all_of_them():
    vectors = blobs(6000)
    graph = neighbour_graph(vectors)
    hits = [len(set(graph[[r]].indices) & true_neighbours(vectors, r, 20)) for r in range(100)]
    assert np.mean(hits) > 19


def test_thousands_of_identical_rows_all_get_neighbours():
    graph = neighbour_graph(unit_rows(np.ones((5000, 4), np.float32)))
    assert (np.diff(graph.indptr) == 20).all()
    assert not graph.diagonal().any()
