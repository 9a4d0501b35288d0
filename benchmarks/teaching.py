"""How well taught groups are filled: `python -m benchmarks.teaching [table]...`."""

import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import LinearSVC

from benchmarks.classed import Classed, classed
from benchmarks.harness import print_table
from docgrove.engine.classify.classifier import Predictions, classify, classify_arrivals
from docgrove.engine.classify.dataset import Examples
from docgrove.engine.records import Recipe
from docgrove.engine.text.terms import Terms, count_terms
from docgrove.engine.text.vectors import tfidf
from docgrove.engine.tree.pipeline import Fit, organise

# Which documents happen to be the examples matters a great deal, so there are many draws.
_DRAWS, _PUBLISHED_DRAWS = 20, 10
_TRIOS = {
    "cars, hardware, sport": ("rec.autos", "comp.sys.ibm.pc.hardware", "rec.sport.baseball"),
    "graphics, PC, Mac": ("comp.graphics", "comp.sys.ibm.pc.hardware", "comp.sys.mac.hardware"),
}
_UNEQUAL = "20news, 900 to 20 a group"


@dataclass(frozen=True, slots=True)
class Bench:
    terms: Terms
    fit: Fit
    # The class of each row, from 1, which is also the id of the group that is taught for it.
    truth: NDArray[np.int64]

    def examples(self, groups: Iterable[int], examples: int, seed: int) -> list[Examples]:
        rng, ids = np.random.default_rng(seed), self.terms.corpus.ids
        return [
            Examples(group, tuple(rng.choice(ids[self.truth == group], examples, False).tolist()))
            for group in groups
        ]

    def draws(self, examples: int, count: int = _DRAWS) -> list[list[Examples]]:
        every = np.unique(self.truth).tolist()
        return [self.examples(every, examples, seed) for seed in range(count)]

    def sort(
        self, taught: Sequence[Examples], everything: bool, method: str = "auto"
    ) -> Predictions:
        return classify(self.fit.space, self.terms, taught, self.fit.tree, everything, method)

    def svm(self, taught: Sequence[Examples]) -> Predictions:
        ids, weights = (
            self.terms.corpus.ids,
            tfidf(self.terms.counts),
        )
        shown = np.flatnonzero(np.isin(ids, [each.documents for each in taught]))
        groups = LinearSVC(random_state=0).fit(weights[shown], self.truth[shown]).predict(weights)
        return {id_: (group, 1) for id_, group in zip(ids.tolist(), groups, strict=True)}

    def rates(
        self, joined: Predictions, taught: Sequence[Examples], among: Sequence[int] | None = None
    ) -> tuple[float, float]:
        """Precision and recall, leaving out the examples. With all taught, recall is accuracy."""
        ids = self.terms.corpus.ids
        scored = ~np.isin(ids, [each.documents for each in taught])
        scored &= among is None or np.isin(ids, among)
        found = np.array([joined.get(id_, (0, 0))[0] for id_ in ids[scored].tolist()])
        right = (found == self.truth[scored]).sum()
        wanted = np.isin(self.truth[scored], [each.group for each in taught]).sum()
        return right / max(np.count_nonzero(found), 1), right / wanted

    def accuracy(self, draws: list[list[Examples]], method: str) -> float:
        results = (self.svm(d) if method == "svm" else self.sort(d, True, method) for d in draws)
        return float(np.mean([self.rates(*pair)[1] for pair in zip(results, draws, strict=True)]))


def prepare(data: Classed) -> Bench:
    truth = np.unique(data.classes, return_inverse=True)[1] + 1
    return Bench(count_terms(data.corpus), organise(data.corpus, Recipe()), truth)


@cache
def bench(name: str) -> Bench:
    if name != _UNEQUAL:
        return prepare(classed(name))
    news = classed("20news")
    names = np.random.default_rng(0).permutation(np.unique(news.classes))
    sizes = np.geomspace(900, 20, len(names)).round().astype(int)
    return prepare(news.sample(dict(zip(names, sizes, strict=True)), 0))


def everything() -> None:
    def row(name: str) -> list[str]:
        on, methods = bench(name), ("auto", "svm")
        return [name, *(f"{on.accuracy(on.draws(n), m):.2f}" for m in methods for n in (1, 5))]

    heads = ("corpus", "1 example", "5 examples", "SVM, 1", "SVM, 5")
    print_table(heads, map(row, ("20news", _UNEQUAL, "r8", "bbc", "gnad")))


def some() -> None:
    heads = ("corpus", "precision", "recall", "arrivals: precision", "recall", "CPU s a sort")
    names = ("20news", "r8", "bbc", "gnad")
    print_table(heads, ([n, *(f"{x:.2f}" for x in three_taught(bench(n)))] for n in names))


def three_taught(on: Bench, draws: int = _DRAWS) -> list[float]:
    """Every tenth thread is then taken out of its group, and sorted again as an arrival."""
    corpus, figures = on.terms.corpus, []
    late = corpus.take(np.flatnonzero(corpus.threads % 10 == 0))
    space, arrivals = on.fit.space.updated(late, corpus.ids.tolist()), late.ids.tolist()
    for seed in range(draws):
        groups = np.random.default_rng(seed).choice(np.unique(on.truth), 3, replace=False)
        taught, start = on.examples(groups.tolist(), 3, seed), time.process_time()
        joined, spent = on.sort(taught, everything=False), time.process_time() - start
        members = {id_: group for id_, (group, _) in joined.items()}
        again = classify_arrivals(space, members, taught, arrivals, everything=False)
        figures.append((*on.rates(joined, taught), *on.rates(again, taught, arrivals), spent))
    return np.mean(figures, axis=0).tolist()


def published() -> None:
    counts, rows = (1, 3, 5, 7), []
    for kind, groups in _TRIOS.items():
        on = prepare(classed("20news").sample(dict.fromkeys(groups, 1000), 0))
        for method in ("em", "seeded-kmeans", "auto"):
            scores = (on.accuracy(on.draws(n, _PUBLISHED_DRAWS), method) for n in counts)
            rows.append([kind, f"`{method}`", *scores])
    print_table(("newsgroups", "method", *map(str, counts)), rows)


if __name__ == "__main__":
    tables = {table.__name__: table for table in (everything, some, published)}
    for name in sys.argv[1:] or tables:
        tables[name]()
