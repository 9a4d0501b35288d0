"""From a corpus to a labelled tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from docgrove.engine.cluster.branches import branch_out
from docgrove.engine.cluster.broader import unions_of
from docgrove.engine.cluster.top_level import UNSORTED, find_topics, make_exactly
from docgrove.engine.features.centroids import Labels, commonest
from docgrove.engine.features.samples import Cloud
from docgrove.engine.features.space import Space, chart
from docgrove.engine.features.threads import Threads
from docgrove.engine.labels.naming import name_groups, name_unions
from docgrove.engine.ontology.enrich import enrich
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Label, Recipe, Tree
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.terms import Terms, count_terms
from docgrove.engine.tree.outline import groups_of, nodes_of


@dataclass(frozen=True, slots=True)
class Join:
    """A step of the slider towards a broader tree: these top-level groups become one."""

    groups: tuple[int, ...]
    label: Label


@dataclass(frozen=True, slots=True)
class Fit:
    tree: Tree
    typicality: dict[int, float]
    broader: tuple[Join, ...]
    space: Space
    # What the method's upkeep must remember, fit for JSON.
    state: Mapping[str, list[int]]


@dataclass(frozen=True, slots=True)
class _Top:
    # Each family's group.
    labels: Labels
    # Of those groups for which the method has its own.
    keywords: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    state: Mapping[str, list[int]] = field(default_factory=dict)


def organise(
    corpus: Corpus, recipe: Recipe, ontology: Ontology | None = None, above: Sequence[str] = ()
) -> Fit:
    """`above` are the labels of the groups that enclose these documents, if any do."""
    words = count_terms(corpus, recipe.settings)
    terms = enrich(words, recipe.settings, ontology)
    space, families, cloud = chart(terms, recipe.settings)
    if recipe.method == "auto":
        # Only a named method reads the counts again, and they are a tenth of all the memory.
        terms = words = replace(words, counts=words.counts[:0])
    top = _top_level(terms, space, families, cloud, recipe)
    nodes = nodes_of(branch_out(cloud, top.labels, families.sizes), families)
    unions = unions_of(cloud, top.labels)
    # Labelling needs the memory.
    del cloud, terms

    labels = name_groups(words, nodes, ontology, above)
    for group, keywords in top.keywords.items():
        labels[group] = replace(labels[group], keywords=keywords)
    wider = name_unions(words, nodes, labels, unions, ontology)

    groups, typicality = groups_of(nodes, labels, corpus.ids, space)
    unsorted = corpus.ids[top.labels[families.of_row] == UNSORTED]
    joins = tuple(
        Join(tuple(groups[member].id for member in union), label)
        for union, label in zip(unions, wider, strict=True)
    )
    return Fit(Tree(groups, tuple(unsorted.tolist())), typicality, joins, space, top.state)


def _top_level(terms: Terms, space: Space, families: Threads, cloud: Cloud, recipe: Recipe) -> _Top:
    """Groups are numbered from 0, the largest first."""
    if recipe.groups:
        recipe = replace(recipe, groups=min(recipe.groups, max(len(terms.corpus), 1)))
    if recipe.method == "auto" or not len(cloud):
        top = _Top(find_topics(cloud, families, terms.languages, recipe.groups))
    else:
        top = _by_named_method(terms, space, families, cloud, recipe)
    labels = top.labels
    if recipe.groups:
        labels = make_exactly(recipe.groups, cloud, labels, families.worded(terms.corpus))
    sizes = np.bincount(labels[labels >= 0], families.sizes[labels >= 0])
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    numbers = np.full(len(sizes) + 1, UNSORTED)
    numbers[order] = np.arange(len(order))
    keywords = {new: top.keywords[old] for new, old in enumerate(order) if top.keywords.get(old)}
    return _Top(numbers[labels], keywords, top.state)


def _by_named_method(
    terms: Terms, space: Space, families: Threads, cloud: Cloud, recipe: Recipe
) -> _Top:
    from docgrove.engine.cluster.named import partition

    count = recipe.groups or len({*find_topics(cloud, families, terms.languages).tolist()} - {-1})
    found = partition(terms, space, recipe, count)
    labels = commonest(families.of_row, found.labels)
    return _Top(labels, dict(enumerate(found.keywords)), found.state)
