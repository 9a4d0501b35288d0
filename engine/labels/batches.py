"""Splits a big tree into parts that are read one at a time, so that memory stays bounded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from docgrove.engine.labels.sample import Node, children_of

MOST_NODES = 300


@dataclass(frozen=True, slots=True)
class Batch:
    # A tree of its own: the groups to name, those above them and those just below them.
    nodes: list[Node]
    # Each group to name: its index in the whole tree, and in this one. Siblings stay together.
    wanted: dict[int, int]


def batches(nodes: Sequence[Node]) -> Iterator[Batch]:
    children = children_of(nodes)
    wanted: list[int] = []
    stack: list[int | None] = [None]
    while stack:
        family = children[stack.pop()]
        wanted += family
        stack += reversed(family)
        # The top level matters most, so in a big tree it has a whole sample to itself.
        is_apart = family is children[None] and len(nodes) > MOST_NODES
        if wanted and (len(wanted) >= MOST_NODES or is_apart or not stack):
            kept = {*wanted, *(child for index in wanted for child in children[index])}
            for index in wanted:
                parent = nodes[index].parent
                while parent is not None and parent not in kept:
                    kept.add(parent)
                    parent = nodes[parent].parent
            places = {index: place for place, index in enumerate(sorted(kept))}
            part = [_moved(nodes[index], places) for index in places]
            yield Batch(part, {index: places[index] for index in wanted})
            wanted = []


def _moved(node: Node, places: dict[int, int]) -> Node:
    return node if node.parent is None else Node(places[node.parent], node.rows)
