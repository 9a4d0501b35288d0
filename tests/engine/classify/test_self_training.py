import numpy as np
import pytest
from scipy.sparse import csr_array

from docgrove.engine.classify.self_training import naive_bayes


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
