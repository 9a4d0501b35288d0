"""A library laid out along the ontology's own hierarchy, pruned to the concepts that it holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from docgrove.engine.ontology.enrich import english_counts, present
from docgrove.engine.ontology.mentions import count_mentions, with_broader
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.senses import choose_senses, concept_path, is_vague, senses_as_spelt
from docgrove.engine.ontology.wordnet import Kind, Part, wordnet
from docgrove.engine.records import Group, Tree
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import tfidf, unit_rows, weigh, word_vectors

# One of WordNet's concepts gets a folder if it holds this share of the documents.
_LEAST_SHARE = 0.001

# The names of the concepts from the top down to one, and the documents that are about each.
_ByPath = Mapping[tuple[str, ...], list[int]]


def concept_tree(terms: Terms, ontology: Ontology | None = None) -> Tree:
    """Each document is under the concept that it is most about, or else unsorted.

    The hierarchy is the user's own if there is one, and otherwise WordNet's.
    """
    corpus = terms.corpus
    if not len(corpus):
        return Tree()
    # A thread, or a file and its copies, is judged as one.
    cells = (np.ones(len(corpus), np.float32), (corpus.threads, np.arange(len(corpus))))
    threads = csr_array(cells)
    concepts = (
        _main_own_concepts(terms, ontology, threads) if ontology else _main_synsets(terms, threads)
    )
    path_of = ontology.names_to if ontology else concept_path
    paths = {each: path_of(each) for each in set(concepts.tolist()) - {-1}}
    by_path = defaultdict(list)
    for id_, concept in zip(corpus.ids.tolist(), concepts[corpus.threads].tolist(), strict=True):
        by_path[paths.get(concept, ())].append(id_)
    fewest = None if ontology else _LEAST_SHARE * len(corpus)
    return Tree(*_below(by_path, (), fewest, count(1)))


def _below(
    by_path: _ByPath, path: tuple[str, ...], fewest: float | None, ids: Iterator[int]
) -> tuple[tuple[Group, ...], tuple[int, ...]]:
    """The groups under a concept, and its own documents. With `fewest`, slight steps are cut."""
    branches: dict[str, dict[tuple[str, ...], list[int]]] = defaultdict(dict)
    for concepts, documents in by_path.items():
        if concepts != path:
            branches[concepts[len(path)]][concepts] = documents
    groups: list[Group] = []
    own = list(by_path.get(path, []))
    for name, branch in branches.items():
        held = [document for documents in branch.values() for document in documents]
        if path and fewest and len(held) < fewest:
            own += held
            continue
        children, direct = _below(branch, (*path, name), fewest, ids)
        if path and fewest and len(children) == 1 and not direct:
            groups += children
        else:
            label = name[0].upper() + name[1:] if fewest else name
            groups.append(Group(next(ids), label, (), " > ".join((*path, name)), direct, children))
    return tuple(sorted(groups, key=lambda group: group.label.casefold())), tuple(own)


# The concept that each thread is most about, or -1. `threads` adds up the rows of each.

_LEAST_NOUN_SHARE = 0.6
_CONTENDERS = 12
_ROWS_AT_ONCE = 5_000


def _main_own_concepts(terms: Terms, ontology: Ontology, threads: csr_array) -> NDArray[np.int64]:
    """From the top, down the branch that the document mentions most, as far as that goes."""
    weights = with_broader(weigh(threads @ count_mentions(terms, ontology), "sublinear"), ontology)
    weights.sort_indices()
    chosen = np.full(weights.shape[0], -1)
    for row in np.flatnonzero(np.diff(weights.indptr)).tolist():
        span = slice(*weights.indptr[row : row + 2])
        found = dict(zip(weights.indices[span].tolist(), weights.data[span].tolist(), strict=True))
        concept = None
        while narrower := [each for each in found if ontology.concepts[each].parent == concept]:
            concept = max(narrower, key=found.__getitem__)
        chosen[row] = concept
    return chosen


def _main_synsets(terms: Terms, threads: csr_array) -> NDArray[np.int64]:
    """Its most telling noun, in the sense that fits the documents that share that noun."""
    weights = tfidf(threads @ english_counts(terms))
    if not weights.nnz:
        return np.full(weights.shape[0], -1)
    vectors = word_vectors(terms.spellings)
    # A noun that many documents share makes a better folder than one document's oddity.
    spread = np.log1p(np.bincount(weights.indices, minlength=len(vectors)), dtype=np.float32)
    prior = diags_array(spread * [_names_a_subject(word) for word in terms.spellings])
    units, contexts = unit_rows(vectors), np.zeros_like(vectors)
    nouns = np.full(weights.shape[0], -1)
    for start in range(0, len(nouns), _ROWS_AT_ONCE):
        rows = weights[start : start + _ROWS_AT_ONCE]
        centroids = unit_rows(rows @ vectors)
        contenders = _highest_in_rows(csr_array(rows @ prior), _CONTENDERS).tocoo()
        cosines = np.einsum("ij,ij->i", centroids[contenders.row], units[contenders.col])
        contenders.data *= np.maximum(cosines, 0.01)
        best = _highest_in_rows(csr_array(contenders), 1)
        nouns[start + best.tocoo().row] = best.indices
        contexts += present(best).T @ centroids
    used = np.unique(nouns[nouns >= 0])
    senses = choose_senses([terms.spellings[noun] for noun in used], unit_rows(contexts[used]))
    synsets = np.full(len(vectors) + 1, -1)
    synsets[used] = [sense[0] if sense else -1 for sense in senses]
    return synsets[nouns]


def _highest_in_rows(matrix: csr_array, count: int) -> csr_array:
    """Only the highest values of each row; on a tie, those of the earliest columns."""
    cells = matrix.tocoo()
    order = np.lexsort((cells.col, -cells.data, cells.row))
    kept = order[np.arange(len(order)) - matrix.indptr[cells.row] < count]
    return csr_array((cells.data[kept], (cells.row[kept], cells.col[kept])), matrix.shape)


def _names_a_subject(word: str) -> bool:
    likeliest = next(iter(senses_as_spelt(word)), None) if len(word) > 2 else None
    if likeliest is None or is_vague(likeliest):
        return False
    if wordnet().kinds[likeliest] in (Kind.QUANTITY, Kind.TIME):
        return False
    uses = wordnet().uses(word)
    return uses[Part.NOUN] >= _LEAST_NOUN_SHARE * sum(uses)
