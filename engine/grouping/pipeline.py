"""From a corpus to a labelled tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.clustering.topics import divide
from engine.clustering.vectors import renumber
from engine.grouping.space import Space, build_space
from engine.labels.naming import Node, name_groups
from engine.ontology.enrich import enrich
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
    rich = enrich(terms, recipe.settings, ontology)
    space = build_space(rich, recipe.settings)
    rows = np.flatnonzero(space.vectors.any(axis=1))
    if not len(rows):
        return Fit(Tree((), tuple(corpus.ids.tolist())), {}, (), space)
    count = min(recipe.groups or min(14, int(len(rows) ** 0.5 / 2) + 1), len(rows))
    top, state = np.full(len(corpus), -1), {}
    if recipe.method == "auto":
        top[rows] = divide(space.vectors[rows], count)
    else:
        from engine.grouping.named import partition

        found = partition(rich, space, recipe, count)
        top, state = found.labels, dict(found.state)
    top = top[np.unique(corpus.families, return_index=True)[1]][renumber(corpus.families)]
    nodes = [Node(None, np.flatnonzero(top == group)) for group in np.unique(top[top >= 0])]
    for index, node in enumerate(nodes):
        if len(node.rows) > 50:
            parts = divide(space.vectors[node.rows], min(6, len(node.rows) // 30 + 1))
            kin = np.unique(corpus.families[node.rows], return_index=True, return_inverse=True)
            parts = renumber(parts[kin[1]][kin[2]])
            if parts.any():
                nodes += [Node(index, node.rows[parts == part]) for part in np.unique(parts)]
    labels = name_groups(terms, nodes, ontology, above)

    def group(index: int) -> Group:
        children = tuple(group(i) for i, node in enumerate(nodes) if node.parent == index)
        own = () if children else tuple(corpus.ids[nodes[index].rows].tolist())
        label = labels[index]
        return Group(index + 1, label.text, label.keywords, label.concept, own, children)

    groups = tuple(group(i) for i, node in enumerate(nodes) if node.parent is None)
    tree = Tree(groups, tuple(corpus.ids[top < 0].tolist()))
    return Fit(tree, dict.fromkeys(corpus.ids.tolist(), 1.0), (), space, state)
