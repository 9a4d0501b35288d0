"""Documents as points, near each other when they are about the same thing."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.clustering.neighbours import neighbour_graph
from engine.clustering.vectors import latent_axes, principal_axes, unit_rows
from engine.records import Value
from engine.text.meanings import word_vectors
from engine.text.terms import DEFAULTS, Terms
from engine.text.weights import unit_sparse_rows, weigh


@dataclass(frozen=True, slots=True)
class Space:
    ids: NDArray[np.int64]
    vectors: NDArray[np.float32]

    def similar(self, document: int, limit: int) -> list[int]:
        near = self.vectors @ self.vectors[self.ids == document].sum(axis=0)
        return [i for i in self.ids[np.argsort(-near)[: limit + 1]].tolist() if i != document][
            :limit
        ]


def build_space(terms: Terms, settings: Mapping[str, Value] = DEFAULTS) -> Space:
    rng = np.random.default_rng(0)
    size = len(terms.corpus)
    weights = unit_sparse_rows(weigh(terms.counts, "sublinear"))
    if not weights.nnz:
        return Space(terms.corpus.ids, np.zeros((size, 1), dtype=np.float32))
    worded = (np.diff(weights.indptr) > 0)[:, None]
    latent = unit_rows(weights @ latent_axes(weights, min(128, max(4, size // 4)), rng))
    meaning = unit_rows(weights @ word_vectors(terms.spellings))
    parts = [unit_rows(part - 0.99 * part.mean(axis=0)) for part in (latent, meaning)]
    joined = np.hstack([parts[0], 0.6 * parts[1]]) * worded
    vectors = unit_rows(joined @ principal_axes(joined, 128))
    graph = neighbour_graph(vectors, min(15, int(size**0.5 / 3)), rng)
    return Space(terms.corpus.ids, unit_rows(vectors + graph @ vectors))
