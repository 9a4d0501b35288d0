import numpy as np
import pytest
from scipy.sparse import csr_array

from docgrove.engine.cluster.c3m import C3M, RAGBAG, Cover, update

WORKED = ["110010", "110110", "000001", "011001", "011101"]


def matrix(rows):
    return csr_array(np.array([[int(digit) for digit in row] for row in rows]))


def test_the_worked_example():
    cover = Cover(matrix(WORKED))
    assert cover.decoupling == pytest.approx([5 / 12, 7 / 16, 1 / 3, 13 / 36, 19 / 48])
    assert cover.cluster_count() == 2
    assert (cover.seeds(2) + 1).tolist() == [2, 5]
    assert C3M(2).fit(matrix(WORKED)).labels_.tolist() == [0, 0, 1, 1, 1]


@pytest.mark.parametrize("seed", range(5))
def test_weighted_rows_follow_the_definition(seed):
    rows = np.random.default_rng(seed).poisson(1.0, (25, 15))
    by_row, by_column = rows / rows.sum(axis=1)[:, None], rows / rows.sum(axis=0)
    covers, words = by_row @ by_column.T, np.diag(by_column.T @ by_row)
    delta = np.diag(covers)
    cover = Cover(csr_array(rows))
    assert cover.seed_power() == pytest.approx(delta * (1 - delta) * (rows @ (words * (1 - words))))
    seeds = cover.seeds(4)
    others = np.setdiff1d(np.arange(25), seeds)
    assert np.array_equal(cover.assign(others, seeds), covers[others][:, seeds].argmax(axis=1))


def test_a_copy_of_a_seed_is_no_seed():
    assert Cover(matrix(["111100", "111100", "000011", "000010"])).seeds(2).tolist() == [0, 2]


def test_a_document_that_no_seed_covers_is_in_the_ragbag():
    rows = matrix([*(row + "0" for row in WORKED), "0000001"])
    assert C3M(2).fit(rows).labels_[-1] == RAGBAG


def updated(rows, labels, old_seeds, seeds):
    return update(Cover(matrix(rows)), *map(np.array, (labels, old_seeds, seeds))).tolist()


def test_upkeep_places_only_the_new_when_the_seeds_hold():
    # The third document would go to the other seed, if it were assigned again.
    assert updated([*WORKED, "100010"], [3, 3, 3, 7, 7, -1], [1, 4], [1, 4]) == [3, 3, 3, 7, 7, 3]


def test_a_cluster_whose_seed_is_gone_is_assigned_again():
    assert updated(WORKED, [3, 3, 7, 7, 7], [1], [1, 3]) == [3, 3, 7, 7, 7]
    assert updated(WORKED, [3, 3, 7, 7, 7], [1], [1]) == [3, 3, RAGBAG, 3, 3]


def test_a_member_that_becomes_a_seed_splits_its_cluster():
    assert updated(WORKED, [3, 3, 3, 3, 3], [4], [1, 4]) == [4, 4, 3, 3, 3]
