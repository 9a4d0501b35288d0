"""Scores a method against groups that are known."""

import time
from collections.abc import Sequence

import numpy as np
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from docgrove.engine.cluster.scores import (
    accuracy,
    contingency,
    entropy,
    f_score,
    overall_similarity,
)
from docgrove.engine.features.centroids import renumber
from docgrove.engine.records import Recipe, Scores, Tree
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.terms import count_terms
from docgrove.engine.text.vectors import tfidf
from docgrove.engine.tree.pipeline import organise


def evaluate(corpus: Corpus, classes: Sequence[str], recipe: Recipe) -> Scores:
    """`classes` gives the true group of each row."""
    start = time.perf_counter()
    tree = organise(corpus, recipe).tree
    return score(corpus, classes, tree, recipe.method, time.perf_counter() - start)


def score(
    corpus: Corpus, classes: Sequence[str], tree: Tree, method: str, seconds: float
) -> Scores:
    """The unsorted documents count as one more group."""
    rows = {id_: row for row, id_ in enumerate(corpus.ids.tolist())}
    truth, top = renumber(np.array(classes)), np.full(len(corpus), -1)
    for number, group in enumerate(tree.groups):
        top[[rows[id_] for id_ in group.members()]] = number
    top = renumber(top)
    nodes = [tree.unsorted, *(group.members() for group in tree.walk())]
    table = contingency(truth, top)
    # The default weights whatever the recipe, so that methods can be compared.
    weights = tfidf(count_terms(corpus).counts)
    return Scores(
        method,
        float(normalized_mutual_info_score(truth, top)),
        float(adjusted_rand_score(truth, top)),
        accuracy(table),
        entropy(table),
        f_score(truth, (np.array([rows[id_] for id_ in ids], dtype=np.int64) for ids in nodes)),
        overall_similarity(weights, top),
        seconds,
    )
