"""Decides which documents join which taught group."""

from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from engine.clustering.vectors import unit_rows
from engine.grouping.space import Space
from engine.records import Tree
from engine.teaching.lesson import Lesson
from engine.text.terms import Terms

Joined = dict[int, tuple[int, float]]


def sort(
    space: Space,
    load_terms: Callable[[], Terms],
    lessons: Sequence[Lesson],
    automatic_tree: Tree,
    everything: bool,
    method: str,
) -> Joined:
    members = {id_: lesson.group for lesson in lessons for id_ in lesson.examples}
    return sort_arrivals(space, members, lessons, space.ids.tolist(), everything)


def sort_arrivals(
    space: Space,
    members: Mapping[int, int],
    lessons: Sequence[Lesson],
    arrivals: Collection[int],
    everything: bool,
) -> Joined:
    groups = np.array([members.get(id_, -1) for id_ in space.ids.tolist()])
    centres = np.array([space.vectors[groups == one.group].sum(axis=0) for one in lessons])
    rows = np.flatnonzero(np.isin(space.ids, list(arrivals)))
    near = space.vectors[rows] @ unit_rows(centres).T
    for column, lesson in enumerate(lessons):
        near[np.isin(space.ids[rows], lesson.rejected), column] = -2
    return {
        id_: (lessons[row.argmax()].group, float(row.max()))
        for id_, row in zip(space.ids[rows].tolist(), near, strict=True)
        if row.max() > (-2 if everything else 0.45)
    }
