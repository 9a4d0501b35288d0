"""One suite for every method, the default among them."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from docgrove.engine.cluster.registry import REGISTRY
from docgrove.engine.cluster.topics import TopicClustering
from docgrove.engine.features.centroids import membership
from docgrove.engine.features.samples import make_samples
from docgrove.engine.features.threads import Threads
from docgrove.engine.settings import METHODS

NAMES = ["auto", *REGISTRY]
every_method = pytest.mark.parametrize("name", NAMES)


def planted(name, blur=0.02, size=60):
    """Three topics, in the form that the method reads, and the topic of each row."""
    random = np.random.default_rng(1)
    topics = np.arange(size) % 3
    own = topics[:, None] == np.arange(60) % 3
    counts = random.poisson(np.where(own, 1.5, blur)).astype(np.float32)
    forms = {
        "vectors": normalize(counts - counts.mean(axis=0)),
        "weights": csr_array(normalize(counts)),
        "common": csr_array(counts),
        "presence": csr_array(np.sign(counts)),
        "details": np.column_stack([topics] * 4 + [random.integers(3, size=size)]),
    }
    return forms["weights" if name == "auto" else REGISTRY[name].reads], topics


def fit(name, rows, groups=3, **settings):
    if name == "auto":
        return TopicClustering(groups).fit(samples_of(rows)).labels_
    return REGISTRY[name].make(groups, settings).fit(rows).labels_


def samples_of(tfidf):
    rows = np.arange(tfidf.shape[0])
    none, nobody = np.full_like(rows, -1), tfidf[:, :0]
    threads = Threads(rows, membership(rows), rows, np.zeros_like(rows), none, none, nobody)
    return make_samples(threads, tfidf.toarray(), tfidf)


def test_the_registry_holds_the_declared_methods():
    assert [method.name for method in METHODS] == NAMES


# C3M's seeds are the strongest documents, which may all be on one topic.
@pytest.mark.parametrize("name", [name for name in NAMES if name != "c3m"])
def test_plain_topics_are_found(name):
    rows, topics = planted(name)
    assert adjusted_rand_score(topics, fit(name, rows)) == 1


@every_method
@pytest.mark.parametrize(
    ("picked", "sizes"), [([], []), ([0], [1]), ([0] * 9, [9]), ([0, 1], [1, 1])]
)
def test_too_few_distinct_rows_make_fewer_clusters(name, picked, sizes):
    rows = planted(name)[0][np.array(picked, dtype=int)]
    assert np.bincount(fit(name, rows)).tolist() == sizes


@every_method
@pytest.mark.parametrize("groups", [1, 2, 7])
def test_no_more_clusters_are_made_than_asked(name, groups):
    labels = fit(name, planted(name, blur=0.7, size=12)[0], groups)
    assert set(labels) <= set(range(groups))
    assert len(set(labels)) >= min(groups, 2)


# The default method gets its rows in an order of their own: see the pipeline's tests.
@pytest.mark.parametrize("name", REGISTRY)
def test_the_order_of_the_rows_changes_nothing(name):
    rows, _ = planted(name, blur=1)
    order = np.random.default_rng(2).permutation(rows.shape[0])
    assert np.array_equal(fit(name, rows, 5)[order], fit(name, rows[order], 5))


@every_method
def test_two_runs_agree(name):
    rows, _ = planted(name, blur=1)
    assert np.array_equal(fit(name, rows, 5), fit(name, rows, 5))


@every_method
def test_equal_rows_land_together(name):
    rows, _ = planted(name, blur=1)
    labels = fit(name, rows[np.tile(np.arange(60), 2)], 5)
    assert np.array_equal(labels[:60], labels[60:])


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("kmeans", {"distance": "euclidean"}),
        ("birch", {"threshold": 0.9}),
        ("subspace", {"gamma": 0.05}),
        ("binary", {"distance": "euclidean"}),
        ("binary", {"distance": "hamming"}),
        *[
            (name, {"distance": distance})
            for name in ("kmedoids", "single", "complete", "average")
            for distance in ("manhattan", "chebyshev", "minkowski", "hamming")
        ],
    ],
)
def test_a_setting_changes_the_result(name, settings):
    rows, _ = planted(name, blur=0.6, size=300)
    assert adjusted_rand_score(fit(name, rows, 8), fit(name, rows, 8, **settings)) < 1


@pytest.mark.parametrize("name", ["cocluster", "subspace", "binary"])
def test_keywords_are_the_words_of_the_cluster(name):
    rows, topics = planted(name)
    model = REGISTRY[name].make(3, {}).fit(rows)
    for topic in range(3):
        columns = model.keywords(rows)[model.labels_[topics == topic][0]]
        assert set(columns % 3) == {topic}


@pytest.mark.parametrize("name", ["kmedoids", "average"])
def test_a_large_collection_is_clustered_through_a_summary(name):
    rows, topics = planted(name, size=1600)
    assert adjusted_rand_score(topics, fit(name, rows)) > 0.99
