"""Decides which documents join which taught group."""

from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from docgrove.engine.classify.arrivals import judge
from docgrove.engine.classify.bayes import Table
from docgrove.engine.classify.belonging import belongs
from docgrove.engine.classify.claims import compete, first_groups
from docgrove.engine.classify.corrections import drawn, repelled
from docgrove.engine.classify.dividing import divide
from docgrove.engine.classify.families import FamilyTable, gather
from docgrove.engine.classify.lesson import Lesson
from docgrove.engine.classify.rounds import centrality, chances
from docgrove.engine.classify.seeds import NEVER, Seeds, seeds_of
from docgrove.engine.classify.subjects import default_tops, find_subjects, tops_in
from docgrove.engine.features.centroids import Labels
from docgrove.engine.features.space import Space
from docgrove.engine.records import Tree
from docgrove.engine.text.terms import Terms

# For each document that joins a group: the group's id, and a certainty from 0 to 1.
Joined = dict[int, tuple[int, float]]


def sort(
    space: Space,
    load_terms: Callable[[], Terms],
    lessons: Sequence[Lesson],
    automatic_tree: Tree | None,
    everything: bool,
    method: str,
) -> Joined:
    """`everything` says that each document belongs in one of the groups.

    The tree is None if it is no guide to the library's subjects, as when the user chose its method.
    """
    if not (seeds := seeds_of(space, lessons)):
        return {}
    terms, taught = load_terms(), len(seeds)
    families = gather(space, terms)
    if everything:
        tops = None
    elif automatic_tree is None:
        tops = default_tops(space, terms, families)
    else:
        tops = tops_in(automatic_tree, families)
    scores = _scores(families, seeds, tops, method)
    given = families.given([each.lesson for each in seeds])
    homes = np.where(given >= 0, given, scores.argmax(axis=1))
    if method == "auto":
        usual = centrality(families.vectors, homes, scores.shape[1]).max(axis=1)
        for group, each in enumerate(seeds):
            scores[:, group] += drawn(families.vectors, each, usual)
            scores[:, group] -= repelled(families.points, each, families.points[homes == group])
    if not everything:
        scores[:, :taught] += NEVER * ~belongs(families.points, homes, scores.shape[1])[:, :taught]
    scores[given >= 0, given[given >= 0]] = -NEVER
    return _joined(families.ids, scores[families.of_document], seeds)


def sort_arrivals(
    space: Space,
    members: Mapping[int, int],
    lessons: Sequence[Lesson],
    arrivals: Collection[int],
    everything: bool,
) -> Joined:
    """`members` gives the group of each document that is in one already."""
    seeds, rows = seeds_of(space, lessons), space.rows_held(arrivals)
    if not seeds or not len(rows):
        return {}
    column = {each.lesson.group: position for position, each in enumerate(seeds)}
    homes = np.array([column.get(members.get(id_, 0), len(seeds)) for id_ in space.ids.tolist()])
    homes[rows] = -1
    for position, each in enumerate(seeds):
        homes[space.rows_held(each.lesson.examples)] = position
    return _joined(space.ids[rows], judge(space, rows, homes, seeds, everything), seeds)


def _scores(
    families: FamilyTable, seeds: Sequence[Seeds], tops: Labels | None, method: str
) -> Table:
    subjects = None if tops is None else find_subjects(families, tops)
    if method == "auto":
        return compete(families, seeds, subjects) if subjects else divide(families, seeds)
    # Only here, because these methods import scikit-learn.
    from docgrove.engine.classify.published import sort_by

    start = first_groups(families, seeds, subjects) if subjects else None
    return sort_by(method, families, seeds, start)


def _joined(ids: Labels, scores: Table, seeds: Sequence[Seeds]) -> Joined:
    """Columns beyond the taught groups' stand for staying out."""
    best, certainty = scores.argmax(axis=1), chances(scores).max(axis=1)
    rows = np.flatnonzero((best < len(seeds)) & (scores.max(axis=1) > NEVER / 2))
    groups = np.array([each.lesson.group for each in seeds])[best[rows]]
    places = zip(groups.tolist(), certainty[rows].tolist(), strict=True)
    return dict(zip(ids[rows].tolist(), places, strict=True))
