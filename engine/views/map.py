"""Lays the documents out on a plane, as one island for each top-level group.

Like islands lie side by side, subgroups are an island's districts, and within a district the
documents spread along the two directions in which they differ most. Area stands for number.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.features.space import Space
from docgrove.engine.features.svd import principal_axes
from docgrove.engine.records import Group, Tree
from docgrove.engine.text.vectors import unit_rows
from docgrove.engine.views.records import MapPoints

Vectors = NDArray[np.floating]
# Places are complex numbers, in units that give each document an area of about π.
Places = NDArray[np.complex128]

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_MOST_PACKED = 200


@dataclass(frozen=True, slots=True)
class _Packing:
    # The distance between neighbours, as a share of their two radii.
    spacing: float
    steps: int
    # How much harder they are drawn in from above and below than from the sides.
    flattening: float


_DISTRICTS = _Packing(spacing=0.96, steps=60, flattening=1)
_ISLANDS = _Packing(spacing=1.05, steps=300, flattening=1.4)


@dataclass(frozen=True, slots=True)
class _Patch:
    """Documents that are laid out around zero, and the sum of their vectors."""

    ids: NDArray[np.int64]
    places: Places
    total: Vectors


def map_points(space: Space, tree: Tree) -> MapPoints:
    """A document that the space lacks is placed in its group all the same."""
    rows = {id_: row for row, id_ in enumerate(space.ids.tolist())}

    def district(ids: Sequence[int]) -> _Patch:
        known = [index for index, id_ in enumerate(ids) if id_ in rows]
        vectors = np.zeros((len(ids), space.vectors.shape[1]), np.float32)
        vectors[known] = space.vectors[[rows[ids[index]] for index in known]]
        return _Patch(np.array(ids), _evened(_flattened(vectors)), vectors.sum(axis=0))

    def region(group: Group) -> _Patch:
        parts = [_rounded(region(child)) for child in group.children if child.size]
        if group.documents:
            parts.append(district(group.documents))
        return _gathered(parts, _DISTRICTS)

    islands = [region(group) for group in tree.groups if group.size]
    if tree.unsorted:
        islands.append(district(tree.unsorted))
    if not islands:
        return MapPoints(np.empty(0, np.int64), np.empty((0, 2), np.float32))
    world = _gathered(islands, _ISLANDS)
    places = np.column_stack([world.places.real, world.places.imag])
    places -= places.min(axis=0)
    return MapPoints(world.ids, (places / (places.max() or 1)).astype(np.float32))


def _flattened(vectors: Vectors) -> Places:
    """The first two principal components, or as many as there are."""
    centred = vectors - vectors.mean(axis=0)
    if len(centred) < centred.shape[1]:
        # A few rows have the same components, from a far smaller matrix.
        flat = principal_axes(centred.T, 2)
        flat *= np.linalg.norm(centred.T @ flat, axis=0)
    else:
        flat = centred @ principal_axes(centred, 2)
    return flat @ np.array([1, 1j])[: flat.shape[1]]


def _evened(places: Places) -> Places:
    """Fills a disc, keeping the order of the places from its centre and around it."""
    count = len(places)
    seats = np.arange(count)
    # A sunflower's seeds are evenly spaced, so that even copies get a place each.
    sunflower = np.sqrt(seats + 0.5) * np.exp(1j * _GOLDEN_ANGLE * seats)
    rings = np.sqrt(seats / np.pi).astype(int)
    outwards = np.argsort(abs(places), kind="stable")
    documents = outwards[np.lexsort((np.angle(places[outwards]), rings))]
    evened = np.empty_like(places)
    evened[documents] = sunflower[np.lexsort((np.angle(sunflower), rings))]
    return evened - evened.mean()


def _rounded(patch: _Patch) -> _Patch:
    return replace(patch, places=_evened(patch.places))


def _gathered(parts: list[_Patch], packing: _Packing) -> _Patch:
    if len(parts) == 1:
        return parts[0]
    totals = np.array([part.total for part in parts])
    meanings = unit_rows(totals)
    radii = np.array([abs(part.places).max() + 1 for part in parts])
    centres = _packed(meanings, radii * packing.spacing, packing)
    places = np.concatenate([p.places + centre for p, centre in zip(parts, centres, strict=True)])
    ids = np.concatenate([part.ids for part in parts])
    middle = complex(places.real.min() + places.real.max(), places.imag.min() + places.imag.max())
    return _Patch(ids, places - middle / 2, totals.sum(axis=0))


def _shelved(radii: Vectors) -> Places:
    """In rows, largest first, for when there are too many discs to weigh every pair."""
    width = 2.5 * np.sqrt((radii**2).sum())
    centres = np.empty(len(radii), complex)
    x = y = height = 0.0
    for disc in np.argsort(-radii, kind="stable"):
        if x > width:
            x, y, height = 0, y + height, 0
        height = height or 2 * radii[disc]
        centres[disc] = complex(x + radii[disc], y + height / 2)
        x += 2 * radii[disc]
    return centres


def _packed(meanings: Vectors, radii: Vectors, packing: _Packing) -> Places:
    """The centres of discs that lie close without overlapping, like beside like."""
    count = len(radii)
    if count > _MOST_PACKED:
        return _shelved(radii)
    likeness = np.exp(8 * (meanings @ meanings.T).astype(float))
    np.fill_diagonal(likeness, 0)
    likeness /= likeness.sum(axis=1, keepdims=True)
    apart = radii[:, None] + radii
    np.fill_diagonal(apart, 0)
    # Of two discs that collide, the smaller gives way.
    yielding = radii**2 / (radii[:, None] ** 2 + radii**2)
    centres = _evened(_flattened(meanings)) * np.sqrt((radii**2).mean()) * 1.5
    for pull in np.linspace(1, -0.3, packing.steps).clip(0) ** 2:
        centres -= centres.mean()
        inwards = centres.real + 1j * packing.flattening * centres.imag
        centres += pull * (0.1 * (likeness @ centres - centres) - 0.04 * inwards)
        offsets = centres[:, None] - centres
        distances = abs(offsets).clip(1e-9)
        centres += (offsets * yielding * (apart / distances - 1).clip(0)).sum(axis=1)
    return centres * (apart / (abs(centres[:, None] - centres) + np.eye(count))).max()
