"""Chooses the top-level group of each family, by the default method."""

from collections.abc import Sequence

import numpy as np

from docgrove.engine.cluster.rejoining import rejoin
from docgrove.engine.cluster.separating import separate
from docgrove.engine.cluster.subdividing import share_out, subdivide
from docgrove.engine.cluster.topics import MOST_CUT, MOST_TOPICS, Survey
from docgrove.engine.features.centroids import (
    Labels,
    Rows,
    cluster_sums,
    commonest,
    components,
    nearest,
    renumber,
    rows_by_label,
    spherical_kmeans,
)
from docgrove.engine.features.samples import Cloud
from docgrove.engine.features.threads import Threads
from docgrove.engine.text.vectors import unit_rows

UNSORTED = -1

# Fewer families than this have no topics to find: they are together if they share words.
_FEW = 6
_SHARED = 0.03
_ENOUGH_TOPICS = 16
_MOST_STRATA = 6
_LEAST_STRATUM, _LEAST_STRATUM_SHARE = 4, 0.01
# A family is left unsorted if its cosine to the rest of its group is below this.
_LEAST_FIT = 0.02
_MOST_UNSORTED = 0.05


def find_topics(
    cloud: Cloud, families: Threads, languages: Sequence[str], asked: int | None = None
) -> Labels:
    """Up to `asked` groups, or as many as there seem to be."""
    labels = np.full(len(cloud), UNSORTED)
    strata = _strata(cloud, families, languages)
    if asked and 0 < asked < len(strata):
        strata = [np.sort(np.concatenate(strata))]
    if len(strata) == 1 and not asked:
        if cloud.is_uniform(strata[0]):
            labels[strata[0]] = 0
            return labels
        if len(strata[0]) < _FEW:
            labels[strata[0]] = _by_shared_words(cloud.take(strata[0]))
            return labels
    clouds = [cloud.closer(rows) if len(strata) > 1 else cloud.take(rows) for rows in strata]
    surveys = [Survey(each, max(asked or 0, MOST_TOPICS)) for each in clouds]
    wishes = _wishes(surveys, strata, families)
    counts = share_out(asked or min(sum(wishes), MOST_TOPICS), wishes)
    to_come = sum(counts)
    for rows, own, survey, wish, count in zip(strata, clouds, surveys, wishes, counts, strict=True):
        if wish < count <= MOST_CUT:
            topics = subdivide(own, survey.topics(wish), count)
        else:
            topics = survey.topics(count)
        if not asked:
            spare = MOST_TOPICS - (labels.max() + 1) - to_come
            topics = rejoin(own, separate(own, topics, spare, len(cloud)))
        labels[rows] = labels.max() + 1 + topics
        to_come -= count
    if not asked:
        labels[_strays(cloud, labels, families.sizes)] = UNSORTED
    # Unless one machine sent the whole library, all that it sends is in one place.
    if len(np.unique(families.senders)) > 1:
        sent = families.senders >= 0
        labels[sent] = commonest(families.senders[sent], labels[sent])[families.senders[sent]]
    return labels


def make_exactly(count: int, cloud: Cloud, labels: Labels, worded: np.ndarray) -> Labels:
    """Gives a group to every family that has words, and divides groups until there are enough."""
    labels, placed = labels.copy(), labels >= 0
    if (left := worded & ~placed).any():
        present, numbers = np.unique(labels[placed], return_inverse=True)
        centres = unit_rows(cluster_sums(cloud.vectors[placed], numbers))
        labels[left] = present[nearest(cloud.vectors[left], centres)] if placed.any() else 0
    rows = np.flatnonzero(labels >= 0)
    groups = [rows[part] for part in rows_by_label(labels[rows])]
    while len(groups) < min(count, len(rows)):
        groups.sort(key=len)
        largest = groups.pop()
        halves = spherical_kmeans(cloud.vectors[largest], 2, 0)
        second = halves > 0 if halves.any() else np.arange(len(largest)) >= len(largest) // 2
        groups += [largest[~second], largest[second]]
        labels[largest[second]] = labels.max() + 1
    return labels


def _strata(cloud: Cloud, families: Threads, languages: Sequence[str]) -> list[Rows]:
    """Each language, and the mail that machines send, has topics of its own.

    Otherwise these differences, being the greatest, would be the only ones found.
    """
    rows = np.flatnonzero(cloud.points.any(axis=1))
    spoken = renumber(np.array(languages))[families.firsts[rows]]
    kinds = np.where(families.senders[rows] >= 0, 0, spoken + 1)
    sizes = np.bincount(kinds, minlength=1)
    largest = np.argsort(-sizes, kind="stable")[:_MOST_STRATA]
    # However much a machine sends, it must not make the rest look too few to count.
    least = max(_LEAST_STRATUM, _LEAST_STRATUM_SHARE * sizes[1:].sum())
    kinds[~np.isin(kinds, largest[sizes[largest] >= least])] = largest[0]
    return [rows[part] for part in rows_by_label(kinds)]


def _wishes(surveys: Sequence[Survey], strata: Sequence[Rows], families: Threads) -> list[int]:
    """How many topics each stratum has, up to its share of the top level.

    Otherwise a few stories in another language would get as many groups as all the rest. What
    machines send takes no share from the others, however much of it there is.
    """
    sizes = families.sizes
    written = sizes[families.senders < 0].sum()
    wishes = []
    for survey, rows in zip(surveys, strata, strict=True):
        size = sizes[rows].sum()
        share = round(MOST_TOPICS * size / max(written, size))
        wishes.append(min(survey.count(_fewest(size)), max(share, 1)))
    return wishes


def _fewest(documents: float) -> int:
    """In a large library, a handful of groups would each be too broad to name."""
    return int(np.clip(documents**0.5 / 10, 2, _ENOUGH_TOPICS))


def _by_shared_words(cloud: Cloud) -> Labels:
    words = unit_rows(cloud.words)
    return components((words @ words.T).toarray() > _SHARED)


def _strays(cloud: Cloud, labels: Labels, sizes: np.ndarray) -> Rows:
    """The rows that are least like the rest of their group."""
    rows = np.flatnonzero(labels >= 0)
    sums, homes = cluster_sums(cloud.points, labels + 1), labels[rows] + 1
    along = (cloud.points @ sums.T)[rows, homes]
    rest = np.square(sums).sum(axis=1)[homes] - 2 * along + 1
    fit = (along - 1) / np.sqrt(rest.clip(1e-2))
    worst = np.argsort(fit, kind="stable")[: (fit < _LEAST_FIT).sum()]
    return rows[worst[sizes[rows[worst]].cumsum() <= _MOST_UNSORTED * sizes.sum()]]
