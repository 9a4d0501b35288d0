"""Counts the terms of a corpus: its stems, less stop words, footers and what is pruned."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from docgrove.engine.records import Value
from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.settings import value
from docgrove.engine.text.corpus import BLOCK, BREAK, Corpus, Zone, blocks
from docgrove.engine.text.footers import find_footers
from docgrove.engine.text.forms import DROPPED, STOP, Forms
from docgrove.engine.text.languages import detect_languages, stem_all
from docgrove.engine.text.words import fold_all

Stem = Callable[[str], str]

DEFAULTS: Mapping[str, Value] = MappingProxyType({})

_HEADING_WEIGHT = 2
# From so many documents on, a term must be in two of them, and then in three.
_PRUNED_FROM = (1_000, 5_000)
# The commonest terms that are kept in a vast library.
_MOST_TERMS = 100_000


@dataclass(frozen=True, slots=True)
class Terms:
    corpus: Corpus
    # Stems, sorted, and the commonest natural spelling of each.
    names: list[str]
    spellings: list[str]
    # Rows by terms, with a heading's words weighted up.
    counts: csr_array
    # Beside corpus.tokens: a term, STOP or DROPPED. In unspaced text, the pair that starts there.
    token_terms: NDArray[np.int32]
    languages: list[str]
    # Hashes of the passages that were left out as footers.
    footers: NDArray[np.uint64]
    # Beside corpus.tokens: whether it is in one of them.
    in_footer: NDArray[np.bool_]


def count_terms(
    corpus: Corpus,
    settings: Mapping[str, Value] = DEFAULTS,
    lemma: Stem | None = None,
    languages: list[str] | None = None,
) -> Terms:
    """`lemma` is WordNet's look-up, for that choice of stemmer. Excerpts need `languages`."""
    terms = count_unpruned(corpus, settings, lemma, languages=languages)
    kept = _kept(terms, settings)
    _renumber(terms.token_terms, np.where(kept, kept.cumsum() - 1, DROPPED))
    columns = np.flatnonzero(kept).tolist()
    names = [terms.names[column] for column in columns]
    spellings = [terms.spellings[column] for column in columns]
    return replace(terms, names=names, spellings=spellings, counts=terms.counts[:, columns])


def count_unpruned(
    corpus: Corpus,
    settings: Mapping[str, Value],
    lemma: Stem | None,
    usual_language: str | None = None,
    known_footers: NDArray[np.uint64] | None = None,
    languages: list[str] | None = None,
) -> Terms:
    """Late arrivals are too few to show the library's language and footers."""
    languages = languages or detect_languages(corpus, usual_language)
    footers = find_footers(corpus, known_footers)
    forms = Forms(corpus.words, partial(_stems, value(settings, "stemmer"), lemma))
    token_terms = forms.of_tokens(corpus, languages)
    token_terms[footers.covered] = DROPPED
    names, spellings, columns = forms.terms(_uses(token_terms, len(forms)))
    _renumber(token_terms, columns)
    counts = _counts(corpus, token_terms, len(names))
    return Terms(
        corpus, names, spellings, counts, token_terms, languages, footers.hashes, footers.covered
    )


def count_openings(terms: Terms, n_words: int) -> csr_array:
    """Like `terms.counts`, of each row's headings and first words alone. A footer is not one."""
    corpus, token_terms = terms.corpus, terms.token_terms.copy()
    for _, tokens, offsets in blocks(corpus.offsets):
        places = np.append(
            0, ((corpus.tokens[tokens] != BREAK) & ~terms.in_footer[tokens]).cumsum()
        )
        late = places[1:] - np.repeat(places[offsets[:-1]], np.diff(offsets)) > n_words
        token_terms[tokens][late & (corpus.zones[tokens] != Zone.HEADING)] = DROPPED
    # The settings may have replaced some words by concepts.
    return _counts(corpus, token_terms, len(terms.names)).minimum(terms.counts)


def _uses(token_terms: NDArray[np.int32], width: int) -> NDArray[np.int64]:
    # STOP and DROPPED are counted too, in two spare places at the end.
    uses = np.zeros(width + 2, dtype=np.int64)
    np.add.at(uses, token_terms, 1)
    return uses[:width]


def _renumber(token_terms: NDArray[np.int32], numbers: np.ndarray) -> None:
    """In place. STOP and DROPPED index the table from its end, where they find themselves."""
    table = np.append(numbers, [DROPPED, STOP]).astype(np.int32)
    for stretch in np.array_split(token_terms, len(token_terms) // BLOCK + 1):
        stretch[:] = table[stretch]


def _counts(corpus: Corpus, token_terms: NDArray[np.int32], width: int) -> csr_array:
    parts = [csr_array((0, width), dtype=np.float32)]
    for _, tokens, offsets in blocks(corpus.offsets):
        used = np.flatnonzero(token_terms[tokens] >= 0)
        weights = np.where(corpus.zones[tokens][used] == Zone.HEADING, _HEADING_WEIGHT, 1)
        starts = np.searchsorted(used, offsets).astype(np.int32)
        cells = (weights.astype(np.float32), token_terms[tokens][used], starts)
        parts.append(csr_array(cells, (len(offsets) - 1, width)))
        parts[-1].sum_duplicates()
        # The sums are still a view of arrays with a cell for every token.
        parts[-1] = parts[-1].copy()
    return vstack(parts, format="csr")


def _kept(terms: Terms, settings: Mapping[str, Value]) -> NDArray[np.bool_]:
    counted, width = ~terms.corpus.repeats, len(terms.names)
    documents = counted.sum()
    df = _uses(terms.counts.indices[np.repeat(counted, np.diff(terms.counts.indptr))], width)
    uses = _uses(terms.token_terms, width)
    kept = np.ones(width, dtype=bool)
    for key, found in {"min_df": df, "max_df": df, "min_tf": uses, "max_tf": uses}.items():
        if isinstance(limit := value(settings, key), int | float):
            bound = limit * documents if isinstance(limit, float) else limit
            kept &= found >= bound if key.startswith("min") else found <= bound
            if width and not kept.any():
                raise WrongCall(f"A {key} of {limit} leaves no words to group by.")
    if value(settings, "min_df") is None:
        common = kept & (df > np.searchsorted(_PRUNED_FROM, documents, side="right"))
        common[np.argsort(-df * common, kind="stable")[_MOST_TERMS:]] = False
        return common if common.any() else kept
    return kept


def _stems(stemming: Value, lemma: Stem | None, words: list[str], language: str) -> list[str]:
    if stemming == "none":
        return fold_all(words)
    # Porter's rules and WordNet know English alone.
    if stemming == "snowball" or language != "en":
        return stem_all(words, language)
    if stemming == "porter":
        from nltk.stem.porter import PorterStemmer

        return list(map(PorterStemmer().stem, fold_all(words)))
    if lemma is None:
        raise ValueError("The wordnet stemmer needs a lemma function.")
    return list(map(lemma, fold_all(words)))
