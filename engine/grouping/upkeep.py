"""Finds a place in the tree for documents that come later, and moves no other."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np

from engine.clustering.vectors import unit_rows
from engine.grouping.space import Space
from engine.ontology.own import Ontology
from engine.records import Group, Tree
from engine.text.corpus import Corpus


@dataclass(frozen=True, slots=True)
class Placement:
    # The group of each arrival, or None if it is unsorted or in a new group.
    groups: Mapping[int, int | None]
    typicality: Mapping[int, float]
    new_groups: tuple[Group, ...] = ()


def outgrown(fitted: int, changed: int) -> bool:
    """Whether a tree fitted to so many documents is due again, once so many have come or gone."""
    return changed > fitted / 2


def place(
    space: Space,
    tree: Tree,
    arrivals: Corpus,
    load: Callable[[Collection[int]], Corpus],
    ontology: Ontology | None = None,
) -> Placement:
    """The space already holds the arrivals, and the tree does not."""
    ids, homes = arrivals.ids.tolist(), [group for group in tree.walk() if group.documents]
    if not homes:
        return Placement(dict.fromkeys(ids), {})
    centres = unit_rows(np.array([space.vectors[space.rows(g.documents)].sum(0) for g in homes]))
    near = space.vectors[space.rows(ids)] @ centres.T
    groups = [homes[row.argmax()].id if row.any() else None for row in near]
    return Placement(
        dict(zip(ids, groups, strict=True)), dict(zip(ids, near.max(axis=1).tolist(), strict=True))
    )
