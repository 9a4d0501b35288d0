import numpy as np
import pytest
from scipy.sparse import csr_array

from docgrove.engine.classify.self_training import balance, match_columns, naive_bayes


@pytest.mark.parametrize("seed", range(3))
def test_a_row_is_scored_by_models_made_without_it(seed):
    rng = np.random.default_rng(seed)
    rows = rng.poisson(0.7, (12, 9)).astype(np.float32) + np.eye(12, 9, dtype=np.float32)
    homes, lengths = np.arange(12) % 3, rows.sum(axis=1)
    masses = np.bincount(homes, lengths)
    scores = naive_bayes(csr_array(rows), homes, np.ones(12, np.float32), 3)
    for row, group in np.ndindex(9, 3):
        others = (homes == group) & (np.arange(12) != row)
        uses = rows[others].sum(axis=0) * masses.mean() / masses[group] + 0.1
        expected = rows[row] @ np.log(uses / uses.sum()) / lengths[row]
        assert scores[row, group] == pytest.approx(expected, abs=0.02)


def test_classes_that_grew_on_each_others_subjects_change_places():
    scores = np.array([[0, 5, 0], [1, 4, 0], [5, 0, 0], [4, 1, 0], [0, 0, 5]], np.float32)
    matched = match_columns(scores, np.array([0, -1, 1, -1, 2]))
    assert matched.argmax(axis=1).tolist() == [0, 0, 1, 1, 2]


def test_balancing_pushes_over_the_doubtful_rows_and_not_the_sure():
    margins = np.array([20] * 5 + [0.5] * 3 + [-20] * 2, np.float32)
    scores = balance(np.column_stack([margins, np.zeros_like(margins)]), np.ones(10, np.float32))
    assert scores.argmax(axis=1).tolist() == [0] * 5 + [1] * 5
