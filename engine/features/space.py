"""Documents as points, near each other when they are about the same thing."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.features.lsa import Basis, fit_basis
from docgrove.engine.features.neighbours import neighbour_graph
from docgrove.engine.features.samples import Cloud, make_cloud, neighbour_count
from docgrove.engine.features.snapshots import read_snapshot, write_snapshot
from docgrove.engine.features.threads import Threads, find_threads
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Group, Value
from docgrove.engine.text.corpus import Corpus, keyword_corpus
from docgrove.engine.text.terms import DEFAULTS, Terms
from docgrove.engine.text.vectors import Vectors, unit_rows

# Raise it when a stored space would no longer be read rightly: it is then made again.
_FORMAT = 2
# So many of a group's documents show its centre well enough.
_CENTRE_FROM = 1000


@dataclass(frozen=True)
class Space:
    ids: NDArray[np.int64]
    # Unit rows, each blended with its nearest neighbours. A document with no words is at zero.
    vectors: Vectors
    # The same before the blending.
    points: Vectors
    basis: Basis
    # The documents that have come since the basis was fitted.
    late: NDArray[np.bool_]

    def rows(self, ids: Collection[int]) -> NDArray[np.int64]:
        """The row of each id, or -1."""
        table = self._row_of_id
        return table[np.minimum(np.fromiter(ids, np.int64, len(ids)), len(table) - 1)]

    def rows_held(self, ids: Collection[int]) -> NDArray[np.int64]:
        """The rows of those ids that the space has."""
        rows = self.rows(ids)
        return rows[rows >= 0]

    @cached_property
    def _row_of_id(self) -> NDArray[np.int64]:
        table = np.full(self.ids.max(initial=0) + 2, -1)
        table[self.ids] = np.arange(len(self.ids))
        return table

    def similar(self, document: int, limit: int) -> list[int]:
        """The nearest first."""
        own = self.ids == document
        near = self.points @ self.points[own].sum(axis=0)
        near += self.vectors @ self.vectors[own].sum(axis=0)
        near[own] = 0
        least = np.partition(near, -limit)[-limit] if limit < len(near) else 0
        others = np.flatnonzero((near > 0) & (near >= least))
        return self.ids[others[np.argsort(-near[others], kind="stable")[:limit]]].tolist()

    def of_words(self, words: Sequence[str]) -> Vectors:
        """Where a document of just these words would be: zero if the library has none of them."""
        terms = self.basis.terms_of(keyword_corpus(words))
        point = self.basis.points(terms) * (self.basis.columns(terms.names) >= 0).any()
        return _blended(np.vstack([self.points, point]), 1)[0]

    def shared_words(self, document: Corpus, group: Group) -> list[str]:
        """The words that draw a corpus of one document to the group, the strongest first."""
        terms, rows = self.basis.terms_of(document), self.rows_held(group.members())
        # Concepts have no tokens, and the reader would look for them in vain.
        said = np.unique(terms.token_terms[terms.token_terms >= 0])
        columns = self.basis.columns(terms.names)[said]
        said, columns, latent = said[columns >= 0], columns[columns >= 0], self.basis.latent
        centre = self.points[rows[:: len(rows) // _CENTRE_FROM + 1], :latent].sum(axis=0)
        pull = self.basis.axes[columns, :latent] @ centre * self.basis.rarity[columns]
        pull *= np.log1p(terms.counts.sum(axis=0)[said])
        order = np.argsort(-pull, kind="stable")
        strong = order[pull[order] > 0.1 * pull.max(initial=0)]
        return [terms.spellings[term] for term in said[strong]]

    def updated(
        self, corpus: Corpus, ids: Collection[int], ontology: Ontology | None = None
    ) -> "Space":
        """With the corpus's documents put in or put right, and none but `ids`. No other moves."""
        kept = np.isin(self.ids, list(ids)) & ~np.isin(self.ids, corpus.ids)
        fresh = self.basis.points(self.basis.terms_of(corpus, ontology))
        points = np.vstack([self.points[kept], fresh])
        vectors = np.vstack([self.vectors[kept], _blended(points, len(fresh))])
        late = np.append(self.late[kept], ~np.isin(corpus.ids, self.ids[~self.late]))
        return Space(np.append(self.ids[kept], corpus.ids), vectors, points, self.basis, late)

    def save(self, folder: Path) -> None:
        basis = self.basis
        facts = [_FORMAT, basis.settings, basis.language, basis.names]
        arrays = {
            "facts": np.frombuffer(json.dumps(facts).encode(), np.uint8),
            "ids": self.ids,
            "vectors": self.vectors,
            "points": self.points,
            "footers": basis.footers,
            "rarity": basis.rarity,
            "axes": basis.axes,
            "meanings": basis.meanings,
            "mean": basis.mean,
            "late": self.late,
        }
        write_snapshot(folder, arrays)

    @staticmethod
    def load(folder: Path) -> "Space | None":
        """None if it is missing or damaged."""
        held = read_snapshot(folder) or {}
        try:
            format_, settings, language, names = json.loads(held["facts"].tobytes())
            numbers = (held[name] for name in ("rarity", "axes", "meanings", "mean"))
            basis = Basis(settings, language, held["footers"], names, *numbers)
            space = Space(held["ids"], held["vectors"], held["points"], basis, held["late"])
        except (KeyError, ValueError):
            return None
        return space if format_ == _FORMAT else None


def build_space(terms: Terms, settings: Mapping[str, Value] = DEFAULTS) -> Space:
    return chart(terms, settings)[0]


def chart(terms: Terms, settings: Mapping[str, Value]) -> tuple[Space, Threads, Cloud]:
    """The space of the documents, and a cloud with one row for each family."""
    families = find_threads(terms)
    basis, points, words = fit_basis(terms, settings, families.members)
    cloud = make_cloud(families.points(points), families.weights, words)
    vectors = unit_rows(points + (cloud.points + cloud.graph @ cloud.points)[families.of_row])
    late = np.zeros(len(points), dtype=bool)
    return Space(terms.corpus.ids, vectors, points, basis, late), families, cloud


def _blended(points: Vectors, count: int) -> Vectors:
    """The last `count` points, each with its neighbours."""
    rows = np.arange(len(points) - count, len(points))
    graph = neighbour_graph(points, neighbour_count(len(points)), rows)
    return unit_rows(2 * points[rows] + graph @ points)
