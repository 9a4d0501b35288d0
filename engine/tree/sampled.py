"""Fits a very large library on a sample, and places the rest in blocks, so memory stays bounded."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Group, Recipe, Tree
from docgrove.engine.runtime.memory import release_memory
from docgrove.engine.tree.novelty import Load
from docgrove.engine.tree.pipeline import Fit, organise
from docgrove.engine.tree.upkeep import place

_SAMPLE, _BLOCK = 20_000, 5_000


def organise_by_sample(
    families: Sequence[Sequence[int]],
    load: Load,
    recipe: Recipe,
    ontology: Ontology | None,
    lists: Mapping[int, str],
) -> Fit:
    """`families` are the threads and sets of copies, in an order that depends on content alone."""
    size = sum(map(len, families))
    is_drawn = np.diff(np.arange(len(families) + 1) * _SAMPLE // size) > 0
    is_drawn[0] = True
    sample = [id_ for family in compress(families, is_drawn) for id_ in family]
    fit = organise(load(sample), recipe, ontology)
    release_memory()

    typicality, guests, known = dict(fit.typicality), defaultdict(list), fit.space
    # Filled as the blocks come. The system gives no memory to what is still empty.
    ids, filled = np.empty(size, np.int64), len(known.ids)
    vectors, points = np.empty((2, size, known.points.shape[1]), np.float32)
    ids[:filled], vectors[:filled], points[:filled] = known.ids, known.vectors, known.points
    known = replace(known, vectors=vectors[:filled], points=points[:filled])
    fit = replace(fit, space=known)
    for block in _blocks(compress(families, ~is_drawn)):
        corpus = load(block)
        space = known.updated(corpus, sample, ontology, new_terms=False)
        placement = place(space, fit.tree, corpus, None, ontology, lists)
        typicality.update(placement.typicality)
        for id_, group in placement.groups.items():
            guests[group].append(id_)
        new, to = slice(len(known.ids), None), slice(filled, filled := filled + len(corpus))
        ids[to], vectors[to], points[to] = space.ids[new], space.vectors[new], space.points[new]
        del corpus, space
    whole = replace(known, ids=ids, vectors=vectors, points=points, late=np.zeros(size, bool))
    return replace(fit, tree=with_guests(fit.tree, guests), typicality=typicality, space=whole)


def with_guests(tree: Tree, guests: Mapping[int | None, Sequence[int]]) -> Tree:
    """With more documents in each group. Those under None are unsorted."""

    def filled(group: Group) -> Group:
        documents = (*group.documents, *guests.get(group.id, ()))
        return replace(group, documents=documents, children=tuple(map(filled, group.children)))

    return Tree(tuple(map(filled, tree.groups)), (*tree.unsorted, *guests.get(None, ())))


def _blocks(families: Iterable[Sequence[int]]) -> Iterator[list[int]]:
    block: list[int] = []
    for family in families:
        block += family
        if len(block) >= _BLOCK:
            yield block
            block = []
    if block:
        yield block
