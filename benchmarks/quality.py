"""How well the default method finds known classes: `python -m benchmarks.quality [table]...`."""

import sys
import time
from collections.abc import Iterator

import numpy as np
from sklearn.metrics import normalized_mutual_info_score
from sklearn.neighbors import kneighbors_graph

from benchmarks.classed import Classed, classed
from benchmarks.filed import plain_kmeans
from benchmarks.harness import print_table
from docgrove.engine.features.neighbours import neighbour_graph
from docgrove.engine.features.space import build_space
from docgrove.engine.records import Recipe
from docgrove.engine.text.terms import count_terms
from docgrove.engine.tree.evaluation import score
from docgrove.engine.tree.pipeline import organise

# The corpus, and how many documents each of some classes gives.
_SUBSETS = (
    ("20news", (20, 20, 20)),
    ("20news", (80, 40, 30, 20, 15, 15)),
    ("20news", (600, 100, 50, 25, 25)),
    ("20news", (100,) * 10),
    ("bbc", (12,) * 5),
    ("bbc", (250, 60, 30, 15)),
    ("r8", (50,) * 8),
    ("gnad", (50,) * 4),
)
_DRAWS = 5
_HEADS = ("groups", "unsorted", "NMI", "F-score", "NMI, told", "F-score, told", "k-means, told")


def figures(data: Classed) -> list[float]:
    """One for each of the heads, and the CPU seconds of the first fit."""
    classes, count = data.classes.tolist(), len(set(data.classes))
    start = time.process_time()
    tree = organise(data.corpus, Recipe()).tree
    found = score(data.corpus, classes, tree, "auto", time.process_time() - start)
    told = score(data.corpus, classes, organise(data.corpus, Recipe(groups=count)).tree, "auto", 0)
    peer = normalized_mutual_info_score(classes, plain_kmeans(count_terms(data.corpus), count))
    unsorted = len(tree.unsorted) / len(classes)
    return [
        len(tree.groups),
        unsorted,
        found.nmi,
        found.f_score,
        told.nmi,
        told.f_score,
        peer,
        found.seconds,
    ]


def cells(values: list[float]) -> list[str]:
    groups, unsorted, *scores, _ = values
    return [f"{groups:g}", f"{unsorted:.1%}", *(f"{figure:.3f}" for figure in scores)]


def corpora() -> Iterator[list[object]]:
    for name in ("20news", "bbc", "r8", "gnad"):
        data = classed(name)
        values = figures(data)
        sizes = len(data.corpus), len(set(data.classes))
        yield [name, *sizes, *cells(values), f"{values[-1]:.1f}"]


def subsets() -> Iterator[list[object]]:
    for name, sizes in _SUBSETS:
        data, draws = classed(name), []
        for seed in range(_DRAWS):
            chosen = np.random.default_rng(seed).permutation(np.unique(data.classes)).tolist()
            draws.append(figures(data.sample(dict(zip(chosen, sizes, strict=False)), seed)))
        even = len(set(sizes)) == 1
        shown = f"{len(sizes)} x {sizes[0]}" if even else ", ".join(map(str, sizes))
        yield [name, shown, *cells(np.mean(draws, axis=0).tolist())]


def neighbours() -> Iterator[list[object]]:
    """Docgrove's approximate graph against scikit-learn's exact one."""
    points = build_space(classed("20news").corpus, {}).points
    start = time.process_time()
    ours = neighbour_graph(points)
    middle = time.process_time()
    exact = kneighbors_graph(points, np.diff(ours.indptr).max())
    ratio = (time.process_time() - middle) / (middle - start)
    yield [len(points), ratio, ours.multiply(exact).nnz / ours.nnz]


if __name__ == "__main__":
    tables = {
        corpora: ("corpus", "documents", "classes", *_HEADS, "CPU s"),
        subsets: ("drawn from", "class sizes", *_HEADS),
        neighbours: ("documents", "scikit-learn's CPU time over ours", "true neighbours"),
    }
    for rows, heads in tables.items():
        if rows.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print_table(heads, rows())
