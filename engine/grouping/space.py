"""Documents as points, near each other when they are about the same thing."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.clustering.neighbours import neighbour_graph, neighbours_among
from engine.clustering.vectors import Vectors, unit_rows
from engine.grouping.basis import Basis, fit_basis
from engine.grouping.snapshots import read_snapshot, write_snapshot
from engine.ontology.own import Ontology
from engine.records import Group, Value
from engine.text.corpus import Corpus
from engine.text.keywords import keyword_corpus
from engine.text.terms import DEFAULTS, Terms

# Raise it when a stored space would no longer be read rightly: it is then made again.
_FORMAT = 1
_NEIGHBOURS = 15


@dataclass(frozen=True, slots=True)
class Space:
    ids: NDArray[np.int64]
    # Unit rows, each blended with its nearest neighbours. A document with no words is at zero.
    vectors: Vectors
    # The same before the blending.
    points: Vectors
    basis: Basis

    def rows(self, ids: Collection[int]) -> NDArray[np.int64]:
        """The row of each id, or -1."""
        wanted, order = np.fromiter(ids, np.int64, len(ids)), np.argsort(self.ids)
        rows = np.append(order, -1)[np.searchsorted(self.ids, wanted, sorter=order)]
        return np.where(np.append(self.ids, -1)[rows] == wanted, rows, -1)

    def similar(self, document: int, limit: int) -> list[int]:
        """The nearest first."""
        own = self.ids == document
        near = self.points @ self.points[own].sum(axis=0)
        near += self.vectors @ self.vectors[own].sum(axis=0)
        others = np.flatnonzero((near > 0) & ~own)
        return self.ids[others[np.argsort(-near[others], kind="stable")[:limit]]].tolist()

    def of_words(self, words: Sequence[str]) -> Vectors:
        """Where a document of just these words would be: zero if the library has none of them."""
        point = self.basis.points(self.basis.terms_of(keyword_corpus(words)))
        return _blended(point, self.points, np.array([-1]))[0]

    def shared_words(self, document: Corpus, group: Group) -> list[str]:
        """The words that draw a corpus of one document to the group, the strongest first."""
        terms, rows = self.basis.terms_of(document), self.rows(group.members())
        # Concepts have no tokens, and the reader would look for them in vain.
        said = np.unique(terms.token_terms[terms.token_terms >= 0])
        columns = self.basis.columns(terms.names)[said]
        said, columns, latent = said[columns >= 0], columns[columns >= 0], self.basis.latent
        centre = self.points[rows[rows >= 0], :latent].sum(axis=0)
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
        blended = _blended(fresh, points, np.arange(kept.sum(), len(points)))
        vectors = np.vstack([self.vectors[kept], blended])
        return Space(np.append(self.ids[kept], corpus.ids), vectors, points, self.basis)

    def save(self, folder: Path) -> None:
        basis = self.basis
        facts = [_FORMAT, basis.settings, basis.language, basis.latent, basis.names]
        arrays = {
            "facts": np.frombuffer(json.dumps(facts).encode(), np.uint8),
            "ids": self.ids,
            "vectors": self.vectors,
            "points": self.points,
            "footers": basis.footers,
            "rarity": basis.rarity,
            "axes": basis.axes.astype(np.float16, copy=False),
            "mean": basis.mean,
        }
        write_snapshot(folder, arrays)

    @staticmethod
    def load(folder: Path) -> "Space | None":
        """None if it is missing or damaged."""
        held = read_snapshot(folder) or {}
        try:
            format_, settings, language, latent, names = json.loads(held["facts"].tobytes())
            footers, rarity, axes, mean = (held[k] for k in ("footers", "rarity", "axes", "mean"))
            basis = Basis(settings, language, footers, names, rarity, axes, latent, mean)
            space = Space(held["ids"], held["vectors"], held["points"], basis)
        except (KeyError, ValueError):
            return None
        return space if format_ == _FORMAT else None


def build_space(terms: Terms, settings: Mapping[str, Value] = DEFAULTS) -> Space:
    basis, points = fit_basis(terms, settings)
    graph = neighbour_graph(points, _neighbours(len(points)), np.random.default_rng(0))
    return Space(terms.corpus.ids, unit_rows(points + graph @ points), points, basis)


def _neighbours(size: int) -> int:
    return min(_NEIGHBOURS, int(size**0.5 / 3))


def _blended(fresh: Vectors, points: Vectors, rows: NDArray[np.int64]) -> Vectors:
    """`rows` says where each of the fresh points is among all the points, if it is."""
    graph = neighbours_among(fresh, points, rows, _neighbours(len(points)))
    return unit_rows(fresh + graph @ points)
