"""Floors on real news articles, a little under the scores in docs/teaching.md."""

from pathlib import Path

import numpy as np
import pytest

from benchmarks.classed import Classed
from benchmarks.teaching import prepare, three_taught
from docgrove.engine.ingest.importing import read_dataset


@pytest.fixture(scope="module")
def bbc(corpus):
    dataset = read_dataset([corpus("bbc")])
    dataset.store.close()
    return prepare(
        Classed(dataset.corpus, np.array([Path(e.path).parent.name for e in dataset.entries]))
    )


def test_one_example_a_group_sorts_the_whole_library(bbc):
    assert np.median([bbc.accuracy([draw], "auto") for draw in bbc.draws(1, 5)]) > 0.95


def test_three_groups_take_their_documents_now_and_as_they_arrive(bbc):
    precision, recall, late_precision, late_recall, _ = three_taught(bbc, draws=8)
    assert min(precision, late_precision) > 0.88
    assert min(recall, late_recall) > 0.77
