"""Groups or scores files once, with no library."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from docgrove.engine.ingest.importing import read_dataset
from docgrove.engine.ingest.sources import canonical
from docgrove.engine.records import Entry, Recipe, Scores, Skipped, Tree
from docgrove.engine.runtime.errors import DocgroveError, WrongCall
from docgrove.engine.runtime.progress import Progress, Step
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.store.corpora import load_named_corpus
from docgrove.engine.text.corpus import Corpus


@dataclass(frozen=True, slots=True)
class Clustered:
    tree: Tree
    entries: list[Entry]
    skipped: tuple[Skipped, ...]


def cluster_files(
    paths: Sequence[Path], recipe: Recipe, query: str | None, progress: Progress
) -> Clustered:
    """With a query, the files are taken to be the results of that search."""
    if query is not None and (recipe.method != "auto" or recipe.settings):
        raise WrongCall("Search results have a method of their own, so a query takes no other.")
    dataset = read_dataset(paths, progress)
    progress.report(Step("Finding groups"))
    with dataset.store:
        if query is None:
            from docgrove.engine.tree.pipeline import organise

            tree = organise(load_named_corpus(dataset.store), recipe).tree
        else:
            from docgrove.engine.search.topics import cluster_results

            tree = cluster_results(dataset.store, query, dataset.corpus.ids.tolist(), recipe.groups)
    return Clustered(tree, dataset.entries, dataset.skipped)


def _read_subfolders(folder: Path, progress: Progress) -> tuple[Corpus, list[str]]:
    """The documents in its subfolders, and the subfolder of each."""
    dataset, root = read_dataset([folder], progress), canonical(folder)
    dataset.store.close()
    steps = [os.path.relpath(entry.path, root).split(os.sep) for entry in dataset.entries]
    rows = [row for row, step in enumerate(steps) if step[1:] and not dataset.entries[row].parent]
    classes = [steps[row][0] for row in rows]
    if len(set(classes)) < 2:
        raise DocgroveError(
            f"{folder} needs at least two subfolders of documents to score against."
        )
    return dataset.corpus.take(np.array(rows)), classes


def label_subfolders(folder: Path, progress: Progress) -> dict[str, str]:
    """The label that each subfolder would get from its contents alone."""
    from docgrove.engine.labels.naming import Node, name_groups
    from docgrove.engine.text.terms import count_terms

    corpus, classes = _read_subfolders(folder, progress)
    unfiled = replace(corpus, details=[replace(each, folders=()) for each in corpus.details])
    names, homes = np.unique(classes, return_inverse=True)
    nodes = [Node(None, np.flatnonzero(homes == home)) for home in range(len(names))]
    labels = name_groups(count_terms(unfiled), nodes)
    return {name: label.text for name, label in zip(names.tolist(), labels, strict=True)}


def evaluate_folder(folder: Path, recipes: Sequence[Recipe], progress: Progress) -> list[Scores]:
    """Each subfolder is one true group. Files beside them, and attachments, are left out."""
    corpus, classes = _read_subfolders(folder, progress)
    scores = []
    with closing(Workers()) as workers:
        for done, recipe in enumerate(recipes):
            progress.report(Step("Trying methods", done, len(recipes)))
            scores.append(workers.run(partial(_evaluate, corpus, classes, recipe), progress))
    return scores


def _evaluate(corpus: Corpus, classes: Sequence[str], recipe: Recipe) -> Scores:
    from docgrove.engine.tree.evaluation import evaluate

    return evaluate(corpus, classes, recipe)
