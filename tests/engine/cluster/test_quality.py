"""Floors for the default method on samples of public collections, and what its stages add."""

import random
import tarfile
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from docgrove.engine.cluster.topics import TopicClustering
from docgrove.engine.features import lsa, samples
from docgrove.engine.features.space import fit_space
from docgrove.engine.ingest.importing import read_dataset
from docgrove.engine.text.terms import count_terms

# How many documents each folder gives at most, and the floor of NMI.
SETS = {
    "20news": (30, 0.56),
    "bbc": (40, 0.73),
    "gnad": (50, 0.52),
    "til": (15, 0.56),
    "staff-handbook": (30, 0.53),
    "mail-taylor": (40, 0.63),
    "contracts": (8, 0.6),
}


@pytest.fixture(scope="module")
def folder_of(shared, tmp_path_factory):
    @cache
    def drawn(name):
        root, folders = tmp_path_factory.mktemp(name).resolve(), defaultdict(list)
        with tarfile.open(next(shared.glob(f"*/{name}.tar.xz"))) as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                folders[member.name.split("/")[1]].append(member)
            rng, most = random.Random(0), SETS[name][0]
            chosen = [m for f in folders.values() for m in rng.sample(f, min(most, len(f)))]
            archive.extractall(root, sorted(chosen, key=lambda m: m.offset), filter="data")
        return root / name

    return drawn


def read(*folders):
    """The terms, and each document's path within its collection, beginning with its name."""
    dataset = read_dataset(folders)
    dataset.store.close()
    base = folders[0].parents[1]
    paths = [Path(entry.path).relative_to(base).parts[1:] for entry in dataset.entries]
    return count_terms(dataset.corpus), paths


def top_level(terms, seed=0, n_clusters=None):
    _, threads, points = fit_space(terms, {}, seed)
    return TopicClustering(n_clusters, random_state=seed).fit(points).labels_[threads.of_row]


@pytest.fixture(scope="module")
def nmi(folder_of):
    read_once = cache(read)

    def mean_of_seeds(name, n_clusters=None):
        terms, paths = read_once(folder_of(name))
        found = (top_level(terms, seed, n_clusters) for seed in range(2))
        classes = [path[1] for path in paths]
        return np.mean([normalized_mutual_info_score(classes, labels) for labels in found])

    return mean_of_seeds


def test_a_mixture_opens_on_its_collections(folder_of):
    terms, paths = read(*map(folder_of, ["bbc", "til", "staff-handbook", "mail-taylor"]))
    assert adjusted_rand_score([path[0] for path in paths], top_level(terms)) > 0.85


@pytest.mark.parametrize("name", SETS)
def test_the_top_level_agrees_with_the_folders(nmi, name):
    assert nmi(name) > SETS[name][1]


@pytest.mark.parametrize(
    ("name", "n_clusters", "no_op"),
    [
        ("20news", 20, (TopicClustering, "_refine", lambda self, samples, labels: labels)),
        ("20news", 20, (lsa, "_WORD_VECTOR_WEIGHT", 0)),
        ("til", None, (lsa, "truncated_svd", lambda rows, *_: np.zeros((rows.shape[1], 0), "f"))),
        ("contracts", None, (lsa, "_OPENING_WEIGHT", 0)),
        ("bbc", None, (lsa, "_IDF_POWER", 1)),
        ("mail-taylor", None, (samples, "_PEOPLE_WEIGHT", 0)),
    ],
    ids=["naive Bayes", "word vectors", "LSA", "openings", "a milder idf", "people"],
)
def test_the_groups_are_worse_without(nmi, monkeypatch, name, n_clusters, no_op):
    whole = nmi(name, n_clusters)
    monkeypatch.setattr(*no_op)
    assert nmi(name, n_clusters) < whole - 0.005
