"""Floors on eight real newsgroups, a little under the scores measured."""

import numpy as np
import pytest

from benchmarks.teaching import prepare, read, three_taught


@pytest.fixture(scope="module")
def news(corpus):
    root = corpus("20news")
    data, whole = read(root, sorted([*root.glob("rec.*"), *root.glob("sci.*")]))
    return prepare(data.sample(dict.fromkeys(np.unique(data.classes), 400), 0), whole)


def test_one_example_a_group_sorts_the_whole_library(news):
    assert np.median(news.accuracies(news.draws(1, 11), "auto")) > 0.91


def test_three_groups_take_their_documents_now_and_as_they_arrive(news):
    precision, recall, late_precision, late_recall, _ = three_taught(news, draws=8)
    assert precision > 0.93
    assert late_precision > 0.85
    assert recall > 0.72
    assert late_recall > 0.62
