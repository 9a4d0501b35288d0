"""How well questions, as they were typed, find their answers: nDCG@10 beside BM25 on stems.

Cranfield 1400 (Cyril Cleverdon) has aeronautics abstracts. XQuAD (Artetxe, Ruder and Yogatama 2020)
has Wikipedia paragraphs in German, one for each question. `--tune` tries other constants.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np
import Stemmer
from sklearn.feature_extraction.text import CountVectorizer
from whoosh.lang.stopwords import stoplists

from benchmarks.harness import corpus, cross_validated, print_table, scratch
from docgrove.engine.library.library import Library
from docgrove.engine.search import ranking

LANGUAGES = {"cranfield": "en", "xquad-de": "de"}
GRID = {"_SUPPORT": (0.25, 0.5), "_FEEDBACK_HITS": (3, 5), "_FEEDBACK_WEIGHT": (0, 2, 4)}
_DEPTH = 10
_DISCOUNTS = 1 / np.log2(np.arange(_DEPTH) + 2)

# The names of a question's best documents.
Engine = Callable[[str], Sequence[str]]


@dataclass(frozen=True)
class Collection:
    texts: Mapping[str, str]
    # Each with the documents that answer it.
    questions: Sequence[tuple[str, set[str]]]

    @classmethod
    def read(cls, folder: Path) -> "Collection":
        def lines(name: str) -> list[str]:
            return (folder / name).read_text(encoding="utf-8").strip().split("\n")

        answers = defaultdict(set)
        for question, document, grade in map(str.split, lines("qrels.tsv")[1:]):
            if int(grade) > 0:
                answers[question].add(document)
        texts = {
            each["id"]: f"{each['title']}\n\n{each['text'].removeprefix(each['title'])}".strip()
            for each in map(json.loads, lines("docs.jsonl"))
        }
        asked = map(json.loads, lines("queries.jsonl"))
        return cls(texts, [(each["text"], answers[each["id"]]) for each in asked])

    def ndcg(self, engine: Engine) -> list[float]:
        return [
            sum(gain for gain, name in zip(_DISCOUNTS, engine(text), strict=False) if name in right)
            / _DISCOUNTS[: len(right)].sum()
            for text, right in self.questions
        ]


def docgrove_engine(library: Library, texts: Mapping[str, str], folder: Path) -> Engine:
    folder.mkdir()
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    library.add(folder)
    names = {entry.id: Path(entry.path).stem for entry in library.entries(library.tree().members())}
    return lambda query: [names[id_] for id_ in library.search(query, _DEPTH, typing=False).ids]


def bm25_engine(texts: Mapping[str, str], language: str) -> Engine:
    """Snowball's stems and stop words, any word, k1 = 1.2 and b = 0.75."""
    stem, stops = Stemmer.Stemmer(language).stemWords, stoplists[language]
    vectorizer = CountVectorizer(
        analyzer=lambda text: stem([x for x in re.findall(r"\w+", text.lower()) if x not in stops])
    )
    counts, names = vectorizer.fit_transform(texts.values()).astype(float), list(texts)
    lengths, df = counts.sum(axis=1).A1, counts.getnnz(axis=0)
    norms = np.repeat(0.25 + 0.75 * lengths / lengths.mean(), counts.getnnz(axis=1))
    idf = np.log(1 + (len(names) - df + 0.5) / (df + 0.5))
    counts.data *= idf[counts.indices] / (counts.data + 1.2 * norms)

    def best(query: str) -> list[str]:
        scores = counts @ vectorizer.transform([query]).toarray()[0]
        return [names[row] for row in np.argsort(-scores, kind="stable")[:_DEPTH] if scores[row]]

    return best


def tuned(scored: Mapping[str, Callable[[], list[float]]]) -> Iterator[tuple[object, ...]]:
    settings = [dict(zip(GRID, values, strict=True)) for values in product(*GRID.values())]
    tables: dict[str, list[list[float]]] = {name: [] for name in scored}
    for setting, name in product(settings, scored):
        with patch.multiple(ranking, **setting):  # type: ignore[call-overload]
            tables[name].append(scored[name]())
    means = {name: np.mean(table, axis=1) for name, table in tables.items()}
    for name, other in zip(tables, reversed(tables), strict=True):
        chosen = int(means[other].argmax())
        yield name, cross_validated(tables[name]), means[name][chosen], settings[chosen]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tune", action="store_true")
    tune = parser.parse_args().tune
    rows, scored = [], {}
    with scratch() as folder, ExitStack() as stack:
        for name, language in LANGUAGES.items():
            collection = Collection.read(corpus(name))
            library = stack.enter_context(Library(folder / f"{name}-library"))
            engine = docgrove_engine(library, collection.texts, folder / name)
            scored[name] = partial(collection.ndcg, engine)
            baseline = collection.ndcg(bm25_engine(collection.texts, language))
            rows.append([name, np.mean(scored[name]()), np.mean(baseline)])
        print_table(["collection", "Docgrove", "BM25 on stems"], rows)
        if tune:
            heads = ["collection", "cross-validated", "tuned on the other", "its constants"]
            print_table(heads, tuned(scored))


if __name__ == "__main__":
    main()
