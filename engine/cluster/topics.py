"""The default method, `auto`: finds the topics of a library, and how many there are."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import compress
from typing import Self

import numpy as np
from scipy.special import softmax

from docgrove.engine.cluster.bayes import likelihoods
from docgrove.engine.cluster.genres import Genres, are_odds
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
from docgrove.engine.text.vectors import Vectors, unit_rows

UNSORTED = -1
# The top level never has more groups, unless the user asks for them.
MAX_GROUPS = 25

_TINY = 1e-6
_FEW = 5


@dataclass
class TopicClustering:
    """Ward's linkage within each list, language or genre, refined by naive Bayes.

    `fit` lists the stages, and sets `labels_`, in which UNSORTED is no cluster.
    """

    # None finds the number. A given one turns off genres, merging and outliers.
    n_clusters: int | None = None
    _: KW_ONLY
    # It leaves room for a topic that comes later.
    max_clusters: int = MAX_GROUPS - 1
    # Of n samples, at most this times sqrt(n) clusters.
    clusters_per_root: float = 1.25
    # Fewer samples than this have no topics: they are together if their TF-IDF has that cosine.
    min_samples: int = 6
    # Below it, too, a sample is an outlier of its cluster.
    min_term_cosine: float = 0.03
    # A document in a rare language needs this cosine to join a cluster.
    rare_language_cosine: float = 0.2
    # A mailing list or a genre needs so many documents and this share of all. For a language
    # either will do, but never fewer than that.
    min_documents: int = 10
    min_share: float = 0.01
    min_language_size: int = 4
    # Fewer documents than this are one genre.
    min_genre_size: int = 50
    # A false mixture would hide every topic. So its genres must stay apart by this much affinity:
    # any three, or else two in one language.
    mixture_margins: tuple[float, float] = (0.25, 0.45)
    # A genre or a mailing list with more than this share is the library, and no group of it.
    max_share: float = 0.9
    # How many dendrograms are grown, and their leaves for each cluster that may be wanted.
    n_init: int = 4
    leaves_per_cluster: int = 10
    # Past so many clusters, plain k-means does as well, in far less memory.
    max_ward_clusters: int = 60
    # Of the variance that all the clusters explain, the share that five do. Up to the first, all
    # are kept. From the second, modularity chooses their number.
    broad_share: tuple[float, float] = (0.39, 0.43)
    # Modularity finds more clusters in a larger graph. Its resolution is 1 up to the first number
    # of samples, and then falls with their square root, as far as the second.
    resolution_sizes: tuple[int, int] = (200, 2200)
    # Rounds of k-means, and then of naive Bayes.
    max_iter: int = 10
    # A cluster must keep this share of its size through the latter.
    min_survivors: float = 0.25
    # Naive Bayes's smoothing, where an average sample's terms weigh 1 in all.
    alpha: float = 0.03
    # How far each kind of evidence counts in its rounds.
    term_weight: float = 50
    centroid_weight: float = 5
    neighbour_weight: float = 3
    # Clusters whose centroids have this cosine are one topic, worded in two ways.
    merge_cosine: float = 0.4
    # A topic with over half of the weight lies near the mean, so its parts look far less alike.
    dominant_cosine: float = 0.2
    # That cosine also does for three parts or more that link to each other, if under this share of
    # their links leave. Two are more often neighbours, like hockey and baseball.
    max_conductance: float = 0.02
    random_state: int = 0

    def fit(self, samples: Samples) -> Self:
        labels = np.full(len(samples), UNSORTED)
        closed, opened = self._stratify(samples)
        for number, rows in enumerate(closed):
            labels[rows] = number
        for rows, found in zip(opened, self._topics(samples, opened, len(closed)), strict=True):
            labels[rows] = np.where(found >= 0, labels.max() + 1 + found, UNSORTED)
        self.labels_ = self._gather_senders(samples, self._adopt(samples, labels))
        return self

    def partition(self, samples: Samples, min_clusters: int = 2) -> Labels:
        """The core of `fit` alone, for samples that are already of one kind."""
        forest = self._grow_dendrograms(samples)
        count = self.n_clusters or max(self._select_n_clusters(samples, forest, min_clusters), 2)
        return self._cut(samples, forest, count)

    def sizeable(self, n_documents: float) -> float:
        """How many documents a mailing list or a genre needs, in a library of so many."""
        return max(self.min_documents, self.min_share * n_documents)

    def _stratify(self, samples: Samples) -> tuple[list[Rows], list[Rows]]:
        """The closed strata, which are one cluster each, and those that are opened into topics.

        Lists, machines, languages and genres are set apart first. Otherwise these differences,
        being the greatest, would be the only ones found. A rare language is in no stratum.
        """
        rows = np.flatnonzero(samples.points.any(axis=1))
        lists = self._mailing_lists(samples)
        rest = np.setdiff1d(rows, np.concatenate([rows[:0], *lists]))
        sent, written = rest[samples.senders[rest] >= 0], rest[samples.senders[rest] < 0]
        languages = _largest_first(written, samples.languages)[: self.max_clusters // 4]
        least = np.clip(self.min_share * len(written), self.min_language_size, self.min_documents)
        languages[1:] = [part for part in languages[1:] if len(part) >= least]
        room = self.max_clusters - len(lists) - (len(sent) > 0)
        genres = self._genres(samples, languages, room) if languages and not self.n_clusters else []
        closed, opened = [*lists, *genres], [*([] if genres else languages), *filter(len, [sent])]
        if len(closed) + len(opened) > (self.n_clusters or self.max_clusters):
            return [], [rows]
        return closed, opened

    def _mailing_lists(self, samples: Samples) -> list[Rows]:
        """The sizeable ones. The archive of one list is about its topics, though."""
        lists = _largest_first(np.flatnonzero(samples.lists >= 0), samples.lists)
        total = samples.sizes.sum()
        least, most = self.sizeable(total), self.max_share * total
        sizeable = [rows for rows in lists if least <= samples.sizes[rows].sum() <= most]
        return sizeable[: self.max_clusters // 2]

    def _genres(self, samples: Samples, languages: list[Rows], room: int) -> list[Rows]:
        """Those of a mixture. Any other library has none."""
        trees = [
            Genres(samples.take(rows), self.random_state)
            if len(rows) >= self.min_genre_size and samples.styles.any()
            else None
            for rows in languages
        ]

        def genres(min_affinity: float) -> list[Rows]:
            parts = [
                rows[part]
                for rows, tree in zip(languages, trees, strict=True)
                for part in rows_by_label(tree.cut(min_affinity) if tree else 0 * rows)
            ]
            # Translations have their names and figures in common.
            sums = np.array([samples.sample_weight[rows] @ samples.points[rows] for rows in parts])
            joined = rows_by_label(_join_centroids(sums, self.merge_cosine, room))
            return [np.concatenate([parts[one] for one in some]) for some in joined]

        def sizeable(margin: float) -> Labels:
            """The language of each such genre, unless one fills the library."""
            parts = genres(-margin)
            sizes = np.array([samples.sizes[rows].sum() for rows in parts])
            counted = sizes >= self.sizeable(samples.sizes.sum())
            counted &= sizes.max(initial=0) <= self.max_share * sizes.sum()
            return samples.languages[[rows[0] for rows in compress(parts, counted)]]

        some, clear = map(sizeable, self.mixture_margins)
        is_mixture = len(some) >= 3 or len(clear) > len(set(clear))
        return [rows for rows in genres(0) if not are_odds(samples, rows)] if is_mixture else []

    def _topics(self, samples: Samples, strata: list[Rows], n_closed: int) -> list[Labels]:
        """The clusters of each stratum."""
        alone = len(strata) == 1 and len(strata[0]) > self.max_share * len(samples)
        parts = [
            samples.take(rows)
            if alone
            else samples.embed_locally(rows, N_CANDIDATES, self.random_state)
            for rows in strata
        ]
        forests = [self._grow_dendrograms(part) for part in parts]
        counts, found = self._apportion(samples, parts, forests, n_closed), []
        for rows, part, forest, count in zip(strata, parts, forests, counts, strict=True):
            if samples.is_uniform(rows):
                found.append(np.zeros_like(rows))
            elif self.n_clusters:
                found.append(self._cut(part, forest, count))
            elif alone and len(rows) < self.min_samples:
                tfidf = unit_rows(part.tfidf)
                found.append(components((tfidf @ tfidf.T).toarray() > self.min_term_cosine))
            else:
                found.append(self._merge(part, self._cut(part, forest, count)))
        return found

    def _grow_dendrograms(self, samples: Samples) -> list[Dendrogram]:
        most = min(max(self.n_clusters or 0, self.max_clusters), self.max_ward_clusters)
        return [
            Dendrogram(samples.vectors, samples.sample_weight, self.leaves_per_cluster * most, seed)
            for seed in range(
                self.random_state * self.n_init, (self.random_state + 1) * self.n_init
            )
        ]

    def _apportion(
        self,
        samples: Samples,
        parts: Sequence[Samples],
        forests: Sequence[list[Dendrogram]],
        n_closed: int,
    ) -> list[int]:
        """How many clusters each stratum gets: as many as it has, up to its share of the library.

        What machines send takes no share from the others, however much of it there is.
        """
        written, found = samples.sizes[samples.senders < 0].sum(), []
        for part, forest in zip(parts, forests, strict=True):
            size = part.sizes.sum()
            # In a large library, a handful of groups would each be too broad to name.
            fewest = np.interp(size**0.5, (8, 16, 40, 160), (2, 4, 4, 16))
            count = self._select_n_clusters(part, forest, int(fewest))
            found.append(min(count, max(round(self.max_clusters * size / max(written, size)), 1)))
        # One each, and the rest by Sainte-Laguë's method.
        total = self.n_clusters or min(sum(found) + n_closed, self.max_clusters)
        counts = np.ones(len(found), int)
        for _ in range(total - n_closed - len(found) if found else 0):
            counts[np.argmax(np.divide(found, counts + 0.5))] += 1
        return counts.tolist()

    def _select_n_clusters(self, samples: Samples, forest: list[Dendrogram], fewest: int) -> int:
        """As many as there is room for, unless the samples have a few broad topics.

        Where subjects shade into each other, broad groups would be arbitrary, and hard to name.
        """
        fine = min(int(self.clusters_per_root * len(samples) ** 0.5), len(samples) // 2, MAX_GROUPS)
        most = min(fine, self.max_clusters, *(tree.n_leaves for tree in forest))
        if most <= fewest or not samples.graph.nnz:
            return max(most, 1)
        few, many = (
            sum(
                cohesion(samples.points, tree.cut(count), samples.sample_weight) ** 2
                for tree in forest
            )
            for count in (_FEW, fine)
        )
        counts = range(fewest, most + 1)
        modularity = sum(self._modularity(samples, tree, counts) for tree in forest)
        return round(np.interp(few / many, self.broad_share, (most, counts[np.argmax(modularity)])))

    def _modularity(self, samples: Samples, tree: Dendrogram, counts: range) -> np.ndarray:
        """Of the k-nearest-neighbour graph (Newman and Girvan 2004), at each of those cuts."""
        between = links_between(samples.graph, tree.leaves) / samples.graph.sum()
        cuts = (links_between(between, tree.cut_leaves(count)) for count in counts)
        sizes = self.resolution_sizes
        resolution = (sizes[0] / np.clip(len(samples), *sizes)) ** 0.5
        return np.array([c.trace() - resolution * np.square(c.sum(axis=1)).sum() for c in cuts])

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
        least = self.min_survivors * np.bincount(labels)
        for _ in range(self.max_iter):
            held = np.zeros_like(posterior)
            held[rows, labels] = posterior[rows, labels]
            centres = unit_rows((held.T * masses) @ samples.vectors)
            scores = self.term_weight * likelihoods(terms, lengths, held, labels, smoothing)
            scores += self.centroid_weight * (samples.vectors @ centres.T)
            scores += self.neighbour_weight * (samples.graph @ held) / degrees
            # A cluster that has withered holds a few stray threads, and is no topic.
            scores[:, np.bincount(labels, minlength=len(least)) < least] = -np.inf
            posterior, labels = softmax(scores, axis=1), scores.argmax(axis=1)
        return renumber(labels)

    def _merge(self, samples: Samples, labels: Labels) -> Labels:
        """Puts together again a topic that was divided only because it is large.

        K-means and modularity both favour clusters of one size, which real topics seldom are.
        """
        sums = cluster_sums(samples.points, labels, sample_weight=samples.sample_weight)
        close = _join_centroids(sums, self.merge_cosine)
        broad = _join_centroids(sums, self.dominant_cosine)
        weights = np.bincount(broad[labels], samples.sample_weight)
        links = links_between(samples.graph, labels)
        leaving, crossing, volumes = (
            np.bincount(broad, (links * counted).sum(axis=1))
            for counted in (broad[:, None] != broad, close[:, None] != close, True)
        )
        isolated = leaving < np.minimum(self.max_conductance * volumes, crossing - leaving)
        n_parts = np.bincount(broad, 1 / np.bincount(close)[close]).round()
        whole = (isolated & (n_parts > 2)) | (weights > weights.sum() / 2)
        return renumber(np.where(whole[broad], -1 - broad, close))[labels]

    def _adopt(self, samples: Samples, labels: Labels) -> Labels:
        """A sample belongs to a cluster only by words that it shares with the rest of it.

        The components know nothing of a rare language, or of a few stray words, and would put all
        such samples in one place.
        """
        if labels.max(initial=UNSORTED) < 0:
            return labels
        tfidf, strays = unit_rows(samples.tfidf), (labels < 0) & samples.points.any(axis=1)
        sums = cluster_sums(tfidf, labels)
        along = tfidf @ sums.T
        own = (labels[:, None] == np.arange(len(sums))) & tfidf.sum(axis=1).astype(bool)[:, None]
        others = np.square(sums).sum(axis=1) - own * (2 * along - 1)
        cosines = (along - own) / np.sqrt(others.clip(_TINY))
        labels = np.where(strays, cosines.argmax(axis=1), labels)
        if not self.n_clusters and tfidf.nnz and len(samples) >= self.min_samples:
            least = np.where(strays, self.rare_language_cosine, self.min_term_cosine)
            unlike = cosines[np.arange(len(labels)), labels] < least
            labels[unlike & (samples.lists < 0)] = UNSORTED
        return labels

    def _gather_senders(self, samples: Samples, labels: Labels) -> Labels:
        """Unless one machine sent the whole library, all that it sends is in one place."""
        senders, sent = samples.senders, samples.senders >= 0
        if len(np.unique(senders)) > 1:
            labels[sent] = commonest(senders[sent], labels[sent])[senders[sent]]
        return labels


def _join_centroids(sums: Vectors, min_cosine: float, most: int = MAX_GROUPS) -> Labels:
    """Joins the closest two clusters, while they have that cosine or are too many. Two stay."""
    joined = np.arange(len(sums))
    while joined.max() >= 2:
        centres = centroids(sums, joined)
        cosines = centres @ centres.T - 3 * np.tri(len(centres))
        if cosines.max() < min_cosine and len(centres) <= most:
            break
        kept, gone = divmod(int(cosines.argmax()), len(cosines))
        joined = renumber(np.where(joined == gone, kept, joined))
    return joined


def _largest_first(rows: Rows, labels: Labels) -> list[Rows]:
    """Those rows, label by label."""
    return sorted((rows[part] for part in rows_by_label(labels[rows])), key=len, reverse=True)
