"""The default method, `auto`: finds the topics of a library, and how many there are."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from docgrove.engine.cluster.bayes import likelihoods
from docgrove.engine.cluster.ward import Dendrogram
from docgrove.engine.features.centroids import (
    Labels,
    Rows,
    centroids,
    cluster_sums,
    cohesion,
    commonest,
    components,
    kmeans,
    links_between,
    renumber,
    rows_by_label,
)
from docgrove.engine.features.lsa import shared_terms
from docgrove.engine.features.neighbours import N_CANDIDATES
from docgrove.engine.features.samples import Samples
from docgrove.engine.text.vectors import unit_rows

UNSORTED = -1

_TINY = 1e-6


@dataclass
class TopicClustering:
    """Ward's linkage, cut by modularity (Newman and Girvan 2004) and refined by naive Bayes.

    `fit` lists the stages, and sets `labels_`, in which UNSORTED is no cluster.
    """

    # None finds the number. A given one turns off splitting, merging and outliers.
    n_clusters: int | None = None
    _: KW_ONLY
    max_clusters: int = 25
    # Fewer samples than this have no topics: they are together if their TF-IDF has that cosine.
    min_samples: int = 6
    min_term_cosine: float = 0.03
    # A stratum needs so many samples, and a cluster that is split off too, and this share of all.
    min_cluster_size: int = 4
    min_cluster_share: float = 0.01
    max_strata: int = 6
    # How many dendrograms are grown, and their leaves for each cluster that may be wanted.
    n_init: int = 4
    leaves_per_cluster: int = 10
    # Past so many clusters, plain k-means does as well, in far less memory.
    max_ward_clusters: int = 60
    # Scales modularity's resolution: the higher, the more clusters.
    resolution: float = 0.14
    # Rounds of k-means, and then of naive Bayes.
    max_iter: int = 6
    # Naive Bayes's smoothing, where an average sample's terms weigh 1 in all.
    alpha: float = 0.1
    # How far each kind of evidence counts in its rounds.
    term_weight: float = 28
    centroid_weight: float = 5
    neighbour_weight: float = 3
    # Parts of a cluster stay together if this share of the smaller one's links go to the other,
    # if their centroids have this cosine, or if one has less than this share of the cluster.
    split_links: float = 0.08
    split_cosine: float = 0.2
    split_share: float = 0.1
    # Clusters whose centroids have this cosine are one topic, worded in two ways.
    merge_cosine: float = 0.45
    # A topic with over half of the weight lies near the mean, so its parts look far less alike.
    dominant_cosine: float = 0.15
    # Up to this share of the documents are outliers, if their cosine to their cluster is so low.
    max_outliers: float = 0.05
    outlier_cosine: float = 0.02
    random_state: int = 0

    def fit(self, samples: Samples) -> Self:
        labels = np.full(len(samples), UNSORTED)
        strata = self._stratify(samples)
        if len(strata) == 1 and (trivial := self._without_topics(samples, strata[0])) is not None:
            labels[strata[0]] = trivial
            self.labels_ = labels
            return self
        parts = [
            samples.embed_locally(rows, N_CANDIDATES, self.random_state)
            if len(strata) > 1
            else samples.take(rows)
            for rows in strata
        ]
        forests = [self._grow_dendrograms(part) for part in parts]
        counts = self._apportion(samples, parts, forests)
        for rows, part, forest in zip(strata, parts, forests, strict=True):
            found = self._cut(part, forest, counts.pop(0))
            if not self.n_clusters:
                spare = self.max_clusters - (labels.max() + 1) - (found.max() + 1) - sum(counts)
                found = self._merge(part, self._split(part, found, spare, len(samples)))
            labels[rows] = labels.max() + 1 + found
        if not self.n_clusters:
            labels[self._outliers(samples, labels)] = UNSORTED
        self.labels_ = self._gather_senders(samples, labels)
        return self

    def partition(self, samples: Samples, min_clusters: int = 2) -> Labels:
        """The core of `fit` alone, for samples that are already of one kind."""
        forest = self._grow_dendrograms(samples)
        count = self.n_clusters or max(self._select_n_clusters(samples, forest, min_clusters), 2)
        return self._cut(samples, forest, count)

    def _stratify(self, samples: Samples) -> list[Rows]:
        """Each language, and the mail that machines send, has topics of its own.

        Otherwise these differences, being the greatest, would be the only ones found.
        """
        rows = np.flatnonzero(samples.points.any(axis=1))
        kinds = np.where(samples.senders >= 0, 0, samples.languages + 1)[rows]
        sizes = np.bincount(kinds, minlength=1)
        largest = np.argsort(-sizes, kind="stable")[: self.max_strata]
        # However much a machine sends, it must not make the rest look too few to count.
        least = max(self.min_cluster_size, self.min_cluster_share * sizes[1:].sum())
        kinds[~np.isin(kinds, largest[sizes[largest] >= least])] = largest[0]
        strata = [rows[part] for part in rows_by_label(kinds)]
        return [rows] if self.n_clusters and self.n_clusters < len(strata) else strata

    def _without_topics(self, samples: Samples, rows: Rows) -> Labels | None:
        """Labels for rows that are too alike or too few to have topics."""
        if samples.is_uniform(rows):
            return np.zeros_like(rows)
        if self.n_clusters or len(rows) >= self.min_samples:
            return None
        tfidf = unit_rows(samples.tfidf[rows])
        return components((tfidf @ tfidf.T).toarray() > self.min_term_cosine)

    def _grow_dendrograms(self, samples: Samples) -> list[Dendrogram]:
        most = min(max(self.n_clusters or 0, self.max_clusters), self.max_ward_clusters)
        return [
            Dendrogram(samples.vectors, samples.sample_weight, self.leaves_per_cluster * most, seed)
            for seed in range(
                self.random_state * self.n_init, (self.random_state + 1) * self.n_init
            )
        ]

    def _apportion(
        self, samples: Samples, parts: Sequence[Samples], forests: Sequence[list[Dendrogram]]
    ) -> list[int]:
        """How many clusters each stratum gets: as many as it has, up to its share of the library.

        What machines send takes no share from the others, however much of it there is.
        """
        written, found = samples.sizes[samples.senders < 0].sum(), []
        for part, forest in zip(parts, forests, strict=True):
            size = part.sizes.sum()
            # In a large library, a handful of groups would each be too broad to name.
            count = self._select_n_clusters(part, forest, int(np.clip(size**0.5 / 10, 2, 16)))
            found.append(min(count, max(round(self.max_clusters * size / max(written, size)), 1)))
        # One each, and the rest by Sainte-Laguë's method.
        counts, total = np.ones(len(found), int), min(sum(found), self.max_clusters)
        for _ in range((self.n_clusters or total) - len(found) if found else 0):
            counts[np.argmax(np.divide(found, counts + 0.5))] += 1
        return counts.tolist()

    def _select_n_clusters(self, samples: Samples, forest: list[Dendrogram], fewest: int) -> int:
        """The cut at which the k-nearest-neighbour graph's modularity is highest.

        No one resolution suits all libraries. It rises with the share of links that stray across
        even three to seven broad topics, since a few links between two clusters then mean little.
        It falls with how much of the variance five such topics already explain.
        """
        most = min(self.max_clusters, len(samples) // 2, *(tree.n_leaves for tree in forest))
        if most <= fewest or not samples.graph.nnz:
            return max(most, 1)
        inside, chance = np.zeros((2, most + 1))
        for tree in forest:
            between = links_between(samples.graph, tree.leaves) / samples.graph.sum()
            for count in range(2, most + 1):
                links = links_between(between, tree.cut_leaves(count))
                inside[count] += links.trace() / len(forest)
                chance[count] += np.square(links.sum(axis=1)).sum() / len(forest)
        noise = (1 - inside[3:8]).sum() / max((1 - chance[3:8]).sum(), _TINY)
        explained = cohesion(samples.points, forest[0].cut(5), samples.sample_weight) ** 2
        resolution = self.resolution * max(noise, 0.03) ** 0.5 / explained
        return fewest + int(np.argmax((inside - resolution * chance)[fewest:]))

    def _cut(self, samples: Samples, forest: list[Dendrogram], count: int) -> Labels:
        """Up to `count` clusters, from the dendrogram that gives the tightest."""
        if count > self.max_ward_clusters:
            return kmeans(samples.vectors, count, self.random_state)
        cuts = (tree.cut(count) for tree in forest)
        best = max(cuts, key=lambda cut: cohesion(samples.vectors, cut, samples.sample_weight))
        return self._refine(samples, self._run_kmeans(samples, best))

    def _run_kmeans(self, samples: Samples, labels: Labels) -> Labels:
        """Linkage never moves a sample again once it has joined it. K-means does."""
        start = cluster_sums(samples.vectors, labels) / np.bincount(labels)[:, None]
        weights = samples.sample_weight
        return kmeans(
            samples.vectors, len(start), max_iter=self.max_iter, init=start, sample_weight=weights
        )

    def _refine(self, samples: Samples, labels: Labels) -> Labels:
        """Rounds of naive Bayes on all the terms, beside the centroids and the neighbours."""
        terms = samples.tfidf[:, shared_terms(samples.tfidf)]
        if not terms.nnz or not labels.any():
            return labels
        terms.data *= len(samples) / terms.data.sum()
        lengths, rows = terms.sum(axis=1), np.arange(len(samples))
        masses = np.maximum(lengths, _TINY)
        degrees = np.maximum(samples.graph.sum(axis=1), _TINY)[:, None]
        background = terms.sum(axis=0) * np.float32(terms.shape[1] / len(samples))
        smoothing = self.alpha * (1 + background[:, None]) / 2
        posterior = np.eye(labels.max() + 1, dtype=np.float32)[labels]
        for _ in range(self.max_iter):
            held = np.zeros_like(posterior)
            held[rows, labels] = posterior[rows, labels]
            centres = unit_rows((held.T * masses) @ samples.vectors)
            scores = self.term_weight * likelihoods(terms, lengths, held, labels, smoothing)
            scores += self.centroid_weight * (samples.vectors @ centres.T)
            scores += self.neighbour_weight * (samples.graph @ held) / degrees
            posterior, labels = softmax(scores, axis=1), scores.argmax(axis=1)
        return renumber(labels)

    def _split(self, samples: Samples, labels: Labels, spare: int, n_library: int) -> Labels:
        """Up to `spare` more clusters, for subjects that were joined only because each is small."""
        labels = labels.copy()
        least = max(self.min_cluster_size, self.min_cluster_share * n_library)
        for rows in rows_by_label(labels):
            if len(rows) >= 2 * self.min_samples and not samples.is_uniform(rows):
                subjects = self._subjects(samples, rows, max(least, self.split_share * len(rows)))
                if 0 < subjects.max() <= spare:
                    spare -= subjects.max()
                    labels[rows] = labels.max() + 1 + subjects
        return renumber(labels)

    def _subjects(self, samples: Samples, rows: Rows, least: float) -> Labels:
        """Cuts the rows into pieces, and joins them until all are far apart and large enough."""
        pieces = samples.divide(rows, min(8, len(rows) // self.min_samples), self.random_state)
        links = links_between(samples.graph[rows][:, rows], pieces)
        degrees = np.bincount(pieces, samples.graph[rows].sum(axis=1))
        sums = cluster_sums(samples.points[rows], pieces, sample_weight=samples.sample_weight[rows])

        def affinity(joined: Labels) -> np.ndarray:
            volumes, centres = np.bincount(joined, degrees) + _TINY, centroids(sums, joined)
            linked = links_between(links, joined) / np.minimum.outer(volumes, volumes)
            close = np.maximum(linked / self.split_links, centres @ centres.T / self.split_cosine)
            if np.triu(close, 1).max() >= 1:
                return close
            small = np.bincount(joined[pieces]) < least
            return (close + 1) * np.logical_or.outer(small, small)

        return _agglomerate(len(sums), affinity, threshold=1, min_clusters=1)[pieces]

    def _merge(self, samples: Samples, labels: Labels) -> Labels:
        """Puts together again a topic that was divided only because it is large.

        K-means and modularity both favour clusters of one size, which real topics seldom are.
        """
        sums = cluster_sums(samples.points, labels, sample_weight=samples.sample_weight)

        def cosines(joined: Labels) -> np.ndarray:
            return centroids(sums, joined) @ centroids(sums, joined).T

        close = _agglomerate(len(sums), cosines, self.merge_cosine, min_clusters=2)[labels]
        broad = _agglomerate(len(sums), cosines, self.dominant_cosine, min_clusters=2)[labels]
        weights = np.bincount(broad, samples.sample_weight)
        dominant = (weights > weights.sum() / 2)[broad]
        return renumber(np.where(dominant, -1, close))

    def _outliers(self, samples: Samples, labels: Labels) -> Rows:
        """The rows that are least like the rest of their cluster."""
        rows, sums = np.flatnonzero(labels >= 0), cluster_sums(samples.points, labels)
        along = (samples.points @ sums.T)[rows, labels[rows]]
        rest = np.square(sums).sum(axis=1)[labels[rows]] - 2 * along + 1
        cosines = (along - 1) / np.sqrt(rest.clip(1e-2))
        worst = rows[np.argsort(cosines, kind="stable")[: (cosines < self.outlier_cosine).sum()]]
        return worst[samples.sizes[worst].cumsum() <= self.max_outliers * samples.sizes.sum()]

    def _gather_senders(self, samples: Samples, labels: Labels) -> Labels:
        """Unless one machine sent the whole library, all that it sends is in one place."""
        senders, sent = samples.senders, samples.senders >= 0
        if len(np.unique(senders)) > 1:
            labels[sent] = commonest(senders[sent], labels[sent])[senders[sent]]
        return labels


def _agglomerate(
    size: int, affinity: Callable[[Labels], np.ndarray], threshold: float, min_clusters: int
) -> Labels:
    """Joins the closest two of `size` items, for as long as their affinity is `threshold`."""
    labels = np.arange(size)
    while labels.max() >= min_clusters:
        pairs = np.triu(affinity(labels), 1)
        if pairs.max() < threshold:
            break
        kept, gone = divmod(int(pairs.argmax()), len(pairs))
        labels = renumber(np.where(labels == gone, kept, labels))
    return labels
