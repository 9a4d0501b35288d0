"""A library laid out along the ontology's own hierarchy, pruned to the concepts that it holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from docgrove.engine.ontology.mentions import count_mentions, with_broader
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.subjects import catalogue, classify
from docgrove.engine.records import Group, Tree
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import weigh

# One of the narrower subjects gets a folder if it holds this share of the documents.
_LEAST_SHARE = 0.002
# A document is not filed under a subject that it is less likely than this to have.
_UNLIKELY = 0.1
_ROWS_AT_ONCE = 10_000

# The names of the concepts from the top down to one, and the documents that are about each.
_ByPath = Mapping[tuple[str, ...], list[int]]


def concept_tree(terms: Terms, ontology: Ontology | None = None) -> Tree:
    """Each document is under the concept that it is most about, or else unsorted.

    The hierarchy is the user's own if there is one, and otherwise the one that ships.
    """
    corpus = terms.corpus
    if not len(corpus):
        return Tree()
    # A thread, or a file and its copies, is judged as one.
    cells = (np.ones(len(corpus), np.float32), (corpus.threads, np.arange(len(corpus))))
    threads = csr_array(cells)
    hierarchy = ontology or catalogue().ontology
    if ontology:
        weights = weigh(threads @ count_mentions(terms, ontology), "sublinear")
    else:
        weights = threads @ _subjects(terms)
    concepts = _main_concepts(with_broader(weights, hierarchy), hierarchy)
    paths = {each: hierarchy.names_to(each) for each in set(concepts.tolist()) - {-1}}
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


def _subjects(terms: Terms) -> csr_array:
    """Rows by concepts. What a document is, such as an invoice, comes before what it is about."""
    blocks = np.array_split(np.arange(len(terms.corpus)), len(terms.corpus) // _ROWS_AT_ONCE + 1)
    shares = (classify(terms, rows) * (1 + catalogue().is_kind) for rows in blocks)
    return vstack([csr_array(each * (each >= _UNLIKELY)) for each in shares], format="csr")


def _main_concepts(weights: csr_array, ontology: Ontology) -> NDArray[np.int64]:
    """For each row, from the top down its heaviest branch as far as that goes. Or else -1."""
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
