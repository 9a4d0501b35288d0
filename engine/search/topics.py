"""Search results clustering: the hits of a query as a tree of named topics.

Each hit is cut down to the passages around the query's words and described by three kinds of
feature. Their cosine similarities are smoothed over the nearest neighbours, and SciPy's average
linkage joins them. Importing scikit-learn would take longer than all of that.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import cut_tree, fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from docgrove.engine.features.centroids import membership, renumber
from docgrove.engine.labels.naming import Node, name_groups
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Group, Label, Tree
from docgrove.engine.search.index.layout import Ints
from docgrove.engine.search.query import Phrase, phrases_to_mark
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.store import Store
from docgrove.engine.text.corpus import BREAK, Corpus, Zone, spread, starts_of
from docgrove.engine.text.terms import STOP, Terms, count_terms
from docgrove.engine.text.vectors import (
    Vectors,
    inverse_document_frequency,
    unit_rows,
    weigh,
    word_vectors,
)
from docgrove.engine.text.words import fold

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
    corpus, hits = _passages(whole, _find_hits(whole, phrases))
    terms = count_terms(corpus) if len(corpus) else None
    if terms is None or not terms.counts.nnz:
        return Tree(unsorted=tuple(corpus.ids.tolist()))

    features = _features_of(terms, hits)
    has_words = np.isin(corpus.threads, corpus.threads[np.diff(terms.counts.indptr) > 0])
    topics = _cluster_rows(corpus, features, np.flatnonzero(has_words), groups, MOST_TOPICS)
    nodes = [Node(None, rows) for rows in topics]
    for parent, rows in enumerate(topics):
        parts = (
            _cluster_rows(corpus, features, rows, None, _MOST_SUBTOPICS)
            if len(rows) > _READABLE
            else []
        )
        if len(parts) > 1:
            nodes += [Node(parent, part) for part in parts]

    asked = " ".join(word for phrase in phrases for word in phrase.words)
    return _tree(corpus.ids, nodes, name_groups(terms, nodes, ontology, query=asked))


def _cluster_rows(
    corpus: Corpus, features: "_Features", rows: Ints, groups: int | None, most: int
) -> list[Ints]:
    """The rows of each topic, the largest topic and its most typical rows first."""
    threads, thread_of = np.unique(corpus.threads[rows], return_inverse=True)
    sizes = np.bincount(thread_of, ~corpus.repeats[rows]).astype(np.int64)
    topics, typicality = _cluster(features.take(threads), sizes, groups, most)
    order = np.lexsort((rows, -typicality[thread_of]))
    found = [rows[order][topics[thread_of][order] == topic] for topic in range(topics.max() + 1)]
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


# Passages

# In tokens: how far a passage reaches each way, and the most that a document gives in all.
_REACH = 80
_MOST_TOKENS = 300
# In so many tokens, half of the words occur once. They link no two results, and cost time.
_PRUNED_FROM = 50_000


def _find_hits(corpus: Corpus, phrases: Sequence[Phrase]) -> NDArray[np.bool_]:
    """Beside the tokens: whether each is part of one of the phrases."""
    folded = np.array([fold(word) for word in corpus.words], np.dtypes.StringDType())
    places = np.flatnonzero(corpus.tokens != BREAK)
    tokens = corpus.tokens[places]
    hits = np.zeros(len(corpus.tokens), np.bool_)
    for phrase in phrases:
        starts = np.arange(len(tokens) - len(phrase.words) + 1)
        for offset, word in enumerate(phrase.words):
            may_go_on = phrase.prefix and offset == len(phrase.words) - 1
            fits = np.strings.startswith(folded, word) if may_go_on else folded == word
            starts = starts[fits[tokens[starts + offset]]]
        hits[places[starts[:, None] + np.arange(len(phrase.words))]] = True
    return hits


def _passages(corpus: Corpus, hits: NDArray[np.bool_]) -> tuple[Corpus, NDArray[np.bool_]]:
    """Each document's heading and the text near its first hits, with `hits` cut to match.

    A document with no hit in its own text gives its opening instead.
    """
    firsts, ends = corpus.offsets[:-1], corpus.offsets[1:]
    found = np.flatnonzero(hits & (corpus.zones == Zone.OWN))
    rows = np.searchsorted(ends, found, side="right")
    lengths = np.where(np.isin(np.arange(len(corpus)), rows), 0, _MOST_TOKENS)
    # Passages open at +1 and close at -1, so the running sum is positive inside any of them.
    opens = np.r_[np.maximum(found - _REACH, firsts[rows]), firsts]
    closes = np.r_[np.minimum(found + _REACH, ends[rows]), np.minimum(firsts + lengths, ends)]
    size = len(hits) + 1
    depth = np.cumsum(np.bincount(opens, minlength=size) - np.bincount(closes, minlength=size))
    near = np.flatnonzero((depth[:-1] > 0) | (corpus.zones == Zone.HEADING))

    bounds = np.searchsorted(near, corpus.offsets)
    sizes = np.minimum(np.diff(bounds), _MOST_TOKENS)
    kept = near[spread(bounds[:-1], sizes)]
    tokens = corpus.tokens[kept]
    # No phrase of a label may run across a cut.
    tokens[np.diff(kept, append=-1) != 1] = BREAK
    if len(tokens) > _PRUNED_FROM:
        tokens[(np.bincount(tokens)[tokens] == 1) & ~hits[kept]] = BREAK
    used, renumbered = np.unique(np.r_[BREAK, tokens], return_inverse=True)
    cut = replace(
        corpus,
        words=[corpus.words[word] for word in used.tolist()],
        tokens=renumbered[1:].astype(np.uint32),
        zones=corpus.zones[kept],
        offsets=np.r_[starts_of(sizes), len(kept)],
    )
    return cut, hits[kept] & (cut.tokens != BREAK)


# Features and similarity, leaving out what results share by being results

# The words right beside a hit count this much in a snippet of up to so many terms, and less in
# a longer passage, which has more else to go by.
_COLLOCATION_WEIGHT = 0.6
_SNIPPET_TERMS = 20
# How much of the results' mean is taken away. All of it would tear a dominant topic apart.
_CENTRING = 0.85


@dataclass(frozen=True, slots=True)
class _Features:
    """Three views of each thread of results. A file and its copies count as one."""

    words: csr_array
    embeddings: Vectors
    collocations: csr_array
    collocation_weights: NDArray[np.float32]

    def take(self, rows: Ints) -> "_Features":
        return _Features(
            self.words[rows],
            self.embeddings[rows],
            self.collocations[rows],
            self.collocation_weights[rows],
        )


def _features_of(terms: Terms, hits: NDArray[np.bool_]) -> _Features:
    token_terms = terms.token_terms
    asked_for = np.zeros(len(terms.names), np.bool_)
    asked_for[token_terms[hits & (token_terms >= 0)]] = True
    counts = terms.counts[:, np.flatnonzero(~asked_for)]
    spellings = [word for word, asked in zip(terms.spellings, asked_for, strict=True) if not asked]
    threads = membership(terms.corpus.threads)

    # Among so few documents a shared word is evidence, not noise: idf counts for little.
    words = weigh(counts, "sublinear", np.sqrt(inverse_document_frequency(counts, "sublinear")))
    plain = weigh(counts, "sublinear", np.ones(len(spellings), np.float32))
    embeddings = unit_rows(plain @ word_vectors(spellings))

    mean_terms = threads @ np.diff(counts.indptr) / threads.sum(axis=1)
    return _Features(
        unit_rows(threads @ unit_rows(words)),
        unit_rows(threads @ embeddings),
        unit_rows(threads @ _collocations(terms, hits)),
        (_COLLOCATION_WEIGHT * _SNIPPET_TERMS / np.maximum(mean_terms, _SNIPPET_TERMS)).astype(
            "f4"
        ),
    )


def _collocations(terms: Terms, hits: NDArray[np.bool_]) -> csr_array:
    """The word before each hit, and the word after.

    A word keeps to one sense in one collocation (Yarowsky 1993): "Fahrenheit 451".
    """
    corpus = terms.corpus
    places = np.flatnonzero(hits)
    telling = (corpus.tokens != BREAK) & (terms.token_terms != STOP) & ~hits
    columns: dict[tuple[int, str], int] = {}
    cells = set()
    for side in (-1, 1):
        # Every document ends in a BREAK, so these stay inside it or find nothing.
        beside = (places + side)[telling[places + side]]
        rows = np.searchsorted(corpus.offsets, beside, side="right") - 1
        for row, token in zip(rows.tolist(), corpus.tokens[beside].tolist(), strict=True):
            cells.add((row, columns.setdefault((side, fold(corpus.words[token])), len(columns))))
    where = np.array(sorted(cells), np.int64).reshape(-1, 2).T
    return csr_array((np.ones(len(cells), np.float32), tuple(where)), (len(corpus), len(columns)))


def _similarity(these: _Features, those: _Features) -> NDArray[np.float32]:
    """These by those: cosines about the centre of `those`."""
    weights = np.sqrt(np.outer(these.collocation_weights, those.collocation_weights))
    collocations, own_collocations, other_collocations = _products(
        these.collocations, those.collocations
    )
    lengths = np.outer(
        np.sqrt(2 + these.collocation_weights * own_collocations),
        np.sqrt(2 + those.collocation_weights * other_collocations),
    )
    words, embeddings = (
        _cosines(these.words, those.words),
        _cosines(these.embeddings, those.embeddings),
    )
    return (words + embeddings + weights * collocations) / lengths


def _cosines(these: csr_array | Vectors, those: csr_array | Vectors) -> NDArray[np.float32]:
    products, own, other = _products(these, those)
    return products / np.sqrt(np.outer(own, other) + 1e-12)


def _products(
    these: csr_array | Vectors, those: csr_array | Vectors
) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.float32]]:
    """Dot products about the centre, and each side's squared lengths, with no dense copy made."""
    centre = _CENTRING * those.mean(axis=0)
    own, other = (rows @ centre - centre @ centre / 2 for rows in (these, those))
    products = these @ those.T
    dense = products if isinstance(products, np.ndarray) else products.toarray()
    return (
        dense - own[:, None] - other,
        np.maximum((these * these).sum(axis=1) - 2 * own, 0),
        np.maximum((those * those).sum(axis=1) - 2 * other, 0),
    )


# Clustering

UNSORTED = -1
# Linkage is quadratic. Beyond so many, the rest join the topic that they are most like.
_MOST_LINKED = 1000
# A neighbour weighs this many times its cosine, where the result itself weighs 1.
_NEIGHBOUR_WEIGHT = 8
# Topics are joined while their results have at least this mean cosine.
_MIN_SIMILARITY = 0.1


def _cluster(
    features: _Features, sizes: Ints, groups: int | None, most_groups: int
) -> tuple[Ints, NDArray[np.float32]]:
    """The topic of each row, and how typical of it the row is. `sizes` count its documents.

    Unless `groups` is given, a document on its own is no topic, and is `UNSORTED`.
    """
    count = len(sizes)
    # Rows come in the order of a hash, so the first are a fair sample.
    linked = features.take(np.arange(min(count, max(_MOST_LINKED, groups or 0))))
    similarities = _similarity(linked, linked)
    topics = _average_linkage(_smoothed(similarities), groups)
    if groups is None:
        topics = _largest(topics, sizes[: len(topics)], most_groups)

    members = membership(topics - UNSORTED)[1:]
    means = (members / members.sum(axis=1)[:, None]).tocsr()
    to_topics = [(means @ similarities).T]
    for start in range(len(topics), count, _MOST_LINKED):
        others = features.take(np.arange(start, min(start + _MOST_LINKED, count)))
        to_topics.append((means @ _similarity(others, linked).T).T)
        topics = np.r_[topics, to_topics[-1].argmax(axis=1)]
    return topics, np.concatenate(to_topics)[np.arange(count), topics]


def _smoothed(similarities: NDArray[np.float32]) -> NDArray[np.float32]:
    """The cosines once each result has been averaged with those most like it."""
    count = len(similarities)
    neighbours = min(round(1.3 * count**0.5), count // 4)
    others = np.maximum(similarities, 0)
    np.fill_diagonal(others, 0)
    bar = np.partition(others, -neighbours - 1, axis=1)[:, [-neighbours - 1]]
    blend = _NEIGHBOUR_WEIGHT * others * (others > bar) + np.eye(count, dtype=np.float32)
    products = blend @ similarities @ blend.T
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-9))
    return products / np.outer(lengths, lengths)


def _average_linkage(similarities: NDArray[np.float32], groups: int | None) -> Ints:
    if len(similarities) == 1:
        return np.zeros(1, np.int64)
    merges = linkage(squareform(np.maximum(1 - similarities, 0), checks=False), "average")
    if groups is None:
        return renumber(fcluster(merges, 1 - _MIN_SIMILARITY, "distance"))
    return renumber(cut_tree(merges, min(groups, len(similarities)))[:, 0])


def _largest(topics: Ints, sizes: Ints, most: int) -> Ints:
    """Renumbered, with the small ones `UNSORTED`. If all are small, they are one topic."""
    totals = np.bincount(topics, sizes)
    kept = np.argsort(-totals, kind="stable")[:most]
    kept = kept[totals[kept] > 1]
    if not len(kept):
        return np.zeros_like(topics)
    numbers = np.full(len(totals), UNSORTED)
    numbers[kept] = np.arange(len(kept))
    return numbers[topics]
