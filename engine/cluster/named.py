"""The top level of a tree, by a method that the user named."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from docgrove.engine.cluster.c3m import Cover
from docgrove.engine.cluster.matrices import Excerpt, detail_excerpt, vector_excerpt, word_excerpt
from docgrove.engine.cluster.registry import REGISTRY
from docgrove.engine.features.centroids import Labels
from docgrove.engine.features.space import Space
from docgrove.engine.records import Recipe
from docgrove.engine.text.terms import Terms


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
