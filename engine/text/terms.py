"""Counts the terms of a corpus: its stems, less stop words, footers and what is pruned."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from docgrove.engine.records import Value
from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.settings import value
from docgrove.engine.text.corpus import BLOCK, Corpus, Zone, blocks
from docgrove.engine.text.footers import find_footers
from docgrove.engine.text.languages import detect_languages
from docgrove.engine.text.stems import DROPPED, STOP, stem_tokens

__all__ = ["DEFAULTS", "DROPPED", "STOP", "Terms", "count_terms", "tally_terms"]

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


def count_terms(corpus: Corpus, settings: Mapping[str, Value] = DEFAULTS) -> Terms:
    terms = tally_terms(corpus, str(value(settings, "stemmer")))
    kept = _kept(terms, settings)
    _renumber(terms.token_terms, np.where(kept, kept.cumsum() - 1, DROPPED))
    columns = np.flatnonzero(kept).tolist()
    names = [terms.names[column] for column in columns]
    spellings = [terms.spellings[column] for column in columns]
    counts = terms.counts[:, columns]
    return Terms(
        corpus, names, spellings, counts, terms.token_terms, terms.languages, terms.footers
    )


def tally_terms(
    corpus: Corpus,
    stemming: str,
    usual_language: str | None = None,
    known_footers: NDArray[np.uint64] | None = None,
) -> Terms:
    """With no pruning. Late arrivals are too few to show the library's language and footers."""
    languages = detect_languages(corpus, usual_language)
    footers = find_footers(corpus, known_footers)
    forms, token_terms = stem_tokens(corpus, languages, stemming)
    token_terms[footers.covered] = DROPPED
    spelling = _spellings(forms, token_terms)
    names = sorted(spelling)
    column = {name: index for index, name in enumerate(names)}
    _renumber(token_terms, np.array([column.get(stem, DROPPED) for stem, _ in forms]))
    counts = _counts(corpus, token_terms, len(names))
    spellings = [spelling[name] for name in names]
    return Terms(corpus, names, spellings, counts, token_terms, languages, footers.hashes)


def _spellings(forms: list[tuple[str, str]], token_forms: NDArray[np.int32]) -> dict[str, str]:
    uses = _uses(token_forms, len(forms))
    best: dict[str, tuple[int, str]] = {}
    for (stem, word), used in zip(forms, uses.tolist(), strict=True):
        # Any word has capitals in a title or at the start of a sentence; only a name always does.
        rank = (used * (3 if word.islower() else 1), word)
        if used and rank > best.get(stem, (0, "")):
            best[stem] = rank
    return {stem: word for stem, (_, word) in best.items()}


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
    spread = _uses(terms.counts.indices[np.repeat(counted, np.diff(terms.counts.indptr))], width)
    uses = _uses(terms.token_terms, width)
    kept = np.ones(width, dtype=bool)
    for key, found in {"min_df": spread, "max_df": spread, "min_tf": uses, "max_tf": uses}.items():
        if isinstance(limit := value(settings, key), int | float):
            bound = limit * documents if isinstance(limit, float) else limit
            kept &= found >= bound if key.startswith("min") else found <= bound
            if width and not kept.any():
                raise WrongCall(f"A {key} of {limit} leaves no words to group by.")
    if value(settings, "min_df") is None:
        common = kept & (spread > np.searchsorted(_PRUNED_FROM, documents, side="right"))
        common[np.argsort(-spread * common, kind="stable")[_MOST_TERMS:]] = False
        return common if common.any() else kept
    return kept
