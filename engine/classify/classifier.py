"""Decides which documents join which taught group: the whole library, or only what has arrived."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.special import softmax

from docgrove.engine.classify.background import first_classes, inliers, least_cosine
from docgrove.engine.classify.dataset import NEVER, Dataset, Examples, Seeds, embed_examples
from docgrove.engine.classify.self_training import closed_set, open_set, to_centroids
from docgrove.engine.cluster.semi_supervised import FilteredEM, SeededKMeans
from docgrove.engine.cluster.topics import TopicClustering
from docgrove.engine.features.centroids import Labels, centroids
from docgrove.engine.features.samples import make_samples
from docgrove.engine.features.space import Space
from docgrove.engine.records import Tree
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import Vectors, tfidf, unit_rows

# For each document that joins a group: the group's id, and a certainty from 0 to 1.
Predictions = dict[int, tuple[int, float]]

# From a gap in cosines to log odds, for a row that is like a rejected one.
_REPEL = 100
# From these log odds against it on, a member leaves its group.
_LEAVES = 5
# Two documents differ from their group in the same way from this cosine on.
_SAME_WAY = 0.3
_STAND_INS = 3
# So many neighbours vote on an arrival. In a vast library they come from a sample of this size.
_NEIGHBOURS, _MOST_VOTERS = 15, 30_000
# From cosines to log odds: of a neighbour's vote, and of a group's centroid.
_VOTE, _CENTROID = 10, 6


def classify(
    space: Space,
    terms: Terms,
    groups: Sequence[Examples],
    automatic_tree: Tree | None,
    everything: bool,
    method: str,
) -> Predictions:
    """`everything` says that each document belongs in one of the groups.

    The tree is None if it is no guide to the library's subjects, as when the user chose its method.
    """
    if not (seeds := embed_examples(space, groups)):
        return {}
    data, taught = Dataset(space, terms, seeds), len(seeds)
    start = None if everything else first_classes(data, _top_level(space, data, automatic_tree))
    if method == "auto":
        scores = closed_set(data) if start is None else open_set(data, start)
    else:
        scores = _by_named_method(method, data, start)
    labels = data.predict(scores)
    if method == "auto":
        for label, each in enumerate(seeds):
            scores[:, label] -= _repulsion(data.points, each, data.points[labels == label])
    if not everything:
        scores[:, :taught] += NEVER * ~inliers(data.points, labels, scores.shape[1])[:, :taught]
    scores[data.y >= 0, data.y[data.y >= 0]] = -NEVER
    return _predictions(data.ids, scores[data.threads.of_row], seeds)


def classify_arrivals(
    space: Space,
    members: Mapping[int, int],
    groups: Sequence[Examples],
    arrivals: Collection[int],
    everything: bool,
) -> Predictions:
    """By their nearest neighbours. `members` gives the group of each document that has one."""
    seeds, rows = embed_examples(space, groups), space.rows_held(arrivals)
    if not seeds or not len(rows):
        return {}
    # One more class holds the documents that are in no group.
    none, label_of = len(seeds), {each.examples.group: n for n, each in enumerate(seeds)}
    labels = np.array([label_of.get(members.get(id_, 0), none) for id_ in space.ids.tolist()])
    labels[rows] = -1
    for label, each in enumerate(seeds):
        labels[space.rows_held(each.examples.documents)] = label
    voters = np.flatnonzero((labels >= 0) & (labels < none if everything else labels <= none))
    voters = voters[:: len(voters) // _MOST_VOTERS + 1]
    # A keyword votes too, so that a group with no members yet can get its first.
    known = np.vstack([space.vectors[voters], *(each.keywords for each in seeds)])
    y = np.append(labels[voters], np.repeat(range(none), [len(each.keywords) for each in seeds]))

    vectors, points = space.vectors[rows], space.points[rows]
    scores = _neighbour_votes(known, y, vectors, none + 1)
    if everything:
        scores[:, :none] += _CENTROID * vectors @ centroids(known, y, none)[:none].T
        scores[:, none] = NEVER / 2
    for label, each in enumerate(seeds):
        inside = space.points[labels == label]
        scores[:, label] -= _repulsion(points, each, inside)
        out = np.isin(space.ids[rows], each.examples.rejected)
        if not everything:
            out |= _outliers(points, inside if len(inside) else each.keywords)
        scores[out, label] = NEVER
    return _predictions(space.ids[rows], scores, seeds)


def like_rejected(space: Space, group: Examples, members: Collection[int]) -> list[int]:
    """The members that a rejection takes along."""
    rows = space.rows_held(members)
    for seeds in embed_examples(space, [group]):
        odds = _repulsion(space.points[rows], seeds, space.points[rows])
        return space.ids[rows[odds > _LEAVES]].tolist()
    return []


def nearer(space: Space, ids: Collection[int], group: Examples, than: Collection[int]) -> set[int]:
    """Those that are more like the group's examples than like the documents `than`."""
    rows = space.rows_held(ids)
    for seeds in embed_examples(space, [group]):
        sums = np.array([seeds.vectors.sum(0), space.vectors[space.rows_held(than)].sum(0)])
        ours, theirs = unit_rows(sums) @ space.vectors[rows].T
        return set(space.ids[rows[ours > theirs]].tolist())
    return set()


def _top_level(space: Space, data: Dataset, tree: Tree | None) -> Labels:
    """Each row's top-level group, or -1."""
    if tree is None:
        points = space.points[space.rows(data.ids.tolist())]
        return TopicClustering().fit(make_samples(data.threads, points, data.tfidf)).labels_
    tops = np.full(len(data), -1)
    for top, group in enumerate(tree.groups):
        tops[data.rows(group.members())] = top
    return tops


def _by_named_method(method: str, data: Dataset, start: Labels | None) -> Vectors:
    """These learn from documents, so the nearest few stand in for keywords and the background."""
    y, near, taught = data.y.copy(), data.to_seeds, len(data.seeds)
    if start is not None and start.max() >= taught:
        near = np.hstack([near, to_centroids(data.vectors, start, start.max() + 1)[:, taught:]])
    first = near.argmax(axis=1) if start is None else start
    for label in np.setdiff1d(np.arange(near.shape[1]), y):
        rows = np.flatnonzero((first == label) & (y < 0))
        y[rows[np.argsort(-near[rows, label], kind="stable")[:_STAND_INS]]] = label
    counts, n_classes = data.threads.members @ data.terms.counts, max(y.max() + 1, taught)
    if method == "em":
        memberships = FilteredEM(n_classes).fit(counts, y).memberships_
    else:
        memberships = SeededKMeans(n_classes).fit(tfidf(counts), y).memberships_
    scores = np.log(memberships, dtype=np.float32)
    scores[:, :taught] += data.barred
    return scores


def _repulsion(points: Vectors, seeds: Seeds, members: Vectors) -> Vectors:
    """Log odds against the rows that differ from the members as a rejected document does.

    What it shares with the group is why it was let in, so the fault must lie in the rest.
    """
    if not len(seeds.rejected):
        return np.zeros(len(points), dtype=np.float32)
    mean = members.sum(axis=0) / max(len(members), 1)
    own, yes, no = (unit_rows(p - mean) for p in (points, seeds.accepted, seeds.rejected))
    excused = (own @ yes.T).max(axis=1, initial=_SAME_WAY)
    return _REPEL * ((own @ no.T).max(axis=1) - excused).clip(0)


def _neighbour_votes(known: Vectors, y: Labels, vectors: Vectors, n_classes: int) -> Vectors:
    from sklearn import config_context
    from sklearn.neighbors import KNeighborsClassifier

    model = KNeighborsClassifier(
        min(_NEIGHBOURS, len(y)), weights=lambda far: np.exp(-_VOTE * far), metric="cosine"
    ).fit(known, y)
    votes = np.zeros((len(vectors), n_classes), dtype=np.float32)
    # In megabytes. The default would let the distances take a gigabyte.
    with config_context(working_memory=32):
        votes[:, model.classes_] = model.predict_proba(vectors)
    return np.log(votes + 0.01)


def _outliers(points: Vectors, members: Vectors) -> np.ndarray:
    one_class = np.zeros(len(members), dtype=np.int64)
    bar = least_cosine(to_centroids(members, one_class, 1))
    return points @ centroids(members, one_class)[0] < bar


def _predictions(ids: Labels, scores: Vectors, seeds: Sequence[Seeds]) -> Predictions:
    """Columns beyond the taught groups' stand for staying out."""
    best, certainty = scores.argmax(axis=1), softmax(scores, axis=1).max(axis=1)
    rows = np.flatnonzero((best < len(seeds)) & (scores.max(axis=1) > NEVER / 2))
    groups = np.array([each.examples.group for each in seeds])[best[rows]]
    places = zip(groups.tolist(), certainty[rows].tolist(), strict=True)
    return dict(zip(ids[rows].tolist(), places, strict=True))
