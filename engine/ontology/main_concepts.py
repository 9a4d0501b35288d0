"""The one concept that each document is most about.

`families` adds up the rows that must stay together. The answer has a concept for each, or -1.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from docgrove.engine.ontology.broader import is_vague
from docgrove.engine.ontology.matrices import english_counts, highest_in_rows, present
from docgrove.engine.ontology.mentions import count_mentions, with_broader
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.senses import choose_senses, noun_share, senses_as_spelt
from docgrove.engine.ontology.wordnet import Kind, wordnet
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import tfidf, unit_rows, weigh, word_vectors

_LEAST_NOUN_SHARE = 0.6
_CONTENDERS = 12
_ROWS_AT_ONCE = 5_000


def main_own_concepts(terms: Terms, ontology: Ontology, families: csr_array) -> NDArray[np.int64]:
    """From the top, down the branch that the document mentions most, as far as that goes."""
    weights = with_broader(weigh(families @ count_mentions(terms, ontology), "sublinear"), ontology)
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


def main_synsets(terms: Terms, families: csr_array) -> NDArray[np.int64]:
    """Its most telling noun, in the sense that fits the documents that share that noun."""
    weights = tfidf(families @ english_counts(terms))
    if not weights.nnz:
        return np.full(weights.shape[0], -1)
    vectors = word_vectors(terms.spellings)
    # A noun that many documents share makes a better folder than one document's oddity.
    spread = np.log1p(np.bincount(weights.indices, minlength=len(vectors)), dtype=np.float32)
    worth = diags_array(spread * [_names_a_subject(word) for word in terms.spellings])
    units, contexts = unit_rows(vectors), np.zeros_like(vectors)
    nouns = np.full(weights.shape[0], -1)
    for start in range(0, len(nouns), _ROWS_AT_ONCE):
        rows = weights[start : start + _ROWS_AT_ONCE]
        centres = unit_rows(rows @ vectors)
        contenders = highest_in_rows(csr_array(rows @ worth), _CONTENDERS).tocoo()
        closeness = np.einsum("ij,ij->i", centres[contenders.row], units[contenders.col])
        contenders.data *= np.maximum(closeness, 0.01)
        best = highest_in_rows(csr_array(contenders), 1)
        nouns[start + best.tocoo().row] = best.indices
        contexts += present(best).T @ centres
    used = np.unique(nouns[nouns >= 0])
    senses = choose_senses([terms.spellings[noun] for noun in used], unit_rows(contexts[used]))
    synsets = np.full(len(vectors) + 1, -1)
    synsets[used] = [sense[0] if sense else -1 for sense in senses]
    return synsets[nouns]


def _names_a_subject(word: str) -> bool:
    likeliest = next(iter(senses_as_spelt(word)), None) if len(word) > 2 else None
    if likeliest is None or is_vague(likeliest):
        return False
    if wordnet().kinds[likeliest] in (Kind.QUANTITY, Kind.TIME):
        return False
    return noun_share(word) >= _LEAST_NOUN_SHARE
