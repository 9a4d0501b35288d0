"""Decides which documents join which taught group: the whole library, or only what has arrived.

The classifier learns from the examples. While those are few, self-training adds what the library's
own subjects show.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import product

import numpy as np
from scipy.special import softmax

from docgrove.engine.classify.background import Background, first_classes, inliers
from docgrove.engine.classify.classifier import MOST_EXAMPLES, Classifier
from docgrove.engine.classify.dataset import (
    NEVER,
    Dataset,
    Examples,
    Load,
    Seeds,
    embed_examples,
    in_batches,
)
from docgrove.engine.classify.kinds import kind_margins
from docgrove.engine.classify.self_training import closed_set, open_set, retrain, to_centroids
from docgrove.engine.cluster.semi_supervised import FilteredEM, SeededKMeans
from docgrove.engine.features.centroids import Labels, Rows, membership
from docgrove.engine.features.space import Space
from docgrove.engine.records import Tree
from docgrove.engine.text.corpus import quota
from docgrove.engine.text.vectors import Vectors, tfidf, unit_rows

# For each document that joins a group: the group's id, and a certainty from 0 to 1.
Predictions = dict[int, tuple[int, float]]

# From a gap in cosines to log odds, for a row that is like a rejected one.
_REPEL = 100
# From these log odds against it on, a member leaves its group.
_LEAVES = 5
# Two documents differ from their group in the same way from this cosine on.
_SAME_WAY = 0.3
# A rejection is weighed against so many of its nearest documents, and of its group.
_COMPARED = 150
_STAND_INS = 3
# What self-training weighs beside the classifier, when the two agree and the latter's margin is 1.
_SELF_TRAINING = 0.15
# That is judged on so many rows. Above this weight, to read the others would change little.
_WEIGHED_ON, _DECISIVE = 500, 0.25
# From so many examples a group on, the two methods' weights are chosen from these by trial.
_TO_VALIDATE, _WEIGHTS = 3, np.geomspace(0.02, 2, 9).tolist()
# Self-training's classes grew around the examples, so even held out they flatter it so much.
_FLATTERY = 5
# With fewer examples of some group, the classifier has no say in a library that is taught in part.
_ENOUGH = 5
# A group with far fewer examples than another borrows its surest members, up to so many.
_BORROWED = 20
# Arrivals are sorted at every sync, so their classifier learns from fewer documents.
_FOR_ARRIVALS = 1500
# From a kind's margin to log odds.
_KIND = 10


def classify(
    background: Background, load: Load, groups: Sequence[Examples], everything: bool, method: str
) -> Predictions:
    """`everything` says that each document belongs in one of the groups."""
    space = background.data.space
    if not (seeds := embed_examples(space, groups)):
        return {}
    data, taught = background.data.taught(seeds), len(seeds)
    start = None if everything else first_classes(data, background.subjects)
    if method == "auto":
        scores = closed_set(data) if start is None else open_set(data, start)
        if taught > 1 and (everything or min(each.n_documents for each in seeds) >= _ENOUGH):
            scores = _with_classifier(data, load, scores)
    else:
        scores = _by_named_method(method, data, start)
    labels, firsts = data.predict(scores), data.ids[data.threads.firsts]
    if method == "auto":
        for label, each in enumerate(seeds):
            scores[:, label] -= _repulsion(
                space, load, each.examples, firsts[labels == label], firsts
            )
    if not everything:
        scores[:, :taught] += NEVER * ~inliers(data.points, labels, scores.shape[1])[:, :taught]
    if start is not None and method == "auto":
        _keep_to_kinds(data, load, scores)
    scores[data.y >= 0, data.y[data.y >= 0]] = -NEVER
    return _predictions(data.ids, scores[data.threads.of_row], seeds)


def classify_arrivals(
    space: Space,
    load: Load,
    members: Mapping[int, int],
    groups: Sequence[Examples],
    automatic_tree: Tree,
    arrivals: Collection[int],
    everything: bool,
) -> Predictions:
    """`members` gives the group of each document that has one. The others' topics compete."""
    seeds, new = embed_examples(space, groups), set(space.ids[space.rows_held(arrivals)].tolist())
    if not (seeds and new):
        return {}
    shown = {id_: each.examples.group for each in seeds for id_ in each.examples.documents}
    held = {id_: at for id_, at in {**members, **shown}.items() if id_ not in new or id_ in shown}
    classes = [[id_ for id_, at in held.items() if at == each.examples.group] for each in seeds]
    if not everything:
        topics = (*(group.members() for group in automatic_tree.groups), automatic_tree.unsorted)
        rivals = ([id_ for id_ in ids if id_ not in held and id_ not in new] for ids in topics)
        classes += filter(None, rivals)
    classifier = _fit(space, load, classes, seeds, _FOR_ARRIVALS)
    ids, scores = _log_odds(classifier, load, sorted(new))
    if everything:
        scores[:, -1] = NEVER / 2
    for label, each in enumerate(seeds):
        scores[:, label] -= _repulsion(space, load, each.examples, np.array(classes[label]), ids)
        scores[np.isin(ids, each.examples.rejected), label] = NEVER
    return _predictions(ids, scores, seeds)


def like_rejected(space: Space, load: Load, group: Examples, members: Collection[int]) -> list[int]:
    """The members that a rejection takes along."""
    ids = space.ids[np.sort(space.rows_held(members))]
    return ids[_repulsion(space, load, group, ids, ids) > _LEAVES].tolist()


def nearer(space: Space, ids: Collection[int], group: Examples, than: Collection[int]) -> set[int]:
    """Those that are more like the group's examples than like the documents `than`."""
    rows = space.rows_held(ids)
    for seeds in embed_examples(space, [group]):
        sums = np.array([seeds.vectors.sum(0), space.vectors[space.rows_held(than)].sum(0)])
        ours, theirs = unit_rows(sums) @ space.vectors[rows].T
        return set(space.ids[rows[ours > theirs]].tolist())
    return set()


def _keep_to_kinds(data: Dataset, load: Load, scores: Vectors) -> None:
    """In place: a class that is a kind takes that kind from any subject, and nothing else."""
    labels, best = scores.argmax(axis=1), scores.max(axis=1).clip(NEVER / 4)
    firsts = data.ids[data.threads.firsts]
    for label, each in enumerate(data.seeds):
        subject = np.flatnonzero((labels == label) & (data.y < 0))
        # A keyword asks for its whole subject.
        shown = np.flatnonzero((data.y == label) & (not len(each.keywords)))
        if (margins := kind_margins(data, load, shown, subject)) is not None:
            repulsion = _repulsion(data.space, load, each.examples, firsts[margins > 0], firsts)
            against = data.barred[:, label] - repulsion
            scores[:, label] = np.where(margins > 0, best + _KIND * margins + against, NEVER)


def _with_classifier(data: Dataset, load: Load, scores: Vectors) -> Vectors:
    """It joins in the choice among the taught classes, for the rows that belong to one."""
    taught, labels = len(data.seeds), data.predict(scores)
    classes = [list(each.examples.documents) for each in data.seeds]
    least, surest = min(max(map(len, classes)) // 4, _BORROWED) or 1, softmax(scores, axis=1)
    for label, ids in enumerate(classes):
        spare = np.flatnonzero((labels == label) & (data.y < 0))
        spare = spare[np.argsort(-surest[spare, label], kind="stable")[: max(least - len(ids), 0)]]
        ids += data.ids[data.threads.firsts[spare]].tolist()
    rows = np.flatnonzero((labels < taught) & (data.y < 0))
    if not len(rows):
        return scores
    classifier = _fit(data.space, load, classes, data.seeds)

    def log_odds(some: Rows) -> Vectors:
        wanted = data.ids[np.isin(data.threads.of_row, some)].tolist()
        ids, odds = _log_odds(classifier, load, wanted)
        threads = membership(data.rows_of(ids))[some]
        return threads @ odds[:, :-1] / threads.sum(axis=1)[:, None]

    if np.median([each.n_documents for each in data.seeds]) >= _TO_VALIDATE:
        weight = _validated_weight(data, classifier, scores)
    else:
        sample = rows[:: len(rows) // _WEIGHED_ON + 1]
        weight = _guessed_weight(log_odds(sample), labels[sample])
        if weight > _DECISIVE and len(sample) < len(rows):
            return scores
    learnt, own = log_odds(rows), scores[rows, :taught]
    both = learnt + weight * own + data.barred[rows]
    # Against the background, a row's best class stands as it did.
    scores[rows, :taught] = both + (own.max(axis=1) - both.max(axis=1))[:, None]
    return scores


def _validated_weight(data: Dataset, classifier: Classifier, scores: Vectors) -> float:
    """Self-training's weight under which the examples, each held out, are likeliest (stacking)."""
    rows = data.rows_of(classifier.ids)
    shown, y = data.y[rows] >= 0, data.y[rows]
    learnt = classifier.cross_validate().log_odds[shown, :-1]
    own = retrain(data, scores, data.y)[rows[shown], : len(data.seeds)]

    def likelihood(weights: tuple[float, float]) -> float:
        chances = softmax(weights[0] * learnt + weights[1] * own, axis=1)
        # One stray example must not decide.
        return float(np.log(chances[np.arange(len(own)), y[shown]] + 0.01).sum())

    ours, theirs = max(product(_WEIGHTS, repeat=2), key=likelihood)
    return theirs / ours / _FLATTERY


def _guessed_weight(learnt: Vectors, labels: Labels) -> float:
    """The surer the classifier is, and the less self-training agrees with it, the lower."""
    margins = np.diff(np.sort(learnt, axis=1)[:, -2:])[:, 0]
    clearest = np.argsort(-margins, kind="stable")[: len(labels) // 4 + 1]
    agreement = np.mean(learnt.argmax(axis=1)[clearest] == labels[clearest])
    return float(_SELF_TRAINING * agreement / max(margins.mean(), 0.1))


def _fit(
    space: Space,
    load: Load,
    classes: Sequence[Sequence[int]],
    seeds: Sequence[Seeds],
    total: int = MOST_EXAMPLES,
) -> Classifier:
    """The first classes are the taught groups, known also by their names and keywords."""
    most, labels = quota([len(ids) for ids in classes], total), {}
    for label, ids in enumerate(classes):
        # The space's order follows content, and so does this sample.
        rows = np.sort(space.rows_held(ids))
        rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), most)).astype(int)]
        labels.update(dict.fromkeys(space.ids[rows].tolist(), label))
    said = [" ".join([each.examples.name, *each.examples.keywords]) for each in seeds]
    names = [(name,) for name in said] + [()] * (len(classes) - len(said))
    corpus = load(labels)
    return Classifier(corpus, np.array([labels[i] for i in corpus.ids.tolist()], np.int64), names)


def _log_odds(classifier: Classifier, load: Load, ids: Sequence[int]) -> tuple[Labels, Vectors]:
    """The ids, in the order of the rows."""
    found = [(corpus.ids, classifier.predict(corpus).log_odds) for corpus in in_batches(load, ids)]
    return np.concatenate([pair[0] for pair in found]), np.vstack([pair[1] for pair in found])


def _by_named_method(method: str, data: Dataset, start: Labels | None) -> Vectors:
    """These learn from documents, so the nearest few stand in for keywords and the background."""
    y, near, taught = data.y.copy(), data.to_seeds, len(data.seeds)
    if start is not None and start.max() >= taught:
        near = np.hstack([near, to_centroids(data.vectors, start, start.max() + 1)[:, taught:]])
    first = near.argmax(axis=1) if start is None else start
    for label in np.setdiff1d(np.arange(near.shape[1]), y):
        rows = np.flatnonzero((first == label) & (y < 0))
        y[rows[np.argsort(-near[rows, label], kind="stable")[:_STAND_INS]]] = label
    counts, n_classes = data.threads.members @ data.counts, max(y.max() + 1, taught)
    if method == "em":
        memberships = FilteredEM(n_classes).fit(counts, y).memberships_
    else:
        memberships = SeededKMeans(n_classes).fit(tfidf(counts), y).memberships_
    scores = np.log(memberships, dtype=np.float32)
    scores[:, :taught] += data.barred
    return scores


def _repulsion(space: Space, load: Load, group: Examples, members: Labels, ids: Labels) -> Vectors:
    """Log odds against those of `ids` that differ from the members as a rejected document does.

    What it shares with the group is why it was let in, so the fault must lie in the rest. That is
    in its rarer words, which TF-IDF keeps and the library's vectors blur.
    """
    odds = np.zeros(len(ids), dtype=np.float32)
    # The space's order follows content, and so do these samples.
    usual, yes, no = (
        np.sort(space.rows_held(some))[:: len(some) // _COMPARED + 1]
        for some in (members.tolist() if group.rejected else (), group.documents, group.rejected)
    )
    if not (len(no) and len(usual) and len(ids)):
        return odds
    nearness = (space.points[space.rows(ids.tolist())] @ space.points[no].T).max(axis=1)
    near = np.argsort(-nearness, kind="stable")[:_COMPARED]
    parts = (ids[near], space.ids[usual], space.ids[yes], space.ids[no])
    corpus = load(np.unique(np.concatenate(parts)).tolist())
    weights = tfidf(space.embedding.terms_of(corpus).counts)
    own, usual, yes, no = (
        np.array(list(map(corpus.ids.tolist().index, part.tolist())), np.int64) for part in parts
    )
    # Centring the inner products takes the members' mean off each row, which stays sparse.
    products = (weights @ weights.T).toarray()
    products -= products[usual].mean(axis=0)
    products -= products[:, usual].mean(axis=1, keepdims=True)
    norms = np.sqrt(products.diagonal().clip(1e-6))
    cosines = (products / np.outer(norms, norms))[own]
    excused = cosines[:, yes].max(axis=1, initial=_SAME_WAY)
    odds[near] = _REPEL * (cosines[:, no].max(axis=1) - excused).clip(0)
    return odds


def _predictions(ids: Labels, scores: Vectors, seeds: Sequence[Seeds]) -> Predictions:
    """Columns beyond the taught groups' stand for staying out."""
    best, certainty = scores.argmax(axis=1), softmax(scores, axis=1).max(axis=1)
    rows = np.flatnonzero((best < len(seeds)) & (scores.max(axis=1) > NEVER / 2))
    groups = np.array([each.examples.group for each in seeds])[best[rows]]
    places = zip(groups.tolist(), certainty[rows].tolist(), strict=True)
    return dict(zip(ids[rows].tolist(), places, strict=True))
