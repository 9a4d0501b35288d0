"""Scores and costs of the named methods: `python -m benchmarks.methods [table]...`."""

import resource
import sys
import time
from collections.abc import Iterator, Mapping

import numpy as np
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from benchmarks.classed import Classed, classed
from benchmarks.harness import print_table
from docgrove.engine.cluster.c3m import RAGBAG, Cover, update
from docgrove.engine.cluster.matrices import word_excerpt
from docgrove.engine.records import Recipe, Value
from docgrove.engine.settings import METHODS
from docgrove.engine.text.terms import count_terms
from docgrove.engine.tree.evaluation import evaluate, score
from docgrove.engine.tree.pipeline import organise

_DISTINCT = ("comp.graphics", "rec.sport.baseball", "sci.space", "talk.politics.mideast")
_CLOSE = ("comp.graphics", "comp.os.ms-windows.misc", "rec.autos", "sci.electronics")
_EQUAL, _UNEQUAL = (100, 100, 100, 100), (120, 100, 60, 20)
_SUBSETS = {
    "A4": dict(zip(_DISTINCT, _EQUAL, strict=True)),
    "A4U": dict(zip(_DISTINCT, _UNEQUAL, strict=True)),
    "B4": dict(zip(_CLOSE, _EQUAL, strict=True)),
    "B4U": dict(zip(_CLOSE, _UNEQUAL, strict=True)),
}
_ONTOLOGY: tuple[Mapping[str, Value], ...] = (
    {},
    {"concepts": "add"},
    {"concepts": "add", "hypernyms": 5},
    {"concepts": "replace"},
    {"concepts": "only"},
    {"term_similarity": "wordnet"},
    {"term_similarity": "corpus"},
)
_DRAWS = 3
_BATCH = 3000


def methods() -> None:
    news, bbc = classed("20news"), classed("bbc")

    def row(method: str) -> tuple[str, ...]:
        start = time.process_time()
        tree = organise(news.corpus, Recipe(method, 20)).tree
        got = score(news.corpus, news.classes.tolist(), tree, method, time.process_time() - start)
        other = evaluate(bbc.corpus, bbc.classes.tolist(), Recipe(method, 5))
        scores = (got.nmi, got.ari, got.accuracy, got.entropy, got.f_score, other.nmi)
        return (f"`{method}`", *(f"{figure:.2f}" for figure in scores), f"{got.seconds:.0f}")

    heads = ("method", "NMI", "ARI", "accuracy", "entropy", "F-score", "NMI on bbc", "CPU s")
    print_table(heads, (row(method.name) for method in METHODS))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"\nPeak memory of the whole run: {peak >> (20 if sys.platform == 'darwin' else 10)} MB")


def ontology() -> None:
    news = classed("20news")
    drawn = [[news.sample(sizes, seed) for seed in range(_DRAWS)] for sizes in _SUBSETS.values()]

    def cell(draws: list[Classed], recipe: Recipe) -> str:
        scores = [evaluate(data.corpus, data.classes.tolist(), recipe) for data in draws]
        return "{:.2f} / {:.2f}".format(*np.mean([(s.entropy, s.f_score) for s in scores], axis=0))

    rows = (
        (
            f"`{method}`",
            " ".join(f"`{key}={chosen}`" for key, chosen in settings.items()) or "none",
            *(cell(draws, Recipe(method, 4, settings)) for draws in drawn),
        )
        for method in ("kmeans", "subspace")
        for settings in _ONTOLOGY
    )
    print_table(("method", "settings", *_SUBSETS), rows)


def upkeep() -> None:
    heads = ("documents", "clusters", "ARI", "NMI", "moved by C3M", "by C2ICM")
    print_table((*heads, "C3M CPU s", "C2ICM CPU s"), _growth(classed("20news")))


def _growth(news: Classed) -> Iterator[tuple[object, ...]]:
    """C2ICM builds on its own clusters throughout, and C3M starts afresh at each step."""
    arrival = np.random.default_rng(0).permutation(len(news.corpus))
    kept, afresh = np.full((2, len(arrival)), RAGBAG)
    kept_seed, old_seeds = afresh.copy(), arrival[:0]
    for size in (*range(_BATCH, len(arrival) - _BATCH, _BATCH), len(arrival)):
        present = np.sort(arrival[:size])
        excerpt = word_excerpt(count_terms(news.corpus.take(present)), "common", {})
        rows, earlier = present[excerpt.rows], np.flatnonzero(afresh != RAGBAG)
        start = time.process_time()
        cover = Cover(excerpt.matrix)
        seeds = cover.seeds(cover.cluster_count())
        seeded = time.process_time()
        whole = cover.assign(np.arange(len(rows)), seeds)
        assigned = time.process_time()
        part = update(cover, kept[rows], np.flatnonzero(np.isin(rows, old_seeds)), seeds)
        costs = (assigned - start, time.process_time() - assigned + seeded - start)
        # A document has moved if it is now under another seed.
        before = (afresh[earlier], kept_seed[earlier])
        seed_of = dict(zip(part[seeds].tolist(), rows[seeds].tolist(), strict=True))
        kept_seed[rows] = [seed_of.get(cluster, RAGBAG) for cluster in part.tolist()]
        afresh[rows], kept[rows] = np.append(rows[seeds], RAGBAG)[whole], part
        old_seeds = rows[seeds]
        if len(earlier):
            agreement = adjusted_rand_score(whole, part), normalized_mutual_info_score(whole, part)
            moved = (
                np.mean(before[0] != afresh[earlier]),
                np.mean(before[1] != kept_seed[earlier]),
            )
            yield (
                f"{size:,}",
                len(seeds),
                *(f"{figure:.2f}" for figure in agreement),
                *(f"{share:.0%}" for share in moved),
                *(f"{cost:.2f}" for cost in costs),
            )


if __name__ == "__main__":
    tables = {table.__name__: table for table in (methods, ontology, upkeep)}
    for name in sys.argv[1:] or tables:
        tables[name]()
