"""The stages of the default method, each on points that need it."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from docgrove.engine.cluster.genres import are_odds
from docgrove.engine.cluster.topics import UNSORTED, TopicClustering
from docgrove.engine.features.centroids import cohesion, membership
from docgrove.engine.features.samples import make_samples
from docgrove.engine.features.threads import Threads
from docgrove.engine.text.vectors import unit_rows

WIDTH = 64


def blobs(sizes, cosine=0.0, noise=0.03, senders=None):
    """Samples with no terms, and the blob of each. The first two blobs have that cosine."""
    centres = np.eye(len(sizes), WIDTH)
    centres[1, :2] = cosine, (1 - cosine**2) ** 0.5
    truth = np.repeat(np.arange(len(sizes)), sizes)
    points = centres[truth] + np.random.default_rng(0).normal(0, noise, (len(truth), WIDTH))
    rows = np.arange(len(truth))
    none, terms = np.full_like(rows, -1), csr_array((len(rows), 0), dtype=np.float32)
    senders = none if senders is None else senders
    threads = Threads(rows, membership(rows), rows, np.zeros_like(rows), senders, none, terms)
    return make_samples(threads, unit_rows(points.astype(np.float32)), terms), truth


def homes(samples, truth, **parameters):
    """The blobs that each cluster holds."""
    labels = TopicClustering(**parameters).fit(samples).labels_
    return sorted(np.unique(truth[labels == label]).tolist() for label in set(labels) - {UNSORTED})


def test_modularity_finds_the_number_of_topics():
    samples, truth = blobs([10] * 7)
    assert len(set(zip(TopicClustering().partition(samples), truth, strict=True))) == 7
    assert TopicClustering().partition(samples).max() == 6


def test_smoothing_brings_noisy_points_nearer_to_their_topic():
    samples, truth = blobs([40] * 5, noise=0.2)
    before = cohesion(samples.points, truth, samples.sample_weight)
    assert cohesion(samples.vectors, truth, samples.sample_weight) > before + 0.1


def test_kmeans_tightens_what_the_linkage_found(monkeypatch):
    samples, _ = blobs([60] * 5, noise=0.5)
    model, weights = TopicClustering(5, max_clusters=5), samples.sample_weight
    tight = cohesion(samples.vectors, model.fit(samples).labels_, weights)
    monkeypatch.setattr(TopicClustering, "_run_kmeans", lambda self, samples, labels: labels)
    assert cohesion(samples.vectors, model.fit(samples).labels_, weights) < tight


@pytest.mark.parametrize(("room", "count"), [(25, 14), (6, 6)])
def test_many_small_subjects_each_get_a_cluster_if_there_is_room(room, count):
    found = homes(*blobs([12] * 14), max_clusters=room)
    assert (len(found), sum(map(len, found))) == (count, 14)


def test_a_few_broad_topics_are_not_cut_into_their_parts():
    samples, truth = blobs([60] * 4, noise=0.1)
    unmerged = {"merge_cosine": 1, "max_conductance": 0}
    assert homes(samples, truth, **unmerged) == [[0], [1], [2], [3]]
    assert len(homes(samples, truth, **unmerged, broad_share=(2, 3))) > 10


def test_a_cluster_that_withers_is_dissolved():
    samples, truth = blobs([40, 40, 3])
    samples = replace(samples, tfidf=csr_array(membership(truth).T))
    start = np.where(np.arange(len(truth)) % 4 == 0, 2, truth)
    assert len(set(TopicClustering(min_survivors=0)._refine(samples, start))) == 3
    assert len(set(TopicClustering()._refine(samples, start))) == 2


def test_close_clusters_are_merged_whatever_their_size():
    assert homes(*blobs([10, 10, 30, 30], cosine=0.6)) == [[0, 1], [2], [3]]


def test_related_clusters_are_merged_only_if_they_fill_the_library():
    assert homes(*blobs([40, 40, 10, 10], cosine=0.3)) == [[0, 1], [2], [3]]
    assert homes(*blobs([15, 15, 30, 30], cosine=0.3)) == [[0], [1], [2], [3]]


@pytest.mark.parametrize(("related", "first"), [(3, [0, 1, 2]), (2, [0])])
def test_three_related_clusters_are_merged_if_they_link_only_to_each_other(related, first):
    samples, truth = blobs([15, 15, 15, 40, 40])
    is_related = truth < related
    points = unit_rows(samples.points + 0.65 * np.outer(is_related, np.eye(WIDTH, dtype="f")[-1]))
    bridges = csr_array(np.outer(is_related, is_related) * np.float32(0.01))
    samples = replace(samples, points=points, graph=samples.graph + bridges)
    assert homes(samples, truth)[0] == first


def test_a_stray_is_unsorted_unless_the_number_of_groups_is_given():
    samples, truth = blobs([20, 20, 20, 1], noise=0.002)
    samples = replace(samples, tfidf=csr_array(membership(truth).T))
    assert ((TopicClustering().fit(samples).labels_ == UNSORTED) == (truth == 3)).all()
    assert UNSORTED not in TopicClustering(3).fit(samples).labels_


def test_a_rare_language_joins_a_cluster_only_by_the_words_that_it_shares():
    samples, truth = blobs([20, 20, 20])
    words, languages = truth.copy(), np.zeros_like(truth)
    words[:3], languages[:3] = [3, 3, 2], [1, 1, 2]
    samples = replace(samples, tfidf=csr_array(membership(words).T), languages=languages)
    labels = TopicClustering().fit(samples).labels_
    assert labels[:3].tolist() == [UNSORTED, UNSORTED, labels[-1]]


def by_genre(styles, marks, sizes=(60,) * 6, cosine=0.0, formats=None):
    """The clusters of six topics, each in a style, and with a word that marks all of it."""
    samples, truth = blobs(sizes, cosine, noise=0.1)
    rng = np.random.default_rng(1)
    written = np.eye(8)[styles][truth] + rng.normal(0, 0.15, (len(truth), 8))
    # Each topic has words of its own too, but none that most of it uses.
    own = np.repeat(np.eye(6)[truth], 10, axis=1) * (rng.random((len(truth), 60)) < 0.25)
    words = csr_array(np.hstack([own, np.eye(8)[marks][truth]]).astype("f"))
    samples = replace(samples, styles=unit_rows(written.astype("f")), tfidf=words)
    return homes(replace(samples, formats=np.array(formats or [0] * 6)[truth]), truth)


def test_in_a_mixture_each_genre_is_one_cluster():
    genres = [0, 0, 0, 1, 1, 2]
    assert by_genre(genres, genres) == [[0, 1, 2], [3, 4], [5]]


def test_two_clear_genres_are_a_mixture():
    genres = [0, 0, 0, 1, 1, 1]
    assert by_genre(genres, genres) == [[0, 1, 2], [3, 4, 5]]


def test_manuals_in_one_style_are_told_apart_by_their_own_words():
    assert by_genre([0] * 6, [0, 0, 1, 1, 2, 2]) == [[0, 1], [2, 3], [4, 5]]


def test_the_tables_and_prose_of_one_source_are_one_genre():
    assert by_genre([0, 1, 2, 3, 4, 5], [0, 0, 0, 0, 1, 2]) == [[0, 1, 2, 3], [4], [5]]


def test_one_subject_in_two_formats_is_one_cluster():
    genres = [0, 1, 2, 2, 3, 3]
    assert by_genre(genres, genres, cosine=0.8, formats=genres) == [[0, 1], [2, 3], [4, 5]]


def test_a_genre_that_fills_the_library_is_divided_by_topic():
    genres = [0, 0, 0, 0, 1, 2]
    found = by_genre(genres, genres, sizes=(100, 100, 100, 100, 15, 15))
    assert found == [[topic] for topic in range(6)]


def test_a_few_that_share_neither_words_nor_a_format_are_no_genre():
    samples, truth = blobs([10, 10, 2, 200])
    rows = np.arange(len(truth))
    words = membership(np.where(np.isin(truth, (1, 2)), truth, 4 + rows)).T
    samples = replace(samples, tfidf=csr_array(words))

    def odd(formats):
        return [
            n for n in range(4) if are_odds(replace(samples, formats=formats), rows[truth == n])
        ]

    assert odd(0 * rows) == [2]
    assert odd(rows % 3) == [0, 2]


def test_all_that_one_machine_sends_is_in_one_cluster():
    samples, _ = blobs([20, 20, 20])
    senders = np.repeat([0, 1, 1], 20)
    labels = TopicClustering(3).fit(replace(samples, senders=senders)).labels_
    assert len(set(labels[senders == 1])) == 1


def test_what_one_machine_sends_is_drawn_together():
    samples, _ = blobs([1, 1, 1, 1], senders=np.array([0, 0, -1, -1]))
    cosines = samples.points @ samples.points.T
    assert cosines[0, 1] > 0.8 > 0.2 > cosines[2, 3]


def test_no_cluster_mixes_two_languages():
    samples, _ = blobs([30, 30])
    languages = np.arange(60) % 2
    labels = TopicClustering().fit(replace(samples, languages=languages)).labels_
    assert set(labels[languages == 0]).isdisjoint(set(labels[languages == 1]) - {UNSORTED})
