"""The documents of a tree at their places on the map, in arrays that are quick to draw."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.records import Group, Tree
from engine.views.records import MapPoints

Places = NDArray[np.complex64]

_SAMPLE = 100


@dataclass(frozen=True)
class Region:
    """A group, whose documents are the `rows` of the scene."""

    group: Group
    rows: slice
    places: Places
    children: list["Region"]

    @cached_property
    def disc(self) -> tuple[complex, float]:
        """The middle and radius of the bulk of its documents, even when others lie far off."""
        sample = self.places[:: len(self.places) // _SAMPLE + 1]
        distances = abs(sample[:, None] - sample)
        from_medoid = distances[distances.sum(axis=1).argmin()]
        bulk = sample[from_medoid <= 3 * np.median(from_medoid)]
        return complex(bulk.mean()), float(abs(bulk - bulk.mean()).max())


class Scene:
    """Rows follow the tree, parents first, so that each group is one stretch of them."""

    def __init__(self, points: MapPoints, tree: Tree) -> None:
        self.everywhere: Places = np.ascontiguousarray(points.places).view(np.complex64).ravel()
        members = np.fromiter(tree.members(), np.int64)
        rows = np.full(max(points.ids.max(initial=0), members.max(initial=0)) + 1, -1)
        rows[points.ids] = np.arange(len(points.ids))
        # The tree may be newer than the points.
        placed = rows[members] >= 0
        self.ids = members[placed]
        self.places = self.everywhere[rows[self.ids]]
        # The rest of the library, when the tree holds only the hits of a search.
        self.backdrop = np.delete(self.everywhere, rows[self.ids])
        self._rows_before = np.concatenate([[0], np.cumsum(placed)])
        self._walked = 0
        self._by_id: dict[int, Region] = {}
        self.regions = self._regions(tree.groups)

    def region(self, group_id: int | None) -> Region | None:
        return None if group_id is None else self._by_id.get(group_id)

    def labels_at(self, row: int) -> list[str]:
        """From the top-level group down to the document's own."""
        labels, regions = [], self.regions
        while holder := next((r for r in regions if r.rows.start <= row < r.rows.stop), None):
            labels.append(holder.group.label)
            regions = holder.children
        return labels

    def _regions(self, groups: Iterable[Group]) -> list[Region]:
        regions = []
        for group in groups:
            start = self._rows_before.item(self._walked)
            self._walked += len(group.documents)
            children = self._regions(group.children)
            rows = slice(start, self._rows_before.item(self._walked))
            regions.append(Region(group, rows, self.places[rows], children))
            self._by_id[group.id] = regions[-1]
        return regions
