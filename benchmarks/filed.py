"""The top level against how people filed: `python -m benchmarks.filed [table]...`.

A method sees a document's text and mail headers, never the name of its file or folder.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from benchmarks.classed import classed, mixture
from benchmarks.harness import FILED, corpus, files_of, print_table, scratch
from docgrove import Library
from docgrove.engine.cluster.topics import UNSORTED, TopicClustering
from docgrove.engine.features.centroids import Labels
from docgrove.engine.features.samples import Samples
from docgrove.engine.features.space import fit_space
from docgrove.engine.text.terms import Terms, count_terms

_FILED = sorted(path.name.removesuffix(".tar.xz") for path in FILED.glob("*.tar.xz"))
_NEWS = ["20news", "bbc", "r8", "gnad"]
_SEEDS = range(3)
_GRID: dict[str, tuple[Any, ...]] = {
    "term_weight": (35, 50),
    "neighbour_weight": (1, 3),
    "merge_cosine": (0.35, 0.45),
}
_MIXTURES = (
    (600, 200, 100, 50, 25),
    (400, 300, 60, 30),
    (800, 60, 40),
    (300, 200, 150, 100, 60, 40, 20),
)
# The constants for genres were chosen on other draws.
_DRAWS = range(100, 124)
_LARGE_LIST, _LATE = 25, 5


def top_level(terms: Terms, seed: int = 0) -> Labels:
    """Each document's group by the default method."""
    _, threads, samples = fit_space(terms, {}, seed)
    return TopicClustering(random_state=seed).fit(samples).labels_[threads.of_row]


def plain_kmeans(terms: Terms, count: int, seed: int = 0) -> Labels:
    weights = TfidfTransformer(sublinear_tf=True).fit_transform(terms.counts)
    return KMeans(count, random_state=seed).fit_predict(weights)


def folders() -> Iterator[list[object]]:
    """NMI as the mean over the seeds. K-means is told the number of folders, or of our groups."""
    means = []
    for name in _FILED:
        classes, terms = classed(name).classes, _terms(name)
        ours, groups = np.mean([_auto(name, seed) for seed in _SEEDS], axis=0)
        peers = (
            np.mean([_nmi(name, plain_kmeans(terms, count, seed)) for seed in _SEEDS])
            for count in (len(set(classes)), round(groups))
        )
        means.append([ours, *peers])
        yield [name, len(classes), len(set(classes)), round(groups), *means[-1]]
    yield ["mean", "", "", "", *np.mean(means, axis=0)]


def held_out() -> Iterator[list[object]]:
    """Each collection, under the parameters that are best on the others and the smaller news."""
    grid = [dict(zip(_GRID, values, strict=True)) for values in product(*_GRID.values())]
    scores = np.array(
        [[_auto(name, 0, **each)[0] for each in grid] for name in [*_FILED, "bbc", "gnad"]]
    )
    chosen = (scores.sum(axis=0) - scores).argmax(axis=1)[: len(_FILED)]
    for name, row, best in zip(_FILED, scores, chosen, strict=False):
        yield [name, *map(str, grid[best].values()), row[best]]
    yield ["mean", *[""] * len(_GRID), scores[range(len(_FILED)), chosen].mean()]


def mixtures() -> Iterator[list[object]]:
    """ARI against the collection that each document came from."""
    scores = []
    for draw in _DRAWS:
        names = np.random.default_rng(draw).permutation(_FILED + _NEWS).tolist()
        data = mixture(dict(zip(names, _MIXTURES[draw % len(_MIXTURES)], strict=False)), draw)
        terms, sizes = count_terms(data.corpus), Counter(data.classes.tolist())
        found = top_level(terms), plain_kmeans(terms, len(sizes))
        scores.append([adjusted_rand_score(data.classes, labels) for labels in found])
        parts = ", ".join(f"{name} {size}" for name, size in sizes.items())
        yield [parts, len(set(found[0]) - {UNSORTED}), *scores[-1]]
    yield ["mean", "", *np.mean(scores, axis=0)]


def lists() -> Iterator[list[object]]:
    """How much of each large mailing list is in one group, when a fifth of the mail comes later."""
    files = files_of(corpus("mail"))
    with scratch() as folder, Library(folder) as library:
        library.add(sorted(set(files) - set(files[::_LATE])))
        library.add(files[::_LATE])
        tops = {id_: group for group in library.tree().groups for id_ in group.members()}
        details = classed("mail").corpus.details
        for name, size in Counter(each.mailing_list for each in details).most_common():
            if name and size >= _LARGE_LIST:
                posts = library.matching(f'list:"{name}"')
                homes = Counter(tops[id_].id for id_ in posts if id_ in tops)
                home, held = homes.most_common(1)[0]
                group = next(group for group in tops.values() if group.id == home)
                yield [name, len(posts), group.label, held / len(posts), held / group.size]


@cache
def _terms(name: str) -> Terms:
    return count_terms(classed(name).corpus)


@cache
def _samples(name: str, seed: int) -> tuple[Labels, Samples]:
    _, threads, samples = fit_space(_terms(name), {}, seed)
    return threads.of_row, samples


def _auto(name: str, seed: int, **parameters: Any) -> tuple[float, int]:
    """NMI, and the number of groups."""
    of_row, samples = _samples(name, seed)
    labels = TopicClustering(random_state=seed, **parameters).fit(samples).labels_[of_row]
    return _nmi(name, labels), len(set(labels) - {UNSORTED})


def _nmi(name: str, labels: Labels) -> float:
    return normalized_mutual_info_score(classed(name).classes, labels)


if __name__ == "__main__":
    if not _FILED:
        sys.exit(f"{FILED} holds no collections. It must lie beside DOCGROVE_CORPORA.")
    peers = "k-means, told", "k-means, as many"
    tables = {
        folders: ("collection", "documents", "folders", "groups", "auto", *peers),
        held_out: ("left out", *_GRID, "NMI"),
        mixtures: ("mixture", "groups", "auto", peers[0]),
        lists: ("list", "messages", "its group", "share in it", "share of it"),
    }
    for rows, heads in tables.items():
        if rows.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print_table(heads, rows())
