"""How often a top-level label is nearest to the name of its group's own majority class.

    python -m benchmarks.labels [CORPUS ...]

Each corpus is grouped at its true number of classes. The classes themselves are named too, which
shows the labels apart from the grouping. The judge is all-MiniLM-L6-v2, a model that Docgrove does
not use; the first run downloads it. It needs the `bench` dependency group.
"""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnxruntime import InferenceSession
from sklearn.feature_extraction.text import TfidfVectorizer
from tokenizers import Tokenizer

from benchmarks.harness import CORPORA, corpus, print_table
from docgrove.engine.ingest.loose import Loose, read_loose
from docgrove.engine.labels.naming import Node, name_groups
from docgrove.engine.records import Group, Recipe
from docgrove.engine.text.terms import count_terms
from docgrove.engine.tree.pipeline import organise

JUDGE = "Xenova/all-MiniLM-L6-v2"


class Judge:
    def __init__(self) -> None:
        self._model = InferenceSession(hf_hub_download(JUDGE, "onnx/model.onnx"))
        self._tokenizer = Tokenizer.from_file(hf_hub_download(JUDGE, "tokenizer.json")).compile()

    def nearest(self, labels: Sequence[str], names: Sequence[str]) -> list[str]:
        """For each label, the name that is closest in meaning."""
        meanings = np.array([self._embed(name) for name in names])
        return [names[np.argmax(meanings @ self._embed(label))] for label in labels]

    def _embed(self, text: str) -> NDArray[np.float32]:
        encoded = self._tokenizer.encode(text)
        ids = np.array([encoded.ids[: sum(encoded.attention_mask)]], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = self._model.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


def top_words(loose: Loose, groups: Sequence[Group]) -> list[str]:
    """The peer: each group's word of highest mean TF-IDF."""
    ids = [entry.id for entry in loose.entries]
    row_of = {document: row for row, document in enumerate(ids)}
    texts = loose.store.documents.texts(ids)
    vectorizer = TfidfVectorizer(stop_words="english")
    weights = vectorizer.fit_transform(texts[document] for document in ids)
    words = vectorizer.get_feature_names_out()
    rows = ([row_of[document] for document in group.members()] for group in groups)
    return [words[weights[each].sum(axis=0).argmax()] for each in rows]


def name_classes(loose: Loose, classes: Sequence[str], names: Sequence[str]) -> list[str]:
    nodes = [Node(None, np.flatnonzero(np.array(classes) == name)) for name in names]
    return [label.text for label in name_groups(count_terms(loose.corpus), nodes)]


def measure(name: str, judge: Judge) -> tuple[object, ...]:
    """Prints each group's verdict, and gives the corpus's row of the summary."""
    class_names = json.loads((CORPORA / "class-names.json").read_text(encoding="utf-8"))
    loose = read_loose([corpus(name)])
    folders = (Path(entry.path).parent.name for entry in loose.entries)
    classes = [class_names.get(folder, folder) for folder in folders]
    class_of = dict(zip(loose.corpus.ids.tolist(), classes, strict=True))
    names = sorted(set(classes))
    groups = organise(loose.corpus, Recipe(groups=len(names))).tree.groups

    majorities = [Counter(map(class_of.get, each.members())).most_common(1)[0] for each in groups]
    truth = [majority for majority, _ in majorities]
    purities = [f"{n / each.size:.0%}" for (_, n), each in zip(majorities, groups, strict=True)]
    labels, words = [group.label for group in groups], top_words(loose, groups)
    print_table(
        ["majority class", "its share", "label", "nearest class", "top TF-IDF word"],
        zip(truth, purities, labels, judge.nearest(labels, names), words, strict=True),
    )
    trials = [(labels, truth), (words, truth), (name_classes(loose, classes, names), names)]
    shares = (np.mean(np.array(judge.nearest(given, names)) == right) for given, right in trials)
    return name, len(groups), *(f"{share:.0%}" for share in shares)


def main() -> None:
    judge = Judge()
    rows = [measure(name, judge) for name in sys.argv[1:] or ["20news", "bbc"]]
    print_table(["corpus", "groups", "labels", "top TF-IDF word", "labels of the classes"], rows)


if __name__ == "__main__":
    main()
