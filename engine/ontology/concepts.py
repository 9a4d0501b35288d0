"""Counts WordNet's concepts in documents, after Hotho, Staab and Stumme (2003)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array, vstack

from docgrove.engine.ontology.matrices import english_counts, links, present
from docgrove.engine.ontology.wordnet import wordnet
from docgrove.engine.text.terms import Terms

_ROWS_AT_ONCE = 2_000


@dataclass(frozen=True, slots=True)
class Concepts:
    # In rising order, one for each column of `counts`.
    synsets: list[int]
    counts: csr_array
    # The counts of the words that stand for no concept.
    other_words: csr_array


def count_concepts(terms: Terms, senses: str, levels: int | None) -> Concepts:
    """A concept also gets the counts of those up to `levels` below it, or with None of all."""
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
    synsets = np.unique(counts.indices).tolist()
    is_noun = diags_array(np.sign(np.diff(meanings.indptr)).astype(np.float32))
    return Concepts(synsets, counts[:, synsets], terms.counts - english @ is_noun)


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
