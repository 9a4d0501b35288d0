"""Keeps a library that `c3m` grouped in order as documents come and go."""

from collections.abc import Mapping

import numpy as np

from docgrove.engine.cluster.c2icm import update
from docgrove.engine.cluster.c3m import RAGBAG, Cover
from docgrove.engine.cluster.matrices import word_excerpt
from docgrove.engine.ontology.enrich import enrich
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Recipe
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.terms import count_terms


def keep_up(
    corpus: Corpus,
    recipe: Recipe,
    clusters: Mapping[int, int],
    state: Mapping[str, list[int]],
    ontology: Ontology | None = None,
) -> tuple[dict[int, int], dict[str, list[int]]]:
    """Each document's top-level group, and the next state. 0 is none, and new groups are below."""
    terms = enrich(count_terms(corpus, recipe.settings), recipe.settings, ontology)
    excerpt = word_excerpt(terms, "common", recipe.settings)
    if not len(excerpt.rows):
        return dict.fromkeys(corpus.ids.tolist(), 0), {}
    ids = corpus.ids[excerpt.rows]
    cover = Cover(excerpt.matrix)
    seeds = cover.seeds(recipe.groups or cover.cluster_count())
    before = np.array([clusters.get(document) or RAGBAG for document in ids.tolist()])
    old_seeds = np.flatnonzero(np.isin(ids, state.get("seeds", [])))
    after = excerpt.spread(update(cover, before, old_seeds, seeds), corpus)
    highest = before.max()
    groups = np.where(after > highest, highest - after, np.maximum(after, 0))
    placed = dict(zip(corpus.ids.tolist(), groups.tolist(), strict=True))
    return placed, {"seeds": ids[seeds].tolist()}
