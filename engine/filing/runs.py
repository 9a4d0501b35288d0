"""Finds runs of like documents that no folder suits, and a name for each."""

from collections.abc import Sequence

import numpy as np
from sklearn.cluster import AgglomerativeClustering

from docgrove.engine.features.space import fit_space
from docgrove.engine.labels.naming import Node, name_groups
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.store import Store
from docgrove.engine.text.terms import count_terms
from docgrove.engine.text.vectors import tfidf

SHORTEST = 3
# The mean cosine within a run, and how many times nearer its members are to their nearest two in
# it than to the nearest two that are filed.
_COSINE, _APART = 0.15, 1.25
# Long texts are alike by their common words alone, so four in five of a run must also give some
# one term this weight in their TF-IDF.
_SHARED = 0.045


def find_runs(
    store: Store, strays: Sequence[int], filed: Sequence[int]
) -> list[tuple[str, list[int]]]:
    """The library's own vectors know nothing of a new subject, so these are embedded afresh."""
    terms = count_terms(load_corpus(store, {*strays, *filed}))
    ids = terms.corpus.ids
    is_stray = np.isin(ids, strays)
    rows = np.flatnonzero(is_stray & ~terms.corpus.repeats)
    if len(rows) < SHORTEST or is_stray.all() or not terms.names:
        return []
    points = fit_space(terms, {})[0].points
    cosines = points[rows] @ points[rows].T
    to_filed = _nearest(points[rows] @ points[~is_stray].T)
    labels = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=1 - _COSINE
    ).fit_predict(1 - cosines)
    np.fill_diagonal(cosines, 0)
    runs, weights = [], tfidf(terms.counts)[rows]
    for label in np.flatnonzero(np.bincount(labels) >= SHORTEST):
        own = np.flatnonzero(labels == label)
        # One conversation is no reason for a folder.
        is_varied = len(set(terms.corpus.threads[rows[own]])) >= SHORTEST
        is_apart = _nearest(cosines[own][:, own]).mean() > _APART * to_filed[own].mean()
        has_subject = (weights[own] >= _SHARED).sum(axis=0).max() >= 0.8 * len(own)
        if is_varied and is_apart and has_subject:
            runs.append(rows[own])
    names = name_groups(terms, [Node(None, run) for run in runs])
    return [(name.text, ids[run].tolist()) for run, name in zip(runs, names, strict=True)]


def _nearest(cosines: np.ndarray) -> np.ndarray:
    return np.sort(cosines, axis=1)[:, -2:].mean(axis=1)
