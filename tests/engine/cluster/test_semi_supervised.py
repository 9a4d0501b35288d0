import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import mutual_info_score
from sklearn.preprocessing import normalize

from docgrove.engine.cluster.semi_supervised import FilteredEM, SeededKMeans, information_gain


def test_information_gain_is_the_mutual_information_over_labelled_rows():
    random = np.random.default_rng(0)
    presence, labels = random.integers(2, size=(50, 6)), random.integers(-1, 3, size=50)
    known = labels >= 0
    expected = [mutual_info_score(labels[known], column[known]) for column in presence.T]
    assert information_gain(csr_array(presence), labels, 3) == pytest.approx(expected)


@pytest.mark.parametrize(("method", "prepare"), [(FilteredEM, np.copy), (SeededKMeans, normalize)])
def test_one_example_each_sorts_the_rest_and_stays_put(method, prepare):
    topics = np.arange(90) % 3
    rates = np.where(topics[:, None] == np.arange(300) % 3, 0.4, 0.02)
    counts = np.random.default_rng(0).poisson(rates).astype(np.float32)
    given = np.full(90, -1)
    given[:3] = topics[:3]
    assert np.array_equal(method(3).fit(csr_array(prepare(counts)), given).labels_, topics)
    given[3] = 2
    assert method(3).fit(csr_array(prepare(counts)), given).labels_[3] == 2
