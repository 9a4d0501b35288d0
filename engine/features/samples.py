"""What the default method clusters: a weighted point for each thread, with its terms and links."""

from dataclasses import dataclass, fields, replace

import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.features.centroids import Labels, Rows, centroids, kmeans
from docgrove.engine.features.lsa import CENTRING, shared_terms
from docgrove.engine.features.neighbours import N_CANDIDATES, neighbour_graph
from docgrove.engine.features.svd import truncated_svd
from docgrove.engine.features.threads import Threads
from docgrove.engine.text.vectors import Vectors, unit_rows

# A long thread counts for more than one message, but is not so many separate voices.
_THREAD_POWER = 0.7
_SENDER_WEIGHT = 2
# The mean cosine to their centroid of rows that say the same.
_UNIFORM = 0.995
_LOCAL_COMPONENTS = 32
# Beside the words: how far a like style makes two samples neighbours, and the same people alike.
_STYLE_WEIGHT = 0.35
_PEOPLE_WEIGHT, _PEOPLE_COMPONENTS = 0.6, 32


@dataclass(frozen=True, slots=True)
class Samples:
    # Unit rows: the centred point of the words, and then of the people who take part.
    points: Vectors
    # The points smoothed over the graph, which evens out the accidents of wording.
    vectors: Vectors
    # The symmetric k-nearest-neighbour graph, weighted by cosine.
    graph: csr_array
    tfidf: csr_array
    # As in `Threads`.
    sizes: Vectors
    languages: Labels
    senders: Labels
    lists: Labels
    # As `style_vectors` gives them.
    styles: Vectors
    formats: Labels

    def __len__(self) -> int:
        return len(self.points)

    @property
    def sample_weight(self) -> Vectors:
        return self.sizes**_THREAD_POWER

    def is_uniform(self, rows: Rows) -> bool:
        """Whether those rows all say the same, so that any division would be arbitrary."""
        points = self.points[rows[:: len(rows) // 1000 + 1]]
        return bool(np.linalg.norm(points.sum(axis=0)) >= _UNIFORM * points.any(axis=1).sum())

    def take(self, rows: Rows) -> "Samples":
        """Those rows as they are. They must be in order."""
        if len(rows) == len(self):
            return self
        part = Samples(*(getattr(self, field.name)[rows] for field in fields(self)))
        return replace(part, graph=part.graph[:, rows])

    def embed_locally(self, rows: Rows, n_candidates: int, random_state: int = 0) -> "Samples":
        """Those rows by themselves, with an LSA and a graph of their own.

        The whole library's components tell hardware from sport, but hardly one PC from another.
        """
        part = self.take(rows)
        tfidf = part.tfidf[:, shared_terms(part.tfidf)]
        components = truncated_svd(tfidf, min(_LOCAL_COMPONENTS, len(rows) // 2 + 1), random_state)
        points = unit_rows(
            np.hstack([centred(part.points), centred(unit_rows(tfidf @ components))])
        )
        vectors, graph = _smoothed(points, part.styles, n_candidates)
        return replace(part, points=points, vectors=vectors, graph=graph, tfidf=tfidf)

    def divide(self, rows: Rows, n_clusters: int, random_state: int = 0) -> Labels:
        """A quick division of some rows by k-means, in the components that they already have."""
        vectors = centred(self.vectors[rows] + self.points[rows])
        return kmeans(vectors, n_clusters, random_state, init="k-means++")


def make_samples(
    threads: Threads,
    document_points: Vectors,
    tfidf: csr_array,
    style: tuple[Vectors, Labels] | None = None,
) -> Samples:
    """`tfidf` and `style` have a row for each thread."""
    points = thread_points(threads, document_points)
    styles, formats = style or (points[:, :0], np.zeros(len(points), np.int64))
    shared = threads.people[:, shared_terms(threads.people)]
    people = unit_rows(shared @ truncated_svd(shared, _PEOPLE_COMPONENTS))
    people *= _PEOPLE_WEIGHT * points.any(axis=1, keepdims=True)
    points = unit_rows(np.hstack([points, people]))
    vectors, graph = _smoothed(points, styles, N_CANDIDATES)
    facts = threads.sizes, threads.languages, threads.senders, threads.lists
    return Samples(points, vectors, graph, tfidf, *facts, styles, formats)


def thread_points(threads: Threads, document_points: Vectors) -> Vectors:
    """What one machine sends is drawn together, whatever each issue or order is about."""
    points, sent = unit_rows(threads.members @ document_points), threads.senders >= 0
    usual = centroids(points, threads.senders)[threads.senders[sent]]
    points[sent] = unit_rows(points[sent] + _SENDER_WEIGHT * usual)
    return points


def centred(points: Vectors) -> Vectors:
    return unit_rows(points - CENTRING * points.mean(axis=0))


def _smoothed(points: Vectors, styles: Vectors, n_candidates: int) -> tuple[Vectors, csr_array]:
    joined = unit_rows(np.hstack([points, _STYLE_WEIGHT * styles]))
    joined[~points.any(axis=1)] = 0
    graph = neighbour_graph(joined, n_candidates=n_candidates)
    symmetric = csr_array(graph + graph.T) * np.float32(0.5)
    return unit_rows(points + symmetric @ points), symmetric
