"""From a corpus to a labelled tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.clustering.vectors import spherical_kmeans
from engine.grouping.space import Space, build_space
from engine.labels.naming import Node, name_groups
from engine.ontology.own import Ontology
from engine.records import Group, Label, Recipe, Tree
from engine.text.corpus import Corpus
from engine.text.terms import count_terms


@dataclass(frozen=True, slots=True)
class Join:
    groups: tuple[int, ...]
    label: Label


@dataclass(frozen=True, slots=True)
class Fit:
    tree: Tree
    typicality: dict[int, float]
    broader: tuple[Join, ...]
    space: Space
    state: Mapping[str, object] = field(default_factory=dict)


def organise(
    corpus: Corpus, recipe: Recipe, ontology: Ontology | None = None, above: Sequence[str] = ()
) -> Fit:
    terms = count_terms(corpus, recipe.settings)
    space = build_space(terms, recipe.settings)
    typicality = dict.fromkeys(corpus.ids.tolist(), 1.0)
    if not terms.names:
        return Fit(Tree((), tuple(corpus.ids.tolist())), typicality, (), space)
    count = min(recipe.groups or min(12, int(len(corpus) ** 0.5)), len(corpus))
    top = spherical_kmeans(space.vectors, count, np.random.default_rng(0), 10)
    nodes = [Node(None, np.flatnonzero(top == group)) for group in np.unique(top)]
    labels = name_groups(terms, nodes, ontology, above)
    groups = [
        Group(
            i + 1, label.text, label.keywords, label.concept, tuple(corpus.ids[node.rows].tolist())
        )
        for i, (node, label) in enumerate(zip(nodes, labels, strict=True))
    ]
    return Fit(Tree(tuple(groups)), typicality, (), space)
