"""From a corpus to a labelled tree."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.cluster.hierarchy import Branch, branch_out, make_exactly, unions_of
from docgrove.engine.cluster.topics import UNSORTED, TopicClustering
from docgrove.engine.features.centroids import (
    Labels,
    Rows,
    commonest,
    rows_by_label,
)
from docgrove.engine.features.lsa import extract_terms
from docgrove.engine.features.samples import Samples
from docgrove.engine.features.space import Space, fit_space
from docgrove.engine.features.threads import Threads
from docgrove.engine.labels.naming import Node, name_tree
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Group, Label, Recipe, Tree
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import unit_rows
from docgrove.engine.tree.kinds import gather_kinds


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
    state: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class _Top:
    # Each thread's group.
    labels: Labels
    # Of those groups for which the method has its own.
    keywords: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    state: Mapping[str, Any] = field(default_factory=dict)


def organise(
    corpus: Corpus, recipe: Recipe, ontology: Ontology | None = None, above: Sequence[str] = ()
) -> Fit:
    """`above` are the labels of the groups that enclose these documents, if any do."""
    words, terms = extract_terms(corpus, recipe.settings, ontology)
    space, threads, samples = fit_space(terms, recipe.settings)
    if recipe.method == "auto":
        # Only a named method reads the counts again, and they are a tenth of all the memory.
        terms = words = replace(words, counts=words.counts[:0])
    top = _top_level(terms, space, threads, samples, recipe)
    nodes = nodes_of(branch_out(samples, top.labels), threads)
    unions = unions_of(samples, top.labels)
    # Labelling needs the memory.
    del samples, terms

    labels, wider = name_tree(words, nodes, unions, ontology, above)
    for group, keywords in top.keywords.items():
        labels[group] = replace(labels[group], keywords=keywords)

    groups, typicality = groups_of(nodes, labels, corpus.ids, space)
    unsorted = corpus.ids[top.labels[threads.of_row] == UNSORTED]
    joins = tuple(
        Join(tuple(groups[member].id for member in union), label)
        for union, label in zip(unions, wider, strict=True)
    )
    state = top.state and {**top.state, "ontology": ontology and ontology.to_json()}
    return Fit(Tree(groups, tuple(unsorted.tolist())), typicality, joins, space, state)


def _top_level(
    terms: Terms, space: Space, threads: Threads, samples: Samples, recipe: Recipe
) -> _Top:
    """Groups are numbered from 0, the largest first."""
    if recipe.groups:
        recipe = replace(recipe, groups=min(recipe.groups, max(len(terms.corpus), 1)))
    if recipe.method == "auto" or not len(samples):
        found = TopicClustering(recipe.groups).fit(samples).labels_
        top = _Top(found if recipe.groups else gather_kinds(terms, threads, found))
    else:
        top = _by_named_method(terms, space, threads, samples, recipe)
    labels = top.labels
    if recipe.groups:
        worded = np.bincount(threads.of_row, terms.corpus.has_words(), len(threads)) > 0
        labels = make_exactly(recipe.groups, samples, labels, worded)
    sizes = np.bincount(labels[labels >= 0], threads.sizes[labels >= 0])
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    numbers = np.full(len(sizes) + 1, UNSORTED)
    numbers[order] = np.arange(len(order))
    keywords = {new: top.keywords[old] for new, old in enumerate(order) if top.keywords.get(old)}
    return _Top(numbers[labels], keywords, top.state)


def _by_named_method(
    terms: Terms, space: Space, threads: Threads, samples: Samples, recipe: Recipe
) -> _Top:
    from docgrove.engine.cluster.registry import partition

    count = recipe.groups or len({*TopicClustering().fit(samples).labels_} - {UNSORTED})
    found = partition(terms, space, recipe, count)
    labels = commonest(threads.of_row, found.labels)
    return _Top(labels, dict(enumerate(found.keywords)), found.state)


def nodes_of(branches: Iterable[Branch], threads: Threads) -> list[Node]:
    """The top level first, in the order given, and every child after its parent."""
    members = rows_by_label(threads.of_row)
    queue: list[tuple[int | None, Branch]] = [(None, branch) for branch in branches]
    for place, (_, branch) in enumerate(queue):
        queue += [(place, child) for child in sorted(branch.children, key=lambda b: -len(b.rows))]
    return [
        Node(parent, np.sort(np.concatenate([members[thread] for thread in branch.rows.tolist()])))
        for parent, branch in queue
    ]


def groups_of(
    nodes: Sequence[Node], labels: Sequence[Label], ids: NDArray[np.int64], space: Space
) -> tuple[tuple[Group, ...], dict[int, float]]:
    """The top-level groups, numbered from 1 as the nodes are, and each document's typicality."""
    places, taken = space.rows(ids.tolist()), np.zeros(len(ids), dtype=bool)
    typicality: dict[int, float] = {}
    children: dict[int | None, list[Group]] = defaultdict(list)
    for index, node in reversed(list(enumerate(nodes))):
        own = node.rows[~taken[node.rows]]
        taken[own] = True
        fit = typicality_of(space, places[own], places[node.rows])
        typicality.update(zip(ids[own].tolist(), fit.tolist(), strict=True))
        documents = tuple(ids[own[np.argsort(-fit, kind="stable")]].tolist())
        label, below = labels[index], tuple(reversed(children[index]))
        group = Group(index + 1, label.text, label.keywords, label.concept, documents, below)
        children[node.parent].append(group)
    return tuple(reversed(children[None])), typicality


def typicality_of(space: Space, rows: Rows, group: Rows) -> NDArray[np.float32]:
    """The cosine of each row's own point to the centroid of the group's."""
    return space.points[rows] @ unit_rows(space.vectors[group].sum(axis=0, keepdims=True))[0]
