"""The default method, `auto`: finds the topics of a library, and how many there are."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from itertools import chain, compress
from typing import Self

import numpy as np
from scipy.special import softmax

from docgrove.engine.cluster.bayes import likelihoods
from docgrove.engine.cluster.ncut import normalised_cuts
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
from docgrove.engine.features.neighbours import N_CANDIDATES, neighbour_graph
from docgrove.engine.features.samples import Samples
from docgrove.engine.text.vectors import Vectors, unit_rows

UNSORTED = -1
# The top level never has more groups, unless the user asks for them.
MAX_GROUPS = 25

_TINY = 1e-6
_FEW = 5
# Styles are compared in a sample, so that a cut means the same in a library of any size.
_STYLE_SAMPLE, _CELLS = 1000, 30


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
    # Genres are told apart by a normalised cut below this, in a graph of styles and, with that
    # weight, of topics.
    genre_cut: float = 0.08
    genre_topic_weight: float = 0.6
    # In a small mixture topics weigh this instead, less and less from the first size to the second.
    # That parts two manuals in one style; in a large one it would part sport from other news.
    small_topic_weight: float = 1.5
    small_mixture: tuple[int, int] = (300, 700)
    # A genre of so many samples may have twice that cut; in a small library, of that share of all.
    genre_slack: int = 20
    genre_slack_share: float = 0.03
    # Fewer documents than this are one genre, and a genre of fewer is always opened.
    min_genre_size: int = 50
    # A genre with less than this share of the most stop words is no prose, but forms or tables.
    prose_stop_words: float = 0.6
    # A genre or a mailing list with more than this share is the library, and no group of it.
    max_share: float = 0.9
    # How many dendrograms are grown, and their leaves for each cluster that may be wanted.
    n_init: int = 4
    leaves_per_cluster: int = 10
    # Past so many clusters, plain k-means does as well, in far less memory.
    max_ward_clusters: int = 60
    # Of the variance that all the clusters explain, the share that five do. Up to the first, all
    # are kept. From the second, modularity chooses their number, at that resolution.
    broad_share: tuple[float, float] = (0.39, 0.43)
    resolution: float = 0.3
    # Rounds of k-means, and then of naive Bayes.
    max_iter: int = 10
    # Naive Bayes's smoothing, where an average sample's terms weigh 1 in all.
    alpha: float = 0.1
    # How far each kind of evidence counts in its rounds.
    term_weight: float = 50
    centroid_weight: float = 5
    neighbour_weight: float = 3
    # Clusters whose centroids have this cosine are one topic, worded in two ways.
    merge_cosine: float = 0.45
    # A topic with over half of the weight lies near the mean, so its parts look far less alike.
    dominant_cosine: float = 0.2
    # That cosine also does for three parts or more that link to each other, if under this share of
    # their links leave. Two are more often neighbours, like hockey and baseball.
    max_conductance: float = 0.02
    # The topics of a small genre stay apart only below this cosine.
    genre_cosine: float = 0.1
    random_state: int = 0

    def fit(self, samples: Samples) -> Self:
        labels = np.full(len(samples), UNSORTED)
        closed, opened, mixed = self._stratify(samples)
        for number, rows in enumerate(closed):
            labels[rows] = number
        for rows, found in zip(opened, self._topics(samples, opened, len(closed)), strict=True):
            labels[rows] = np.where(found >= 0, labels.max() + 1 + found, UNSORTED)
        if mixed:
            labels = self._reunite(samples, labels, mixed)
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

    def _stratify(self, samples: Samples) -> tuple[list[Rows], list[Rows], list[Rows]]:
        """The closed strata, which are one cluster each, those opened into topics, and the genres.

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
        genres = [] if self.n_clusters else self._genres(samples, languages)
        # A large genre is closed, or its topics would crowd the top.
        large = np.array([samples.sizes[part].sum() > self.min_genre_size for part in genres], bool)
        closed = [*lists, *compress(genres, large)]
        opened = [*(compress(genres, ~large) if genres else languages), *filter(len, [sent])]
        if len(closed) + len(opened) > (self.n_clusters or self.max_clusters):
            return [], [rows], []
        return closed, opened, genres

    def _mailing_lists(self, samples: Samples) -> list[Rows]:
        """The sizeable ones. The archive of one list is about its topics, though."""
        lists = _largest_first(np.flatnonzero(samples.lists >= 0), samples.lists)
        total = samples.sizes.sum()
        least, most = self.sizeable(total), self.max_share * total
        sizeable = [rows for rows in lists if least <= samples.sizes[rows].sum() <= most]
        return sizeable[: self.max_clusters // 2]

    def _genres(self, samples: Samples, languages: list[Rows]) -> list[Rows]:
        """Those of a mixture. Any other library has none."""

        @cache
        def graphs(topic_weight: float) -> list[tuple[Labels, np.ndarray]]:
            return [self._style_graph(samples.take(rows), topic_weight) for rows in languages]

        def genres(topic_weight: float, slack: float) -> Iterator[list[Rows]]:
            for rows, (cells, links) in zip(languages, graphs(topic_weight), strict=True):
                parts = normalised_cuts(links, self.genre_cut, slack * links.sum() / len(rows))
                yield [rows[part] for part in rows_by_label(parts[cells])]

        # A false mixture would hide every topic, so this is decided by style, and with no slack.
        if not self._is_mixture(samples, genres(self.genre_topic_weight, 0)):
            return []
        size, weights = samples.sizes.sum(), (self.small_topic_weight, self.genre_topic_weight)
        slack = min(self.genre_slack, self.genre_slack_share * size)
        return list(chain(*genres(float(np.interp(size, self.small_mixture, weights)), slack)))

    def _style_graph(self, samples: Samples, topic_weight: float) -> tuple[Labels, np.ndarray]:
        """Each sample's cell, by k-means on style and topic, and the links between the cells."""
        if len(samples) < self.min_genre_size or not samples.styles.any():
            return np.zeros(len(samples), dtype=np.int64), np.ones((1, 1))
        points, vectors = (
            unit_rows(np.hstack([samples.styles, topic_weight * topical]))
            for topical in (samples.points, samples.vectors)
        )
        some = slice(None, None, len(samples) // _STYLE_SAMPLE + 1)
        count = min(_CELLS, len(samples) // 10)
        cells = kmeans(vectors[some], count, self.random_state, init="k-means++")
        graph, near = neighbour_graph(points[some]), vectors @ centroids(vectors[some], cells).T
        return near.argmax(axis=1), links_between(graph + graph.T, cells)

    def _is_mixture(self, samples: Samples, genres_by_language: Iterable[list[Rows]]) -> bool:
        """Three sizeable genres, of which two are prose: any collection has some forms."""
        sizes, is_prose = [], []
        for genres in genres_by_language:
            stops = np.array([samples.stop_word_share[rows].mean() for rows in genres])
            is_prose += (stops >= self.prose_stop_words * stops.max()).tolist()
            sizes += [samples.sizes[rows].sum() for rows in genres]
        counted = np.array(sizes) >= self.sizeable(samples.sizes.sum())
        enough = counted.sum() >= 3 and counted[is_prose].sum() >= 2
        return bool(enough and max(sizes) <= self.max_share * sum(sizes))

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
        return np.array(
            [c.trace() - self.resolution * np.square(c.sum(axis=1)).sum() for c in cuts]
        )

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

    def _reunite(self, samples: Samples, labels: Labels, genres: list[Rows]) -> Labels:
        """Joins the clusters of a mixture that are one subject, as the whole library sees them.

        By itself even a short manual falls into topics, and its pages and sources into genres.
        """
        joined, points = labels.copy(), samples.points * samples.sample_weight[:, None]
        steps = [(rows, self.genre_cosine, 1) for rows in genres]
        for rows, cosine, fewest in [*steps, (np.concatenate(genres), self.merge_cosine, 2)]:
            names, parts = np.unique(joined[rows], return_inverse=True)
            sums = cluster_sums(points[rows], parts)
            joined[rows] = names[_join_centroids(sums, cosine, fewest)][parts]
        return renumber(np.append(UNSORTED, joined))[1:] - 1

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


def _join_centroids(sums: Vectors, min_cosine: float, fewest: int = 2) -> Labels:
    """Joins the closest two clusters, while they have that cosine and over `fewest` are left."""
    joined = np.arange(len(sums))
    while joined.max() >= fewest:
        centres = centroids(sums, joined)
        cosines = np.triu(centres @ centres.T, 1)
        if cosines.max() < min_cosine:
            break
        kept, gone = divmod(int(cosines.argmax()), len(cosines))
        joined = renumber(np.where(joined == gone, kept, joined))
    return joined


def _largest_first(rows: Rows, labels: Labels) -> list[Rows]:
    """Those rows, label by label."""
    return sorted((rows[part] for part in rows_by_label(labels[rows])), key=len, reverse=True)
