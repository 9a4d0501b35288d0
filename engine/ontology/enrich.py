"""Applies the ontology's text settings, and the user's own concepts, to a corpus's counts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, eye_array, hstack, vstack

from docgrove.engine.ontology.mentions import count_mentions, links, with_broader
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.wordnet import wordnet
from docgrove.engine.records import Value
from docgrove.engine.settings import value
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import tfidf, unit_rows

# Starts a concept's name among the terms. It sorts after every stem.
_MARK = "\U0010ffff"
# A concept that the user took the trouble to list says more than any one word.
_OWN_WEIGHT = 4


def enrich(terms: Terms, settings: Mapping[str, Value], ontology: Ontology | None = None) -> Terms:
    """The words keep their columns, though these may be emptied, and concepts follow them.

    A concept's name is the same in every corpus, so late arrivals can be enriched by themselves.
    """
    if not terms.names:
        return terms
    words = terms
    if (similarity := value(settings, "term_similarity")) != "none":
        terms = replace(terms, counts=_compact(_spread_to_similar(words, str(similarity))))
    if (strategy := value(settings, "concepts")) != "none":
        levels = value(settings, "hypernyms")
        concepts, other_words = _count_concepts(
            words, str(value(settings, "senses")), levels if isinstance(levels, int) else None
        )
        if strategy != "add":
            kept = other_words if strategy == "replace" else csr_array(words.counts.shape)
            terms = replace(terms, counts=terms.counts.multiply(kept > 0))
        used = np.unique(concepts.indices).tolist()
        names = [wordnet().names(synset)[0] for synset in used]
        terms = _extended(terms, concepts[:, used], [f"a{each:06}" for each in used], names)
    if ontology:
        mentions = with_broader(count_mentions(words, ontology), ontology)
        used = np.unique(mentions.indices).tolist()
        names = [ontology.concepts[index].name for index in used]
        keys = [f"b{index:08} {name}" for index, name in zip(used, names, strict=True)]
        terms = _extended(terms, _OWN_WEIGHT * mentions[:, used], keys, names)
    return terms


def english_counts(terms: Terms) -> csr_array:
    """Other rows are empty: WordNet would take the German "Gift" for a present."""
    is_english = np.array([language == "en" for language in terms.languages], dtype=np.float32)
    return csr_array(diags_array(is_english) @ terms.counts)


def present(matrix: csr_array) -> csr_array:
    """1 wherever it holds a positive value."""
    return (matrix > 0).astype(np.float32)


def _extended(
    terms: Terms, counts: csr_array, keys: Sequence[str], spellings: Sequence[str]
) -> Terms:
    return replace(
        terms,
        names=[*terms.names, *(_MARK + key for key in keys)],
        spellings=[*terms.spellings, *spellings],
        counts=_compact(hstack([terms.counts, counts], format="csr")),
    )


def _compact(counts: csr_array) -> csr_array:
    """scikit-learn takes 32-bit indexes only."""
    counts.sort_indices()
    cells = (counts.data, counts.indices.astype(np.int32), counts.indptr.astype(np.int32))
    return csr_array(cells, counts.shape, dtype=np.float32)


# WordNet's concepts, after Hotho, Staab and Stumme (2003)

_ROWS_AT_ONCE = 2_000


def _count_concepts(terms: Terms, senses: str, levels: int | None) -> tuple[csr_array, csr_array]:
    """Documents by synsets, and the counts of the words that stand for none.

    A concept also gets the counts of those up to `levels` below it, or with None of all.
    """
    net, english = wordnet(), english_counts(terms)
    most = 1 if senses == "first" else None
    meanings = links([net.senses(word)[:most] for word in terms.spellings], len(net))
    counts = _in_context(english, meanings) if senses == "context" else english @ meanings
    if levels != 0:
        used = np.unique(counts.indices).tolist()
        above = [
            [each for each, steps in net.ancestors(synset).items() if steps <= (levels or steps)]
            for synset in used
        ]
        counts = counts[:, used] @ links(above, len(net))
    is_noun = diags_array(np.sign(np.diff(meanings.indptr)).astype(np.float32))
    return counts, terms.counts - english @ is_noun


def _in_context(counts: csr_array, meanings: csr_array) -> csr_array:
    """Each word counts for the sense whose direct neighbours its document uses most."""
    # A reading is one word in one sense. A word's readings are adjacent, the commonest first.
    readings = np.arange(meanings.nnz)
    shape = (meanings.shape[0], meanings.nnz)
    of_word = csr_array((meanings.data.copy(), readings, meanings.indptr.copy()), shape)
    word_of = np.repeat(np.arange(shape[0]), np.diff(meanings.indptr))
    synset_of = links(meanings.indices[:, None].tolist(), meanings.shape[1])
    witnesses = present(present(meanings @ _neighbourhoods() @ synset_of.T) - of_word)

    def choose(rows: csr_array) -> csr_array:
        uses = (rows @ of_word).sorted_indices().tocoo()
        if not uses.nnz:
            return csr_array(uses)
        support = (rows @ witnesses).sorted_indices()[uses.row, uses.col]
        words = uses.row.astype(np.int64) * shape[0] + word_of[uses.col]
        best = np.lexsort((-support, words))[np.flatnonzero(np.diff(words, prepend=-1))]
        return csr_array((uses.data[best], (uses.row[best], uses.col[best])), uses.shape)

    starts = range(0, counts.shape[0], _ROWS_AT_ONCE)
    return vstack([choose(counts[at : at + _ROWS_AT_ONCE]) @ synset_of for at in starts], "csr")


def _neighbourhoods() -> csr_array:
    """Synsets by synsets: each with itself, its hypernyms and its hyponyms."""
    up, size = wordnet().hypernym_links, len(wordnet())
    above = csr_array((np.ones(len(up.targets), np.float32), up.targets, up.starts), (size, size))
    return csr_array(above + above.T + eye_array(size, dtype=np.float32))


# Term similarity, after Jing, Zhou, Ng and Huang (2006)

# What a word counts for towards one that shares a synset with it.
_SYNONYM = 0.7
_NEAREST, _LEAST_COSINE = 5, 0.2
# Similarity is learnt from so many documents, and is towards so many of the commonest terms.
_ROWS, _COMMON = 4_000, 3_000
_CONTEXTS = 500
_TERMS_AT_ONCE = 2_000

Cosines = Callable[[slice], NDArray[np.float32]]


def _spread_to_similar(terms: Terms, source: str) -> csr_array:
    """Lets a word count towards the words like it. `source` is "wordnet" or "corpus".

    The documents become X B, where B B^T = M holds the cosines between the terms of the expanded
    counts X'. Here B is I + (M - I) / 2, the square root of M to first order, with each term's few
    nearest only. It is sparse and never negative, and its columns are still terms.
    """
    rows = np.flatnonzero(~terms.corpus.repeats)
    rows = rows[:: len(rows) // _ROWS + 1]
    sample = tfidf(terms.counts[rows])
    width = sample.shape[1]
    common = np.argsort(-np.bincount(sample.indices, minlength=width), kind="stable")[:_COMMON]
    if source == "wordnet":
        english = sample.multiply(present(english_counts(terms)[rows]))
        expanded = sample + _SYNONYM * english @ _synonyms(terms)
    else:
        expanded = sample + sample @ _alike_in_context(sample, common)
    columns = unit_rows(csr_array(expanded.T))
    targets = csr_array(columns[common].T)
    nearest = _nearest(lambda span: (columns[span] @ targets).toarray(), width, common)
    return terms.counts @ unit_rows(nearest / 2 + eye_array(width, dtype=np.float32))


def _synonyms(terms: Terms) -> csr_array:
    net = wordnet()
    meanings = links([net.likely_senses(word) for word in terms.spellings], len(net))
    return present(present(meanings @ meanings.T) - eye_array(len(terms.names), dtype=np.float32))


def _alike_in_context(sample: csr_array, common: NDArray[np.int64]) -> csr_array:
    """A term's profile is how much more than by chance it occurs with each common term."""
    by_term, contexts = csr_array(sample.T), sample[:, common[:_CONTEXTS]]
    chance = unit_rows(contexts.sum(axis=0)[None])

    def profiles(which: slice | NDArray[np.int64]) -> NDArray[np.float32]:
        return unit_rows(np.maximum(unit_rows((by_term[which] @ contexts).toarray()) - chance, 0))

    targets = profiles(common).T
    return _nearest(lambda span: profiles(span) @ targets, sample.shape[1], common)


def _nearest(cosines: Cosines, width: int, common: NDArray[np.int64]) -> csr_array:
    """Terms by terms: each one's cosine with those few of the common ones that are most like it."""
    parts = []
    for start in range(0, width, _TERMS_AT_ONCE):
        block = cosines(slice(start, start + _TERMS_AT_ONCE))
        block[np.arange(start, start + len(block))[:, None] == common] = 0
        count = min(_NEAREST, len(common))
        best = np.argpartition(block, -count, axis=1)[:, -count:]
        values = np.take_along_axis(block, best, axis=1)
        close = values >= _LEAST_COSINE
        cells = (values[close], (np.nonzero(close)[0], common[best[close]]))
        parts.append(csr_array(cells, (len(block), width), dtype=np.float32))
    return vstack(parts, "csr")
