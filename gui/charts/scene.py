"""The documents of a tree at their places on the map, in arrays that are quick to draw."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.records import Group, Tree
from docgrove.engine.views.records import MapPoints
from docgrove.gui.charts.trails import trail_to

# Complex numbers, with x as the real part.
Places = NDArray[np.complex64]

_SAMPLE = 100


class Scene:
    """Rows follow the tree, parents first, so that each group is one stretch of them."""

    def __init__(self, points: MapPoints, tree: Tree) -> None:
        self._tree = tree
        self.everywhere: Places = np.ascontiguousarray(points.places).view(np.complex64).ravel()
        stretches = [group.documents for group in tree.walk()]
        members = np.fromiter(chain(*stretches, tree.unsorted), np.int64)
        rows = np.full(max(points.ids.max(initial=0), members.max(initial=0)) + 1, -1, np.int32)
        rows[points.ids] = np.arange(len(points.ids))
        # The tree may be newer than the points.
        placed = rows[members] >= 0
        self.ids = members[placed]
        lit = rows[self.ids]
        self.places = self.everywhere[lit]
        # The rest of the library, when the tree holds only the hits of a search.
        self.backdrop = np.delete(self.everywhere, lit)
        rows_before = np.concatenate([[0], np.cumsum(placed)])
        self.regions = _regions(tree.groups, self.places, rows_before)

    def region(self, group_id: int | None) -> "Region | None":
        regions, found = self.regions, None
        for group in trail_to(self._tree.groups, group_id):
            found = next(region for region in regions if region.group is group)
            regions = found.children
        return found

    def labels_at(self, row: int) -> list[str]:
        """From the top-level group down to the document's own."""
        labels, regions = [], self.regions
        while holder := next((r for r in regions if r.rows.start <= row < r.rows.stop), None):
            labels.append(holder.group.label)
            regions = holder.children
        return labels


@dataclass(frozen=True, eq=False)
class Region:
    """A group on the map. What lies inside it is worked out only when it comes into view."""

    group: Group
    rows: slice
    scene_places: Places
    # How many of the scene's rows come before each of the tree's members, from its own first on.
    rows_before: NDArray[np.int64]

    @property
    def places(self) -> Places:
        return self.scene_places[self.rows]

    @cached_property
    def children(self) -> list["Region"]:
        after_own = self.rows_before[len(self.group.documents) :]
        return _regions(self.group.children, self.scene_places, after_own)

    @cached_property
    def disc(self) -> tuple[complex, float]:
        """The middle and radius of the bulk of its documents, even when others lie far off."""
        sample = self.places[:: len(self.places) // _SAMPLE + 1]
        distances = abs(sample[:, None] - sample)
        from_medoid = distances[distances.sum(axis=1).argmin()]
        bulk = sample[from_medoid <= 3 * np.sort(from_medoid)[(len(sample) - 1) // 2]]
        return complex(bulk.mean()), float(abs(bulk - bulk.mean()).max())


def _regions(
    groups: Iterable[Group], places: Places, rows_before: NDArray[np.int64]
) -> list[Region]:
    regions = []
    for group in groups:
        after = rows_before[group.size :]
        regions.append(Region(group, slice(rows_before[0], after[0]), places, rows_before))
        rows_before = after
    return regions
