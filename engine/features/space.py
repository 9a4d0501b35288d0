"""Documents as points, near each other when they are about the same thing, and their file."""

import json
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.features.lsa import Embedding, extract_terms, fit_embedding
from docgrove.engine.features.neighbours import neighbour_graph
from docgrove.engine.features.samples import Samples, make_samples
from docgrove.engine.features.style import style_vectors
from docgrove.engine.features.threads import Threads, find_threads
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Group, Value
from docgrove.engine.text.corpus import Corpus, keyword_corpus
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import Vectors, unit_rows

# Raise it when a stored space would no longer be read rightly: it is then made again.
_FORMAT = 3
# The stored names of an embedding's arrays, in the order of its fields.
_ARRAYS = ("footers", "rarity", "axes", "meanings", "mean")
# So many of a group's documents show its centroid well enough.
_CENTROID_FROM = 1000


@dataclass(frozen=True)
class Space:
    ids: NDArray[np.int64]
    # Unit rows, each smoothed with its nearest neighbours. A document with no words is at zero.
    vectors: Vectors
    # The same before the smoothing.
    points: Vectors
    embedding: Embedding
    # The documents that have come since the embedding was fitted.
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
        terms = self.embedding.terms_of(keyword_corpus(words))
        point = self.embedding.transform(terms) * (self.embedding.columns(terms.names) >= 0).any()
        return _smoothed(np.vstack([self.points, point]), 1)[0]

    def shared_words(self, document: Corpus, group: Group) -> list[str]:
        """The words that draw a corpus of one document to the group, the strongest first."""
        terms, rows = self.embedding.terms_of(document), self.rows_held(group.members())
        # Concepts have no tokens, and the reader would look for them in vain.
        present = np.unique(terms.token_terms[terms.token_terms >= 0])
        columns = self.embedding.columns(terms.names)[present]
        present, columns, n_lsa = present[columns >= 0], columns[columns >= 0], self.embedding.n_lsa
        centroid = self.points[rows[:: len(rows) // _CENTROID_FROM + 1], :n_lsa].sum(axis=0)
        weight = self.embedding.components[columns, :n_lsa] @ centroid * self.embedding.idf[columns]
        weight *= np.log1p(terms.counts.sum(axis=0)[present])
        order = np.argsort(-weight, kind="stable")
        strong = order[weight[order] > 0.1 * weight.max(initial=0)]
        return [terms.spellings[term] for term in present[strong]]

    def updated(
        self,
        corpus: Corpus,
        ids: Collection[int],
        ontology: Ontology | None = None,
        new_terms: bool = True,
    ) -> "Space":
        """With the corpus's documents put in or put right, and none but `ids`. No other moves."""
        kept = np.isin(self.ids, list(ids)) & ~np.isin(self.ids, corpus.ids)
        fresh = self.embedding.transform(self.embedding.terms_of(corpus, ontology), new_terms)
        points = np.vstack([self.points[kept], fresh])
        vectors = np.vstack([self.vectors[kept], _smoothed(points, len(fresh))])
        late = np.append(self.late[kept], ~np.isin(corpus.ids, self.ids[~self.late]))
        return Space(np.append(self.ids[kept], corpus.ids), vectors, points, self.embedding, late)

    def save(self, folder: Path) -> None:
        """Under a new name each time, since Windows replaces no open file. One writer at a time."""
        model, earlier, partial = self.embedding, _files(folder), folder / "partial"
        facts = json.dumps([_FORMAT, model.settings, model.language, model.vocabulary])
        fitted = model.footers, model.idf, model.components, model.projection, model.mean
        arrays: dict[str, Any] = dict(zip(_ARRAYS, fitted, strict=True))
        arrays |= {name: getattr(self, name) for name in ("ids", "vectors", "points", "late")}
        with partial.open("wb") as file:
            np.savez(file, facts=np.frombuffer(facts.encode(), np.uint8), **arrays)
        partial.rename(folder / f"{int(earlier[-1].stem) + 1 if earlier else 0:012}.npz")
        for path in earlier:
            # One that a reader holds open goes at the next save.
            with suppress(OSError):
                path.unlink()

    @staticmethod
    def load(folder: Path) -> "Space | None":
        """None if it is missing or damaged. Another process may be replacing it meanwhile."""
        tried, failures = None, (OSError, EOFError, KeyError, ValueError, RuntimeError, BadZipFile)
        while (found := _files(folder)) and found[-1] != tried:
            tried = found[-1]
            with suppress(*failures), tried.open("rb") as file, np.lib.npyio.NpzFile(file) as held:
                format_, settings, language, vocabulary = json.loads(held["facts"].tobytes())
                model = Embedding(settings, language, vocabulary, *(held[key] for key in _ARRAYS))
                space = Space(held["ids"], held["vectors"], held["points"], model, held["late"])
                return space if format_ == _FORMAT else None
        return None


def build_space(
    corpus: Corpus, settings: Mapping[str, Value], ontology: Ontology | None = None
) -> Space:
    return fit_space(extract_terms(corpus, settings, ontology)[1], settings)[0]


def fit_space(
    terms: Terms, settings: Mapping[str, Value], random_state: int = 0
) -> tuple[Space, Threads, Samples]:
    """The space of the documents, their threads, and a sample for each thread."""
    threads = find_threads(terms)
    embedding, points, tfidf = fit_embedding(terms, settings, threads.members, random_state)
    samples = make_samples(threads, points, tfidf, style_vectors(terms, threads))
    topical = unit_rows(samples.points[:, : points.shape[1]])
    vectors = unit_rows(points + (topical + samples.graph @ topical)[threads.of_row])
    late = np.zeros(len(points), dtype=bool)
    return Space(terms.corpus.ids, vectors, points, embedding, late), threads, samples


def _smoothed(points: Vectors, count: int) -> Vectors:
    """The last `count` points, each with its neighbours."""
    rows = np.arange(len(points) - count, len(points))
    return unit_rows(2 * points[rows] + neighbour_graph(points, rows) @ points)


def _files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]" * 12 + ".npz"))
