"""How well taught groups are filled: `python -m benchmarks.teaching [table]...`."""

import sys
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import LinearSVC

from benchmarks.classed import Classed
from benchmarks.harness import corpus, print_table, scratch, seconds
from docgrove.engine.classify.background import Background
from docgrove.engine.classify.dataset import Dataset, Examples
from docgrove.engine.classify.sorting import Predictions, classify, classify_arrivals
from docgrove.engine.ingest.importing import read_dataset
from docgrove.engine.library.library import Library
from docgrove.engine.records import Recipe
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.text.corpus import Corpus, Zone
from docgrove.engine.text.terms import Terms, count_terms
from docgrove.engine.text.vectors import tfidf
from docgrove.engine.tree.pipeline import organise

# Which documents happen to be the examples matters a great deal, so there are many draws.
_DRAWS, _PUBLISHED_DRAWS = 20, 10
_TRIOS = {
    "cars, hardware, sport": ("rec.autos", "comp.sys.ibm.pc.hardware", "rec.sport.baseball"),
    "graphics, PC, Mac": ("comp.graphics", "comp.sys.ibm.pc.hardware", "comp.sys.mac.hardware"),
}
_CORPORA = ("20news", "r8", "bbc", "gnad", "til", "contracts", "mail-taylor")


@dataclass(frozen=True, slots=True)
class Bench:
    terms: Terms
    background: Background
    # The same documents and perhaps more, with all their zones but the file name.
    whole: Corpus
    # The class of each row, from 1, which is also the id of the group that is taught for it.
    truth: NDArray[np.int64]

    def examples(self, groups: Iterable[int], examples: int, seed: int) -> list[Examples]:
        rng, ids = np.random.default_rng(seed), self.terms.corpus.ids
        return [
            Examples(group, tuple(rng.choice(own, min(examples, len(own) // 2), False).tolist()))
            for group in groups
            if len(own := ids[self.truth == group]) > 1
        ]

    def draws(self, examples: int, count: int = _DRAWS) -> list[list[Examples]]:
        every = np.unique(self.truth).tolist()
        return [self.examples(every, examples, seed) for seed in range(count)]

    def sort(
        self, taught: Sequence[Examples], everything: bool, method: str = "auto"
    ) -> Predictions:
        return classify(self.background, self.load, taught, everything, method)

    def load(self, ids: Collection[int]) -> Corpus:
        return self.whole.take(np.flatnonzero(np.isin(self.whole.ids, list(ids))))

    def svm(self, taught: Sequence[Examples]) -> Predictions:
        ids, weights = (
            self.terms.corpus.ids,
            tfidf(self.terms.counts),
        )
        shown = np.flatnonzero(np.isin(ids, _shown(taught)))
        groups = LinearSVC(random_state=0).fit(weights[shown], self.truth[shown]).predict(weights)
        return {id_: (group, 1) for id_, group in zip(ids.tolist(), groups, strict=True)}

    def rates(
        self, joined: Predictions, taught: Sequence[Examples], among: Sequence[int] | None = None
    ) -> tuple[float, float]:
        """Precision and recall, leaving out the examples. With all taught, recall is accuracy."""
        ids = self.terms.corpus.ids
        scored = ~np.isin(ids, _shown(taught))
        scored &= among is None or np.isin(ids, among)
        found = np.array([joined.get(id_, (0, 0))[0] for id_ in ids[scored].tolist()])
        right = (found == self.truth[scored]).sum()
        wanted = np.isin(self.truth[scored], [each.group for each in taught]).sum()
        return right / max(np.count_nonzero(found), 1), right / wanted

    def accuracies(self, draws: list[list[Examples]], method: str) -> list[float]:
        results = (self.svm(d) if method == "svm" else self.sort(d, True, method) for d in draws)
        return [self.rates(*pair)[1] for pair in zip(results, draws, strict=True)]


def _shown(taught: Sequence[Examples]) -> list[int]:
    return [id_ for each in taught for id_ in each.documents]


def read(root: Path, folders: Sequence[Path] = ()) -> tuple[Classed, Corpus]:
    """All of the corpus, or those folders of it."""
    dataset = read_dataset(folders or [root])
    with dataset.store as store:
        whole = load_corpus(store, None, [zone for zone in Zone if zone is not Zone.FILE_NAME])
    classes = [Path(entry.path).relative_to(root.resolve()).parts[0] for entry in dataset.entries]
    return Classed(dataset.corpus, np.array(classes)), whole


def prepare(data: Classed, whole: Corpus) -> Bench:
    truth = np.unique(data.classes, return_inverse=True)[1] + 1
    terms, fit = count_terms(data.corpus), organise(data.corpus, Recipe())
    return Bench(terms, Background(Dataset(fit.space, terms), fit.tree), whole, truth)


@cache
def bench(name: str) -> Bench:
    return prepare(*read(corpus(name)))


def everything() -> None:
    def row(name: str) -> list[str]:
        on, cells = bench(name), [name]
        for method in ("auto", "svm"):
            for examples, draws in ((1, _DRAWS), (5, 5), (30, 2)):
                scores = on.accuracies(on.draws(examples, draws), method)
                cells.append(
                    f"{np.mean(scores):.2f}" + f" ± {np.std(scores):.2f}" * (examples == 1)
                )
        return cells

    heads = ("corpus", "1 example", "5", "30", "SVM, 1", "SVM, 5", "SVM, 30")
    print_table(heads, map(row, _CORPORA))


def some() -> None:
    heads = ("corpus", "precision", "recall", "arrivals: precision", "recall", "CPU s a sort")
    print_table(heads, ([n, *(f"{x:.2f}" for x in three_taught(bench(n)))] for n in _CORPORA))


def three_taught(on: Bench, draws: int = _DRAWS) -> list[float]:
    """Every tenth thread is then taken out of its group, and sorted again as an arrival."""
    every, tree, figures = on.terms.corpus, on.background.tree, []
    late = every.take(np.flatnonzero(every.threads % 10 == 0))
    space, arrivals = on.background.data.space.updated(late, every.ids.tolist()), late.ids.tolist()
    for seed in range(draws):
        groups = np.random.default_rng(seed).choice(np.unique(on.truth), 3, replace=False)
        taught, start = on.examples(groups.tolist(), 3, seed), time.process_time()
        joined, spent = on.sort(taught, everything=False), time.process_time() - start
        members = {id_: group for id_, (group, _) in joined.items()}
        again = classify_arrivals(space, on.load, members, taught, tree, arrivals, everything=False)
        figures.append((*on.rates(joined, taught), *on.rates(again, taught, arrivals), spent))
    return np.mean(figures, axis=0).tolist()


def published() -> None:
    counts, rows, (news, whole) = (1, 3, 5, 7), [], read(corpus("20news"))
    for kind, groups in _TRIOS.items():
        on = prepare(news.sample(dict.fromkeys(groups, 1000), 0), whole)
        for method in ("em", "seeded-kmeans", "auto"):
            scores = (np.mean(on.accuracies(on.draws(n, _PUBLISHED_DRAWS), method)) for n in counts)
            rows.append([kind, f"`{method}`", *scores])
    print_table(("newsgroups", "method", *map(str, counts)), rows)


def drag() -> None:
    """A drag into a taught group, until the new tree is back, beside a sort of the library."""
    with scratch() as home, Library(home / "library") as library:
        library.add([corpus("20news")])
        library.teach("Folder", folder=str(corpus("20news") / "sci.med"))
        library.teach("Rule", rule="hockey")
        topics = [group for group in library.tree().groups if not group.taught]
        own = library.teach("Example", topics[0].members()[:1]).groups[2].id
        drags = [seconds(partial(library.move, t.members()[:1], own)) for t in topics[1:8]]
        row = len(library.tree().members()), float(np.median(drags)), seconds(library.sort)
    print_table(("documents", "s a drag", "s a sort"), [row])


if __name__ == "__main__":
    tables = {table.__name__: table for table in (everything, some, published, drag)}
    for name in sys.argv[1:] or tables:
        tables[name]()
