"""Floors on eight real newsgroups, a little under the scores measured."""

from pathlib import Path

import numpy as np
import pytest

from benchmarks.classed import Classed
from benchmarks.teaching import prepare, three_taught
from docgrove.engine.ingest.importing import read_dataset


@pytest.fixture(scope="module")
def news(corpus):
    dataset = read_dataset(
        sorted([*corpus("20news").glob("rec.*"), *corpus("20news").glob("sci.*")])
    )
    dataset.store.close()
    classes = np.array([Path(entry.path).parent.name for entry in dataset.entries])
    return prepare(
        Classed(dataset.corpus, classes).sample(dict.fromkeys(np.unique(classes), 400), 0)
    )


def test_one_example_a_group_sorts_the_whole_library(news):
    assert np.median([news.accuracy([draw], "auto") for draw in news.draws(1, 11)]) > 0.91


def test_three_groups_take_their_documents_now_and_as_they_arrive(news):
    precision, recall, late_precision, late_recall, _ = three_taught(news, draws=8)
    assert precision > 0.945
    assert late_precision > 0.85
    assert recall > 0.72
    assert late_recall > 0.62
