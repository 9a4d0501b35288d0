import numpy as np
import pytest

from docgrove.engine.cluster.ncut import normalised_cuts


@pytest.mark.parametrize(("between", "parts"), [(0, 3), (0.01, 3), (0.5, 1)])
def test_a_graph_is_cut_only_where_few_links_cross(between, parts):
    truth = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [6, 3, 1]))
    labels = normalised_cuts(np.where(truth[:, None] == truth, 1.0, between), max_cut=0.2)
    assert len(set(labels)) == parts
    assert len(set(zip(labels, truth, strict=True))) == 3


def test_slack_parts_a_small_side_and_no_large_one():
    links = np.array([[400, 60, 1], [60, 400, 1], [1, 1, 10]], dtype=float)
    assert len(set(normalised_cuts(links, 0.1))) == 1
    first, second, small = normalised_cuts(links, 0.1, slack=20)
    assert first == second != small
