"""How well the topics of search results agree with AMBIENT's subtopics.

AMBIENT (Carpineto and Romano, Fondazione Ugo Bordoni, 2008) has 100 web results for each of its
ambiguous queries. Each result becomes a file of its title and snippet. Results with a subtopic are
scored, and the unsorted count as one more group. The baseline is k-means on the TF-IDF of stems,
which is told the true number of subtopics. `--tune` cross-validates the constants over the queries.
"""

import argparse
import re
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import Stemmer
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.metrics import adjusted_rand_score

from benchmarks.harness import corpus, cross_validated, print_table, scratch
from docgrove.engine.library.library import Library
from docgrove.engine.records import Tree
from docgrove.engine.search import topics

GRID = {
    "_SIDE_WEIGHT": (0.5, 1),
    "_SPELLING_WEIGHT": (0, 0.1),
    "_CENTRING": (0.7, 0.85),
    "_NEIGHBOURS": (10, 15),
    "_MIN_SIMILARITY": (0.1, 0.15),
}


def table(name: str) -> list[list[str]]:
    lines = (corpus("ambient") / f"{name}.txt").read_text(encoding="utf-8").split("\n")
    return [line.split("\t") for line in lines[1:] if line]


def score(found: Mapping[int, int], subtopics: Mapping[int, str], ids: Sequence[int]) -> float:
    judged = [(subtopics[id_], found.get(id_, 0)) for id_ in ids if id_ in subtopics]
    return adjusted_rand_score(*zip(*judged, strict=True))


def groups_of(tree: Tree) -> dict[int, int]:
    return {id_: group.id for group in tree.groups for id_ in group.members()}


def baseline(texts: Mapping[int, str], count: int) -> dict[int, int]:
    stem = Stemmer.Stemmer("english").stemWords

    def stems(text: str) -> list[str]:
        return stem([x for x in re.findall(r"\w+", text.lower()) if x not in ENGLISH_STOP_WORDS])

    vectors = TfidfVectorizer(analyzer=stems, sublinear_tf=True).fit_transform(texts.values())
    labels = KMeans(count, n_init=10, random_state=0).fit_predict(vectors)
    return dict(zip(texts, labels, strict=True))


def report(library: Library, tune: bool) -> None:
    entries = library.entries(library.tree().members())
    ids = {Path(entry.path).stem: entry.id for entry in entries}
    # A result with several subtopics counts under the first.
    subtopics = {ids[result]: subtopic for subtopic, result in reversed(table("STRel"))}
    hits = {
        query: [id_ for result, id_ in ids.items() if result.startswith(f"{topic}.")]
        for topic, query in table("topics")
    }
    figures, labels = [], []
    for query, some in hits.items():
        tree = library.cluster_results(query, some)
        count = len({subtopics[id_] for id_ in some if id_ in subtopics})
        plain = baseline({id_: library.text(id_) for id_ in some}, count)
        scores = [score(found, subtopics, some) for found in (groups_of(tree), plain)]
        figures.append([*scores, len(tree.groups)])
        labels.append(", ".join(group.label for group in tree.groups[:5]))
    rows = [[query, *row, text] for query, row, text in zip(hits, figures, labels, strict=True)]
    rows.append(["mean", *map(mean, zip(*figures, strict=True)), ""])
    print_table(["query", "ARI", "k-means on stems", "groups", "the largest"], rows)

    tried = []
    for values in product(*GRID.values()) if tune else ():
        with patch.multiple(topics, **dict(zip(GRID, values, strict=True))):  # type: ignore[call-overload]
            found = [groups_of(library.cluster_results(*each)) for each in hits.items()]
        tried.append([score(x, subtopics, y) for x, y in zip(found, hits.values(), strict=True)])
    if tried:
        means = [mean(row) for row in tried]
        heads = ["cross-validated", "worst setting", "mean setting", "best setting"]
        print_table(heads, [[cross_validated(tried), min(means), mean(means), max(means)]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tune", action="store_true")
    with scratch() as folder, Library(folder / "library") as library:
        (results := folder / "results").mkdir()
        for result, _, title, *snippet in table("results"):
            text = f"{title}\n\n{' '.join(snippet)}\n"
            (results / f"{result}.txt").write_text(text, encoding="utf-8")
        library.add(results)
        report(library, parser.parse_args().tune)


if __name__ == "__main__":
    main()
