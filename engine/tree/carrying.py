"""Carries ids, labels and the user's groups over from an old tree to a newly fitted one."""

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


@dataclass(frozen=True, slots=True)
class Before:
    """The part of the stored tree that is being replaced."""

    topics: Sequence[Topic]
    places: Mapping[int, int | None]
    # Topics that an edit names. They go on existing, whatever the new tree looks like.
    cherished: Collection[int | None]
    # The topic that all of it hangs under, or None for the whole library.
    root: int | None = None


@dataclass(frozen=True, slots=True)
class After:
    topics: list[Topic]
    places: dict[int, int | None]
    # The lasting id of each group of the fit.
    ids: dict[int, int]
    # Documents that stay in a cherished topic, against the fit.
    held: list[int]


def carry_over(
    before: Before,
    fit: Tree,
    new_ids: Callable[[int], Iterable[int]],
    *,
    keep_labels: bool,
    exact_top: bool,
) -> After:
    """`exact_top` says that the user chose the number of top-level groups."""
    old = {topic.id: topic for topic in before.topics}
    old_paths = _paths({topic.id: topic.parent for topic in before.topics})
    groups = {group.id: group for group in fit.walk()}
    parents = {child.id: group.id for group in groups.values() for child in group.children}
    new_paths = _paths({id_: parents.get(id_) for id_ in groups})
    homes = {document: group.id for group in groups.values() for document in group.documents}

    matches = _match(before, groups, homes, old_paths, new_paths, exact_top)
    unmatched = [id_ for id_ in groups if id_ not in matches]
    ids = {id_: match.topic.id for id_, match in matches.items()}
    ids.update(zip(unmatched, new_ids(len(unmatched)), strict=True))

    labels = {id_: Label(g.label, g.keywords, g.concept) for id_, g in groups.items()}
    kept = {
        id_: match.topic.label
        for id_, match in matches.items()
        if match.topic.id in before.cherished or (keep_labels and match.strong)
    }
    _keep_labels(labels, kept, new_paths)
    topics = [
        Topic(ids[i], ids[parents[i]] if i in parents else before.root, labels[i]) for i in groups
    ]
    places = {document: ids[id_] for document, id_ in homes.items()}
    after = After(topics, {**dict.fromkeys(fit.unsorted, before.root), **places}, ids, [])

    lost = {id_ for id_ in old if id_ in before.cherished} - set(ids.values())
    # The documents of each lost topic, with the top-level group that the fit has them in.
    strays: dict[int, dict[int, int | None]] = {id_: {} for id_ in lost}
    for document, topic in before.places.items():
        path = old_paths.get(topic, ())
        nearest = next((id_ for id_ in path if id_ in before.cherished), None)
        if nearest in lost and document in after.places:
            new_path = new_paths.get(homes.get(document))
            strays[nearest][document] = ids[new_path[-1]] if new_path else None
    alive = lost | set(ids.values())
    for id_ in sorted(lost):
        parent = next((above for above in old_paths[id_][1:] if above in alive), None)
        if parent is None and topics and (exact_top or len(old_paths[id_]) > 1):
            tops = Counter(filter(None, strays[id_].values()))
            parent = max(tops, key=tops.__getitem__, default=topics[0].id)
        topics.append(replace(old[id_], parent=parent or before.root, new=False, edit=None))
    final_paths = _paths({topic.id: topic.parent for topic in topics})
    for id_, documents in strays.items():
        for document, top in documents.items():
            # Taking them out of another top-level group might leave fewer than the user chose.
            if not exact_top or top in (None, final_paths[id_][-1]):
                after.places[document] = id_
                after.held.append(document)
    return after


@dataclass(frozen=True, slots=True)
class _Match:
    topic: Topic
    strong: bool


def _paths(parents: Mapping[int, int | None]) -> dict[int | None, tuple[int, ...]]:
    """Each group, then the groups above it."""

    def path(id_: int | None) -> tuple[int, ...]:
        return (id_, *path(parents[id_])) if id_ is not None and id_ in parents else ()

    return {id_: path(id_) for id_ in parents}


def _match(
    before: Before,
    groups: Mapping[int, Group],
    homes: Mapping[int, int],
    old_paths: Mapping[int | None, tuple[int, ...]],
    new_paths: Mapping[int | None, tuple[int, ...]],
    exact_top: bool,
) -> dict[int, _Match]:
    """The old topic that each new group continues, the closest pairs taken first."""
    shared: Counter[tuple[int, int]] = Counter()
    old_sizes: Counter[int] = Counter()
    new_sizes: Counter[int] = Counter()
    moves = Counter((topic, homes.get(document)) for document, topic in before.places.items())
    for (was, now), count in moves.items():
        old_path, new_path = old_paths.get(was, ()), new_paths.get(now, ())
        old_sizes.update(dict.fromkeys(old_path, count))
        new_sizes.update(dict.fromkeys(new_path, count))
        shared.update({(one, other): count for one in old_path for other in new_path})

    def score(pair: tuple[int, int]) -> float:
        return 2 * shared[pair] / (old_sizes[pair[0]] + new_sizes[pair[1]])

    old = {topic.id: topic for topic in before.topics}
    matches: dict[int, _Match] = {}
    for pair in sorted(shared, key=lambda pair: (-score(pair), len(new_paths[pair[1]]), pair)):
        topic, group = old.get(pair[0]), groups[pair[1]]
        if not topic or group.id in matches:
            continue
        # A cherished topic that the user has had cut up goes on as its largest piece.
        cut_up = exact_top and topic.id in before.cherished and len(new_paths[group.id]) == 1
        if score(pair) < _KEEPS_ID and not (cut_up and 2 * shared[pair] > group.size):
            continue
        familiar = new_sizes[group.id] >= _OLD_SHARE * group.size
        common = len({*topic.label.keywords} & {*group.keywords})
        if familiar or common >= _SHARED_KEYWORDS:
            # Arrivals can take a small group over, and then its old label no longer suits it.
            strong = score(pair) >= _KEEPS_LABEL and common > 0
            matches[group.id] = _Match(old.pop(topic.id), strong)
    return matches


def _keep_labels(
    labels: dict[int, Label], kept: Mapping[int, Label], paths: Mapping[int | None, tuple[int, ...]]
) -> None:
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
