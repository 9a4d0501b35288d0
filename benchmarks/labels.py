"""How close labels come to the names that people gave the same documents.

    python -m benchmarks.labels [SET ...]

Each set's own classes or folders are named, with file and folder names hidden. Then the set is
grouped at its true number of classes, and each label is judged against its majority class. The
judge is all-MiniLM-L6-v2, a model that Docgrove does not use; the first run downloads it. It needs
the `bench` dependency group.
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
from sklearn.feature_extraction.text import TfidfVectorizer
from tokenizers import Tokenizer

from benchmarks.harness import CORPORA, FILED, corpus, files_of, print_table, scratch
from docgrove.engine.ingest.importing import Dataset, read_dataset
from docgrove.engine.labels.naming import Node, name_groups
from docgrove.engine.records import Recipe
from docgrove.engine.text.terms import count_terms
from docgrove.engine.tree.pipeline import organise

JUDGE = "Xenova/all-MiniLM-L6-v2"

SETS = ["20news", "bbc", "til", "contracts", "staff-handbook", "wikipedia-schools", "paperwork-ocr"]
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


def top_words(dataset: Dataset, groups: Sequence[Sequence[int]]) -> list[str]:
    """The baseline: for each set of rows, the word of highest mean TF-IDF."""
    ids = dataset.corpus.ids.tolist()
    texts = dataset.store.documents.texts(ids)
    vectorizer = TfidfVectorizer(stop_words="english")
    weights = vectorizer.fit_transform(texts[document] for document in ids)
    words = vectorizer.get_feature_names_out()
    return [words[weights[rows].sum(axis=0).argmax()] for rows in groups]


def measure(name: str, judge: Judge) -> tuple[object, ...]:
    """Prints each class's label, and gives the set's row of the summary."""
    dataset, classes = read_unnamed(name)
    names = sorted(set(classes.tolist()))
    class_rows = [np.flatnonzero(classes == each) for each in names]
    nodes = [Node(None, rows) for rows in class_rows]
    class_labels = [label.text for label in name_groups(count_terms(dataset.corpus), nodes)]

    groups = organise(dataset.corpus, Recipe(groups=len(names))).tree.groups
    group_rows = [np.flatnonzero(np.isin(dataset.corpus.ids, [*each.members()])) for each in groups]
    majorities = [Counter(classes[rows].tolist()).most_common(1)[0][0] for rows in group_rows]
    words = top_words(dataset, class_rows + group_rows)
    class_words, group_words = words[: len(names)], words[len(names) :]
    print_table([name, "label", "top word"], zip(names, class_labels, class_words, strict=True))
    shares = [
        judge.same_meaning(class_labels, names),
        judge.same_meaning(class_words, names),
        judge.nearest_is_right([group.label for group in groups], majorities, names),
        judge.nearest_is_right(group_words, majorities, names),
    ]
    return name, len(names), *(f"{share:.0%}" for share in shares)


def main() -> None:
    judge = Judge()
    rows = [measure(name, judge) for name in sys.argv[1:] or SETS]
    print_table(["set", "classes", "class labels", "top word", "group labels", "top word"], rows)


if __name__ == "__main__":
    main()
