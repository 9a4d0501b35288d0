"""Post-retrieval clustering: the results of a search as a tree of named topics."""

from collections.abc import Collection, Sequence

import numpy as np

from docgrove.engine.labels.naming import Node, name_groups
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Group, Label, Tree
from docgrove.engine.search.index.runs import Ints
from docgrove.engine.search.likeness import Traits, traits_of
from docgrove.engine.search.parsing import phrases_to_mark
from docgrove.engine.search.passages import find_hits, passages
from docgrove.engine.search.splitting import split
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.store import Store
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.terms import count_terms

MOST_TOPICS = 15
# A topic with more documents than this gets subtopics at once. Others can be split on request.
_READABLE = 100
_MOST_SUBTOPICS = 5


def cluster_results(
    store: Store,
    query: str,
    ids: Collection[int],
    groups: int | None = None,
    ontology: Ontology | None = None,
    widened: Sequence[str] = (),
) -> Tree:
    """Groups those documents by the passages around their hits. Their order does not matter."""
    phrases = phrases_to_mark(query, widened)
    whole = load_corpus(store, ids)
    corpus, hits = passages(whole, find_hits(whole, phrases))
    terms = count_terms(corpus) if len(corpus) else None
    if terms is None or not terms.counts.nnz:
        return Tree(unsorted=tuple(corpus.ids.tolist()))

    traits = traits_of(terms, hits)
    has_words = np.isin(corpus.families, corpus.families[np.diff(terms.counts.indptr) > 0])
    topics = _topics(corpus, traits, np.flatnonzero(has_words), groups, MOST_TOPICS)
    nodes = [Node(None, rows) for rows in topics]
    for parent, rows in enumerate(topics):
        parts = (
            _topics(corpus, traits, rows, None, _MOST_SUBTOPICS) if len(rows) > _READABLE else []
        )
        if len(parts) > 1:
            nodes += [Node(parent, part) for part in parts]

    asked = " ".join(word for phrase in phrases for word in phrase.words)
    return _tree(corpus.ids, nodes, name_groups(terms, nodes, ontology, query=asked))


def _topics(
    corpus: Corpus, traits: Traits, rows: Ints, groups: int | None, most: int
) -> list[Ints]:
    """The rows of each topic, the largest topic and its most typical rows first."""
    families, family_of = np.unique(corpus.families[rows], return_inverse=True)
    sizes = np.bincount(family_of, ~corpus.repeats[rows]).astype(np.int64)
    topics, typicality = split(traits.take(families), sizes, groups, most)
    order = np.lexsort((rows, -typicality[family_of]))
    found = [rows[order][topics[family_of][order] == topic] for topic in range(topics.max() + 1)]
    return sorted(found, key=len, reverse=True)


def _tree(ids: Ints, nodes: Sequence[Node], labels: Sequence[Label]) -> Tree:
    def below(parent: int | None, rows: Ints) -> tuple[tuple[Group, ...], tuple[int, ...]]:
        """The groups under a node, and the documents that are in none of them."""
        groups = []
        for number, (node, label) in enumerate(zip(nodes, labels, strict=True)):
            if node.parent == parent:
                children, own = below(number, node.rows)
                groups.append(
                    Group(number + 1, label.text, label.keywords, label.concept, own, children)
                )
                rows = rows[~np.isin(rows, node.rows)]
        return tuple(groups), tuple(ids[rows].tolist())

    return Tree(*below(None, np.arange(len(ids))))
