"""How close labels come to the names that people gave the same documents.

    python -m benchmarks.labels [SET ...]

Each set's own classes or folders are named, with file and folder names hidden. Then the set is
grouped at its true number of classes, and each label is judged against its majority class. The
judge is all-MiniLM-L6-v2, a model that Docgrove does not use; the first run downloads it. It needs
the `bench` dependency group. Last, the top level of Concepts is scored against the classes.
"""

import json
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnxruntime import InferenceSession
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from tokenizers import Tokenizer

from benchmarks.filed import plain_kmeans
from benchmarks.harness import CORPORA, FILED, corpus, files_of, print_table, scratch
from docgrove.engine.features.centroids import Rows
from docgrove.engine.ingest.importing import Dataset, read_dataset
from docgrove.engine.labels.naming import Node, name_groups
from docgrove.engine.ontology.browse import concept_tree
from docgrove.engine.records import Recipe
from docgrove.engine.text.terms import Terms, count_terms
from docgrove.engine.tree.pipeline import organise

JUDGE = "Xenova/all-MiniLM-L6-v2"

FILED_SETS = ["til", "contracts", "staff-handbook", "wikipedia-schools", "paperwork-ocr"]
SETS = [*FILED_SETS, "20news", "bbc"]
# From this cosine on, a label means the name.
SAME_MEANING = 0.6


class Judge:
    def __init__(self) -> None:
        self._model = InferenceSession(hf_hub_download(JUDGE, "onnx/model.onnx"))
        self._tokenizer = Tokenizer.from_file(hf_hub_download(JUDGE, "tokenizer.json")).compile()
        self.embed = cache(self._embed)

    def same_meaning(self, labels: Sequence[str], truth: Sequence[str]) -> float:
        pairs = zip(map(self.embed, labels), map(self.embed, truth), strict=True)
        return float(np.mean([label @ name > SAME_MEANING for label, name in pairs]))

    def nearest_is_right(
        self, labels: Sequence[str], truth: Sequence[str], names: Sequence[str]
    ) -> float:
        embeddings = np.array([self.embed(name) for name in names])
        nearest = [names[np.argmax(embeddings @ self.embed(label))] for label in labels]
        return float(np.mean(np.array(nearest) == truth))

    def _embed(self, text: str) -> NDArray[np.float32]:
        encoded = self._tokenizer.encode(text)
        ids = np.array([encoded.ids[: sum(encoded.attention_mask)]], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = self._model.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


def read_unnamed(name: str) -> tuple[Dataset, NDArray[np.str_]]:
    """The set's files, read under numbers, and the plain name of each row's class."""
    plain = json.loads((FILED / "folder-names.json").read_bytes()).get(name)
    plain = plain or json.loads((CORPORA / "class-names.json").read_bytes())
    files = files_of(corpus(name))
    with scratch() as folder:
        for number, file in enumerate(files):
            shutil.copyfile(file, folder / f"{number}{file.suffix}")
        dataset = read_dataset([folder])
    originals = (files[int(Path(entry.path).stem)] for entry in dataset.entries)
    folders = (file.relative_to(corpus(name)).parts[0] for file in originals)
    return dataset, np.array([plain.get(folder, folder) for folder in folders])


def top_words(texts: Sequence[str], groups: Sequence[Rows]) -> list[str]:
    """A baseline: for each set of rows, the word of highest mean TF-IDF."""
    vectorizer = TfidfVectorizer(stop_words="english")
    weights = vectorizer.fit_transform(texts)
    words = vectorizer.get_feature_names_out()
    return [words[weights[rows].sum(axis=0).argmax()] for rows in groups]


def best_predictors(texts: Sequence[str], groups: Sequence[Rows]) -> list[str]:
    """A baseline: the word or pair of highest F1 as a test for the rows, in opening and text."""
    vectorizer = CountVectorizer(stop_words="english", ngram_range=(1, 2), binary=True)
    openings = vectorizer.fit_transform(text[:300] for text in texts)
    views = [(each, each.sum(axis=0)) for each in (openings, vectorizer.transform(texts))]
    words = vectorizer.get_feature_names_out()
    return [
        words[sum(view[rows].sum(axis=0) / (uses + len(rows)) for view, uses in views).argmax()]
        for rows in groups
    ]


def concept_scores(terms: Terms, classes: NDArray[np.str_]) -> list[float]:
    """The NMI of the top level of Concepts, and of k-means with as many groups."""
    top, groups = np.full(len(classes), -1), concept_tree(terms).groups
    for number, group in enumerate(groups):
        top[np.isin(terms.corpus.ids, [*group.members()])] = number
    found = (top, plain_kmeans(terms, len(groups)))
    return [normalized_mutual_info_score(classes, each) for each in found]


def measure(name: str, judge: Judge) -> list[float]:
    """Prints each class's label, and gives the number of classes and the set's scores."""
    dataset, classes = read_unnamed(name)
    names, terms = sorted(set(classes.tolist())), count_terms(dataset.corpus)
    ids = dataset.corpus.ids.tolist()
    by_id = dataset.store.documents.texts(ids)
    texts = [by_id[document] for document in ids]
    class_rows = [np.flatnonzero(classes == each) for each in names]
    labels = [label.text for label in name_groups(terms, [Node(None, r) for r in class_rows])]

    groups = organise(dataset.corpus, Recipe(groups=len(names))).tree.groups
    group_rows = [np.flatnonzero(np.isin(dataset.corpus.ids, [*each.members()])) for each in groups]
    majorities = [Counter(classes[rows].tolist()).most_common(1)[0][0] for rows in group_rows]
    words = top_words(texts, class_rows + group_rows)
    rivals = [labels, words[: len(names)], best_predictors(texts, class_rows)]
    print_table([name, "label", "top word", "best F1"], zip(names, *rivals, strict=True))
    return [
        len(names),
        *(judge.same_meaning(each, names) for each in rivals),
        judge.nearest_is_right([group.label for group in groups], majorities, names),
        judge.nearest_is_right(words[len(names) :], majorities, names),
        *concept_scores(terms, classes),
    ]


def main() -> None:
    judge = Judge()
    scores = {name: measure(name, judge) for name in sys.argv[1:] or SETS}
    if scores.keys() >= set(FILED_SETS):
        filed = np.array([scores[name] for name in FILED_SETS])
        scores["all folders"] = [filed[:, 0].sum(), *np.average(filed[:, 1:], 0, filed[:, 0])]
    columns = ["labels", "top word", "best F1", "groups", "top word", "Concepts", "k-means"]
    rows = (
        [name, int(size), *(f"{x:.2f}" for x in rest)] for name, (size, *rest) in scores.items()
    )
    print_table(["set", "classes", *columns], rows)


if __name__ == "__main__":
    main()
