from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest

from docgrove.engine.records import Group, Tree
from docgrove.engine.views.map import map_points


def library(sizes, centres):
    owners = np.repeat(np.arange(len(sizes)), sizes)
    vectors = centres[owners] + np.random.default_rng(0).normal(0, 0.1, (len(owners), 16))
    groups = [
        Group(index + 1, "", documents=tuple(np.flatnonzero(owners == index).tolist()))
        for index in range(len(sizes))
    ]
    return SimpleNamespace(ids=np.arange(len(owners)), vectors=vectors), Tree(tuple(groups))


def places_by_group(space, tree):
    points = map_points(space, tree)
    places = dict(zip(points.ids.tolist(), points.places @ [1, 1j], strict=True))
    return [np.array([places[id_] for id_ in group.members()]) for group in tree.groups]


@pytest.mark.parametrize("count", [2, 7, 25, 210])
def test_groups_of_any_size_lie_clear_of_each_other(count):
    chance = np.random.default_rng(count)
    sizes, centres = chance.geometric(0.02, count), chance.normal(size=(count, 16))
    islands = places_by_group(*library(sizes, centres))
    discs = [(island.mean(), abs(island - island.mean()).max()) for island in islands]
    for (middle, radius), (other, other_radius) in combinations(discs, 2):
        assert abs(middle - other) > radius + other_radius


def test_like_groups_are_nearer_than_unlike_ones():
    centres = np.tile(np.eye(16)[:4], (3, 1)) + 0.4 * np.eye(16)[4:]
    middles = np.array([each.mean() for each in places_by_group(*library([30] * 12, centres))])
    distances = abs(middles[:, None] - middles)
    kind = np.arange(12) % 4
    alike = kind[:, None] == kind
    assert distances[alike & (distances > 0)].mean() < 0.7 * distances[~alike].mean()


def test_subgroups_keep_to_their_own_part_of_an_island():
    space, flat = library([80, 50, 30], np.eye(16))
    points = map_points(space, Tree((Group(9, "", children=flat.groups),)))
    places = (points.places @ [1, 1j])[np.argsort(points.ids)]
    nearest = np.argsort(abs(places[:, None] - places), axis=1)[:, 1]
    owners = np.repeat([0, 1, 2], [80, 50, 30])
    assert (owners[nearest] == owners).mean() > 0.85


@pytest.mark.parametrize("count", [0, 1, 2, 40])
def test_identical_and_unknown_documents_get_a_place_each_and_always_the_same(count):
    space = SimpleNamespace(ids=np.arange(count // 2), vectors=np.ones((count // 2, 4)))
    ids = tuple(range(count))
    tree = Tree((Group(1, "", documents=ids[::3]), Group(2, "", documents=ids[1::3])), ids[2::3])
    points = map_points(space, tree)
    assert sorted(points.ids) == list(ids)
    assert len(np.unique(points.places, axis=0)) == count
    assert ((points.places >= 0) & (points.places <= 1)).all()
    assert np.array_equal(points.places, map_points(space, tree).places)
