"""Search results clustering: the hits of a query as a tree of named topics.

Each hit is cut down to the passages around the query's words. Long documents that use those in a
set phrase make one topic for each phrase. The cosine similarities of the others are smoothed over
the nearest neighbours, and SciPy's average linkage joins them.
Importing scikit-learn would take longer than all of that.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import cut_tree, fcluster, linkage
from scipy.sparse import csr_array, hstack
from scipy.spatial.distance import squareform

from docgrove.engine.features.centroids import membership, renumber
from docgrove.engine.labels.naming import Node, name_groups
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Group, Label, Tree
from docgrove.engine.search.collocations import find_collocations
from docgrove.engine.search.index.layout import Ints
from docgrove.engine.search.query import Phrase, parse, phrases_to_mark
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.store import Store
from docgrove.engine.text.corpus import BREAK, Corpus, Zone, spread, starts_of
from docgrove.engine.text.languages import detect_languages
from docgrove.engine.text.terms import Terms, count_terms
from docgrove.engine.text.vectors import (
    Vectors,
    unit_rows,
    weigh,
    word_vectors,
)
from docgrove.engine.text.words import fold

MOST_TOPICS = 15
# A topic with more documents than this gets subtopics at once. Others can be split on request.
_READABLE = 100
_MOST_SUBTOPICS = 5
_MOST_SENSES = 10


def cluster_results(
    store: Store,
    query: str,
    ids: Collection[int],
    groups: int | None = None,
    ontology: Ontology | None = None,
    phrases: Sequence[Phrase] = (),
) -> Tree:
    """Groups those documents by the passages around their hits. Their order does not matter.

    `phrases` are what the query stands for in this library, if it has an index to tell.
    """
    phrases = phrases or phrases_to_mark(parse(query).root)
    whole = load_corpus(store, ids)
    corpus, hits = _passages(whole, _find_hits(whole, phrases))
    # A passage is too short to show its language.
    terms = count_terms(corpus, languages=detect_languages(whole)) if len(corpus) else None
    if terms is None or not terms.counts.nnz:
        return Tree(unsorted=tuple(corpus.ids.tolist()))

    collocations = find_collocations(terms, hits)
    features = _features_of(terms, hits, collocations.counts)
    has_words = np.isin(corpus.threads, corpus.threads[np.diff(terms.counts.indptr) > 0])
    # Similarity alone would sort long documents by manual or by writer, and not by sense.
    long_rows = np.flatnonzero(has_words & (np.diff(whole.offsets) > _SNIPPET_TOKENS))
    senses = {} if groups else collocations.senses(long_rows, corpus.threads, _MOST_SENSES)
    named = sorted(senses.items(), key=lambda sense: -len(sense[1]))
    others = np.flatnonzero(has_words)
    if len(others := others[~np.isin(others, np.concatenate([[], *senses.values()]))]):
        clusters = _cluster_rows(corpus, features, others, groups, MOST_TOPICS - len(senses))
        named += [("", rows) for rows in clusters if len(rows) > 1 or not senses]

    nodes = [Node(None, rows) for _, rows in named]
    for parent, (_, rows) in enumerate(named):
        if len(rows) > _READABLE:
            parts = _cluster_rows(corpus, features, rows, None, _MOST_SUBTOPICS)
            nodes += [Node(parent, part) for part in parts if len(parts) > 1]

    asked = " ".join(word for phrase in phrases for word in phrase.words)
    labels = name_groups(terms, nodes, ontology, beside=list(senses), query=asked)
    for number, (text, _) in enumerate(named):
        if text:
            labels[number] = Label(text, labels[number].keywords)
    return _tree(corpus.ids, nodes, labels)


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

# In tokens: a document's hits share the most that it may give, each reaching so far each way.
_REACH = 12, 80
_MOST_TOKENS = 400
# A document as short as this is a passage already.
_SNIPPET_TOKENS = 80
# In so many tokens, half of the words occur once. They link no two results, and cost time.
_PRUNED_FROM = 50_000


def _find_hits(corpus: Corpus, phrases: Sequence[Phrase]) -> NDArray[np.bool_]:
    """Beside the tokens: whether each is part of one of the phrases, in any of its forms."""
    folded = np.array([fold(word) for word in corpus.words], np.dtypes.StringDType())
    ways = [way for phrase in phrases for way in phrase.ways]
    single = {words[0] for words, prefix in ways if len(words) == 1 and not prefix}
    hits = np.array([word in single for word in folded.tolist()])[corpus.tokens]
    places = np.flatnonzero(corpus.tokens != BREAK)
    tokens = corpus.tokens[places]
    for words, prefix in ways:
        if len(words) > 1 or prefix:
            starts = np.arange(len(tokens) - len(words) + 1)
            for offset, word in enumerate(words):
                may_go_on = prefix and offset == len(words) - 1
                fits = np.strings.startswith(folded, word) if may_go_on else folded == word
                starts = starts[fits[tokens[starts + offset]]]
            hits[places[starts[:, None] + np.arange(len(words))]] = True
    return hits


def _passages(corpus: Corpus, hits: NDArray[np.bool_]) -> tuple[Corpus, NDArray[np.bool_]]:
    """Each document's heading and the text near its first hits, with `hits` cut to match.

    A document with no hit in its own text gives its opening instead.
    """
    firsts, ends = corpus.offsets[:-1], corpus.offsets[1:]
    found = np.flatnonzero(hits & (corpus.zones == Zone.OWN))
    rows = np.searchsorted(ends, found, side="right")
    is_cut = np.isin(np.arange(len(corpus)), rows) & (ends - firsts > _SNIPPET_TOKENS)
    lengths = np.where(is_cut, 0, _SNIPPET_TOKENS)
    # Passages open at +1 and close at -1, so the running sum is positive inside any of them.
    reach = np.clip(_MOST_TOKENS // (2 * np.bincount(rows)[rows]), *_REACH)
    opens = np.r_[np.maximum(found - reach, firsts[rows]), firsts]
    closes = np.r_[np.minimum(found + reach, ends[rows]), np.minimum(firsts + lengths, ends)]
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
        # A folder's name would label a topic by where its hits lie, not by what they mean.
        details=[replace(each, folders=()) for each in corpus.details],
    )
    return cut, hits[kept] & (cut.tokens != BREAK)


# Features and similarity, leaving out what results share by being results

# Against the words themselves: their vectors, and the words right beside a hit.
_SIDE_WEIGHT = 0.5
# And how the hit is written: "AIDA" is seldom the opera.
_SPELLING_WEIGHT = 0.1
# How much of the results' mean is taken away. All of it would tear a dominant topic apart.
_CENTRING = 0.85


@dataclass(frozen=True, slots=True)
class _Features:
    """A row for each thread of results. A file and its copies count as one."""

    sparse: csr_array
    dense: Vectors

    def take(self, rows: Ints) -> "_Features":
        return _Features(self.sparse[rows], self.dense[rows])


def _features_of(terms: Terms, hits: NDArray[np.bool_], collocations: csr_array) -> _Features:
    token_terms = terms.token_terms
    asked_for = np.zeros(len(terms.names), np.bool_)
    asked_for[token_terms[hits & (token_terms >= 0)]] = True
    counts = terms.counts[:, np.flatnonzero(~asked_for)]
    spellings = [word for word, asked in zip(terms.spellings, asked_for, strict=True) if not asked]
    threads = membership(terms.corpus.threads)

    corpus, places = terms.corpus, np.flatnonzero(hits)
    rows = np.searchsorted(corpus.offsets, places, side="right") - 1
    cells = np.ones(len(places), np.float32), (rows, corpus.tokens[places])
    hit_spellings = csr_array(cells, (len(corpus), len(corpus.words))).sign()

    def block(values: csr_array | Vectors, weight: float) -> Any:
        return weight**0.5 * unit_rows(threads @ unit_rows(values))

    # Among so few documents a shared word is evidence, not noise, so there is no idf.
    words = weigh(counts, "sublinear", np.ones(len(spellings), np.float32))
    sparse = [
        block(words, 1),
        block(collocations.sign(), _SIDE_WEIGHT),
        block(hit_spellings, _SPELLING_WEIGHT),
    ]
    return _Features(
        hstack(sparse, format="csr"), block(words @ word_vectors(spellings), _SIDE_WEIGHT)
    )


def _similarity(these: _Features, those: _Features) -> NDArray[np.float32]:
    """These by those: cosines about the centre of `those`."""
    blocks = _products(these.sparse, those.sparse), _products(these.dense, those.dense)
    products, own, other = (one + two for one, two in zip(*blocks, strict=True))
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
_NEIGHBOURS = 15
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
    neighbours = min(_NEIGHBOURS, len(similarities) // 4)
    others = np.maximum(similarities, 0)
    np.fill_diagonal(others, 0)
    bar = np.partition(others, -neighbours - 1, axis=1)[:, [-neighbours - 1]]
    blend = others * (others > bar)
    np.fill_diagonal(blend, others.max(axis=1) + 1e-3)
    products = blend @ similarities @ blend.T
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-12))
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
