"""The named methods: the matrix that each reads, and the top level that it makes of a library."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from docgrove.engine.cluster.c3m import C3M, Cover
from docgrove.engine.cluster.categorical import KDistributions, KHistograms, KModes
from docgrove.engine.cluster.estimator import Estimator
from docgrove.engine.cluster.kmeans import Birch, Bisecting, KMeans
from docgrove.engine.cluster.matrices import (
    Excerpt,
    Reads,
    detail_excerpt,
    vector_excerpt,
    word_excerpt,
)
from docgrove.engine.cluster.pairwise import Distance, KMedoids, Linkage
from docgrove.engine.cluster.term_based import Binary, Cocluster, Subspace
from docgrove.engine.features.centroids import Labels
from docgrove.engine.features.space import Space
from docgrove.engine.records import Recipe, Value
from docgrove.engine.settings import number, value
from docgrove.engine.text.terms import Terms

Settings = Mapping[str, Value]


@dataclass(frozen=True, slots=True)
class Registered:
    reads: Reads
    make: Callable[[int, Settings], Estimator]


def _distance(settings: Settings) -> Distance:
    return Distance(str(value(settings, "distance")), number(settings, "p"))


def _gamma(settings: Settings) -> float | None:
    return number(settings, "gamma") if "gamma" in settings else None


REGISTRY = {
    "kmeans": Registered("vectors", lambda k, given: KMeans(k, _distance(given).name)),
    "bisecting": Registered("vectors", lambda k, _: Bisecting(k)),
    "birch": Registered("vectors", lambda k, given: Birch(k, number(given, "threshold"))),
    "kmedoids": Registered("vectors", lambda k, given: KMedoids(k, _distance(given))),
    "single": Registered("vectors", lambda k, given: Linkage(k, "single", _distance(given))),
    "complete": Registered("vectors", lambda k, given: Linkage(k, "complete", _distance(given))),
    "average": Registered("vectors", lambda k, given: Linkage(k, "average", _distance(given))),
    "cocluster": Registered("common", lambda k, _: Cocluster(k)),
    "subspace": Registered("weights", lambda k, given: Subspace(k, _gamma(given))),
    "c3m": Registered("common", lambda k, _: C3M(k)),
    "binary": Registered("presence", lambda k, given: Binary(k, _distance(given).name)),
    "kmodes": Registered("details", lambda k, _: KModes(k)),
    "khistograms": Registered("details", lambda k, _: KHistograms(k)),
    "kdistributions": Registered("details", lambda k, _: KDistributions(k)),
}


@dataclass(frozen=True, slots=True)
class Partition:
    # For each row, its cluster, numbered from 0 without gaps, or -1.
    labels: Labels
    # Each cluster's own keywords, or none at all if the method has no view of them.
    keywords: tuple[tuple[str, ...], ...]
    # What the method's upkeep must remember, fit for JSON.
    state: Mapping[str, list[int]]


def partition(terms: Terms, space: Space, recipe: Recipe, groups: int) -> Partition:
    """Up to `groups` clusters. C3M finds its own number, unless the recipe gives one."""
    excerpt = _excerpt(terms, space, recipe)
    state = {}
    if recipe.method == "c3m" and len(excerpt.rows):
        cover = Cover(excerpt.matrix)
        groups = recipe.groups or cover.cluster_count()
        state["seeds"] = terms.corpus.ids[excerpt.rows[cover.seeds(groups)]].tolist()
    with warnings.catch_warnings():
        # K-means warns of finding fewer clusters than asked, which the caller makes up for.
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = REGISTRY[recipe.method].make(max(groups, 1), recipe.settings).fit(excerpt.matrix)
    found = np.unique(model.labels_[model.labels_ >= 0])
    labels = np.where(model.labels_ >= 0, np.searchsorted(found, model.labels_), -1)
    marks = model.keywords(excerpt.matrix) if len(found) > 1 else []
    keywords = tuple(
        tuple(terms.spellings[term] for term in excerpt.columns[marks[cluster]])
        for cluster in (found if marks else ())
    )
    return Partition(excerpt.spread(labels, terms.corpus), keywords, state)


def _excerpt(terms: Terms, space: Space, recipe: Recipe) -> Excerpt:
    reads = REGISTRY[recipe.method].reads
    if reads == "vectors":
        return vector_excerpt(terms.corpus, space.vectors)
    if reads == "details":
        return detail_excerpt(terms)
    return word_excerpt(terms, reads, recipe.settings)
