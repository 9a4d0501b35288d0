"""A library laid out along the ontology's own hierarchy, pruned to the concepts that it holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.ontology.main_concepts import main_own_concepts, main_synsets
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.senses import concept_path
from docgrove.engine.records import Group, Tree
from docgrove.engine.text.terms import Terms

# One of WordNet's concepts gets a folder if it holds this share of the documents.
_LEAST_SHARE = 0.001

# The names of the concepts from the top down to one, and the documents that are about each.
Shelves = Mapping[tuple[str, ...], list[int]]


def concept_tree(terms: Terms, ontology: Ontology | None = None) -> Tree:
    """Each document is under the concept that it is most about, or else unsorted.

    The hierarchy is the user's own if there is one, and otherwise WordNet's.
    """
    corpus = terms.corpus
    if not len(corpus):
        return Tree()
    # A thread, or a file and its copies, is judged as one.
    cells = (np.ones(len(corpus), np.float32), (corpus.threads, np.arange(len(corpus))))
    families = csr_array(cells)
    concepts = (
        main_own_concepts(terms, ontology, families) if ontology else main_synsets(terms, families)
    )
    path_of = ontology.names_to if ontology else concept_path
    paths = {each: path_of(each) for each in set(concepts.tolist()) - {-1}}
    shelves = defaultdict(list)
    for id_, concept in zip(corpus.ids.tolist(), concepts[corpus.threads].tolist(), strict=True):
        shelves[paths.get(concept, ())].append(id_)
    fewest = None if ontology else _LEAST_SHARE * len(corpus)
    return Tree(*_below(shelves, (), fewest, count(1)))


def _below(
    shelves: Shelves, path: tuple[str, ...], fewest: float | None, ids: Iterator[int]
) -> tuple[tuple[Group, ...], tuple[int, ...]]:
    """The groups under a concept, and its own documents. With `fewest`, slight steps are cut."""
    branches: dict[str, dict[tuple[str, ...], list[int]]] = defaultdict(dict)
    for shelf, documents in shelves.items():
        if shelf != path:
            branches[shelf[len(path)]][shelf] = documents
    groups: list[Group] = []
    own = list(shelves.get(path, []))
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
