"""Turns branches of families into groups of documents."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.cluster.branches import Branch
from docgrove.engine.features.centroids import Rows, rows_by_label
from docgrove.engine.features.space import Space
from docgrove.engine.features.threads import Threads
from docgrove.engine.labels.naming import Node
from docgrove.engine.records import Group, Label
from docgrove.engine.text.vectors import unit_rows


def nodes_of(branches: Iterable[Branch], families: Threads) -> list[Node]:
    """The top level first, in the order given, and every child after its parent."""
    members = rows_by_label(families.of_row)
    queue: list[tuple[int | None, Branch]] = [(None, branch) for branch in branches]
    for place, (_, branch) in enumerate(queue):
        queue += [(place, child) for child in sorted(branch.children, key=lambda b: -len(b.rows))]
    return [
        Node(parent, np.sort(np.concatenate([members[family] for family in branch.rows.tolist()])))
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
    """The cosine of each row's own point to the centre of the group's."""
    return space.points[rows] @ unit_rows(space.vectors[group].sum(axis=0, keepdims=True))[0]
