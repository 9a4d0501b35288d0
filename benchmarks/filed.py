"""The top level against folders that people filed: `python -m benchmarks.filed [collection]...`.

A method sees only a document's terms, never the name of its file or folder. To try another, add
it to `METHODS`.
"""

import sys
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.classed import classed
from benchmarks.harness import FILED, print_table
from docgrove.engine.cluster.topics import UNSORTED, TopicClustering
from docgrove.engine.features.centroids import Labels
from docgrove.engine.features.space import fit_space
from docgrove.engine.text.terms import Terms, count_terms

_SEEDS = 3


def top_level(terms: Terms, seed: int = 0) -> Labels:
    """Each document's group by the default method."""
    _, threads, samples = fit_space(terms, {}, seed)
    return TopicClustering(random_state=seed).fit(samples).labels_[threads.of_row]


def plain_kmeans(terms: Terms, count: int, seed: int = 0) -> Labels:
    weights = TfidfTransformer(sublinear_tf=True).fit_transform(terms.counts)
    return KMeans(count, random_state=seed).fit_predict(weights)


# From the terms, the number of folders and a seed.
METHODS: dict[str, Callable[[Terms, int, int], Labels]] = {
    "auto": lambda terms, _, seed: top_level(terms, seed),
    "k-means, told": plain_kmeans,
}


def rows(names: Sequence[str]) -> Iterator[list[object]]:
    """Each method's mean NMI over the seeds, and in brackets its number of groups."""
    means = []
    for name in names:
        data = classed(name)
        terms, count = count_terms(data.corpus), len(set(data.classes))
        runs = ([fit(terms, count, seed) for seed in range(_SEEDS)] for fit in METHODS.values())
        means.append([np.mean([_figures(data.classes, each) for each in run], 0) for run in runs])
        yield [name, len(data.corpus), count, *_cells(means[-1])]
    yield ["mean", "", "", *_cells(np.mean(means, axis=0))]


def _figures(classes: np.ndarray, labels: Labels) -> tuple[float, int]:
    return normalized_mutual_info_score(classes, labels), len(set(labels) - {UNSORTED})


def _cells(figures: Sequence[np.ndarray]) -> list[str]:
    return [f"{nmi:.3f} ({groups:.0f})" for nmi, groups in figures]


if __name__ == "__main__":
    found = sorted(path.name.removesuffix(".tar.xz") for path in FILED.glob("*.tar.xz"))
    if not (chosen := sys.argv[1:] or found):
        sys.exit(f"{FILED} holds no collections. It must lie beside DOCGROVE_CORPORA.")
    print_table(("collection", "documents", "folders", *METHODS), rows(chosen))
