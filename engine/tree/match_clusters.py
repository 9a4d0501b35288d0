"""Matches a newly fitted tree with the stored one, so that ids, labels and edits carry over.

A protected topic is one that an edit refers to. It keeps its documents, and its place among the
other protected topics, whether or not the new tree has a cluster like it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from docgrove.engine.records import Group, Label, Tree
from docgrove.engine.store.topics import Topic

# F-scores over the documents that both trees hold.
_KEEPS_ID, _KEEPS_LABEL = 0.5, 0.7
# A group made up of newcomers must also be about the same thing, to count as the old one.
_OLD_SHARE = 1 / 3
_SHARED_KEYWORDS = 2
# A protected topic never lets a document go, so it must not be matched with something broader.
_PROTECTED_PRECISION = 0.8

# Each group, then the groups above it.
_Paths = dict[int | None, tuple[int, ...]]


@dataclass(frozen=True, slots=True)
class Before:
    """The part of the stored tree that is being replaced."""

    topics: Sequence[Topic]
    places: Mapping[int, int | None]
    protected: Collection[int | None]
    # The topic that all of it hangs under, or None for the whole library.
    root: int | None = None
    # Documents that are shown in a taught group, and so fill no topic.
    taught: Collection[int] = ()

    def owner(self, path: Iterable[int]) -> int | None:
        return next((id_ for id_ in path if id_ in self.protected), None)


@dataclass(frozen=True, slots=True)
class After:
    topics: list[Topic]
    places: dict[int, int | None]
    # The lasting id of each group of the fit.
    ids: dict[int, int]
    # Documents that stay in a protected topic, against the fit.
    held: dict[int, int]


def match_clusters(
    before: Before,
    fit: Tree,
    new_ids: Callable[[int], Iterable[int]],
    *,
    keep_labels: bool,
    exact_top: bool,
) -> After:
    """`exact_top` says that the user chose the number of top-level groups."""
    groups = {group.id: group for group in fit.walk()}
    parents = {child.id: group.id for group in groups.values() for child in group.children}
    paths = _paths({id_: parents.get(id_) for id_ in groups})
    homes = {document: group.id for group in groups.values() for document in group.documents}

    matches, strong = _match(before, groups, homes, paths, exact_top)
    unmatched = [id_ for id_ in groups if id_ not in matches]
    ids = {id_: topic.id for id_, topic in matches.items()}
    ids.update(zip(unmatched, new_ids(len(unmatched)), strict=True))

    labels = {id_: Label(g.label, g.keywords, g.concept) for id_, g in groups.items()}
    kept = {
        id_: topic.label
        for id_, topic in matches.items()
        if topic.id in before.protected or (keep_labels and id_ in strong)
    }
    _keep_labels(labels, kept, paths)
    topics = [
        Topic(ids[i], ids[parents[i]] if i in parents else before.root, labels[i]) for i in groups
    ]
    places: dict[int, int | None] = dict.fromkeys(fit.unsorted, before.root)
    places.update({document: ids[id_] for document, id_ in homes.items()})
    lost, held = _protect(before, topics, places, exact_top)
    return After(topics + lost, {**places, **held}, ids, held)


def owners(before: Before) -> dict[int, int]:
    """For each document in a protected topic, the nearest such topic."""
    paths = _paths({topic.id: topic.parent for topic in before.topics})
    of_topic = {id_: before.owner(path) for id_, path in paths.items()}
    return {id_: owner for id_, at in before.places.items() if (owner := of_topic.get(at))}


def _paths(parents: Mapping[int, int | None]) -> _Paths:
    def path(id_: int | None) -> tuple[int, ...]:
        return (id_, *path(parents[id_])) if id_ is not None and id_ in parents else ()

    return defaultdict(tuple, {id_: path(id_) for id_ in parents})


def _match(
    before: Before,
    groups: Mapping[int, Group],
    homes: Mapping[int, int],
    new_paths: _Paths,
    exact_top: bool,
) -> tuple[dict[int, Topic], set[int]]:
    """The old topic that each new group continues, closest pairs first; and the close matches."""
    old = {topic.id: topic for topic in before.topics}
    old_paths = _paths({topic.id: topic.parent for topic in before.topics})
    shared: Counter[tuple[int, int]] = Counter()
    old_sizes: Counter[int] = Counter()
    new_sizes: Counter[int] = Counter()
    moves = Counter((topic, homes.get(document)) for document, topic in before.places.items())
    for (was, now), count in moves.items():
        old_sizes.update(dict.fromkeys(old_paths[was], count))
        new_sizes.update(dict.fromkeys(new_paths[now], count))
        shared.update({(one, other): count for one in old_paths[was] for other in new_paths[now]})

    def score(pair: tuple[int, int]) -> float:
        return 2 * shared[pair] / (old_sizes[pair[0]] + new_sizes[pair[1]])

    matches: dict[int, Topic] = {}
    strong = set()
    for pair in sorted(shared, key=lambda pair: (-score(pair), len(new_paths[pair[1]]), pair)):
        topic, group = old.get(pair[0]), groups[pair[1]]
        if not topic or group.id in matches:
            continue
        protected = topic.id in before.protected
        # A protected topic that the user has had cut up goes on as its largest piece.
        cut_up = exact_top and protected and len(new_paths[group.id]) == 1
        if score(pair) < _KEEPS_ID and not (cut_up and 2 * shared[pair] > group.size):
            continue
        if protected and shared[pair] < _PROTECTED_PRECISION * new_sizes[group.id]:
            continue
        common = len({*topic.label.keywords} & {*group.keywords})
        if new_sizes[group.id] >= _OLD_SHARE * group.size or common >= _SHARED_KEYWORDS:
            matches[group.id] = old.pop(topic.id)
            # Arrivals can take a small group over, and then its old label no longer suits it.
            if score(pair) >= _KEEPS_LABEL and common:
                strong.add(group.id)
    # No match may take a protected topic out of another, or put it into one.
    for id_, topic in sorted(matches.items(), key=lambda match: len(new_paths[match[0]])):
        owner = before.owner(matches[i].id for i in new_paths[id_][1:] if i in matches)
        if topic.id in before.protected and owner != before.owner(old_paths[topic.id][1:]):
            del matches[id_]
    return matches, strong


def _protect(
    before: Before, topics: Sequence[Topic], places: Mapping[int, int | None], exact_top: bool
) -> tuple[list[Topic], dict[int, int]]:
    """The protected topics that found no match, and the documents that go back to their topic."""
    old_paths = _paths({topic.id: topic.parent for topic in before.topics})
    paths = _paths({topic.id: topic.parent for topic in topics})
    top_of = {id_: paths[at][-1] for id_, at in places.items() if paths[at]}
    owner_of = {id_: owner for id_, owner in owners(before).items() if id_ in places}
    held = {i: owner for i, owner in owner_of.items() if before.owner(paths[places[i]]) != owner}
    # The top-level group that the fit has most of each topic's documents in.
    votes = Counter((owner, top_of[id_]) for id_, owner in owner_of.items() if id_ in top_of)
    main_top = dict(pair for pair, _ in reversed(votes.most_common()))
    lost = []
    for topic in before.topics:
        if topic.id in before.protected and not paths[topic.id]:
            above, top = old_paths[topic.id][1:], main_top.get(topic.id)
            nests = exact_top or (above and top not in before.protected)
            parent = before.owner(above) or (top if nests else None) or before.root
            lost.append(replace(topic, parent=parent, new=False, edit=None))
    if exact_top:
        # Where nothing else would be left of a top-level group, the chosen number comes first.
        away = {*held, *before.taught}
        filled = {top for id_, top in top_of.items() if id_ not in away} | {None}
        paths = _paths({topic.id: topic.parent for topic in (*topics, *lost)})
        held = {i: at for i, at in held.items() if top_of.get(i) in {*filled, *paths[at]}}
    return lost, held


def _keep_labels(labels: dict[int, Label], kept: Mapping[int, Label], paths: _Paths) -> None:
    """Each, unless a sibling, or a group above or below it, now goes by that name."""
    namesakes = defaultdict(set)
    for id_, label in labels.items():
        namesakes[label.text.casefold()].add(id_)
    for id_, label in kept.items():
        path, others = paths[id_], namesakes[label.text.casefold()]
        if not any(
            other in path or id_ in paths[other] or paths[other][1:] == path[1:]
            for other in others - {id_}
        ):
            namesakes[labels[id_].text.casefold()].remove(id_)
            others.add(id_)
            labels[id_] = Label(label.text, labels[id_].keywords, label.concept)
