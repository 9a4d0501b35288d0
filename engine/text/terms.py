"""Counts the terms of a corpus: its stems, less stop words, footers and what is pruned."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from docgrove.engine.records import Value
from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.settings import value
from docgrove.engine.text.corpus import BLOCK, BREAK, Corpus, Zone, blocks
from docgrove.engine.text.footers import find_footers
from docgrove.engine.text.languages import detect_languages, is_particle, stemmer, stop_words
from docgrove.engine.text.words import fold, is_unspaced

Stem = Callable[[str], str]

# In place of a token's term.
STOP, DROPPED = -1, -2
DEFAULTS: Mapping[str, Value] = MappingProxyType({})

_UNSEEN = -3
# Anything longer is encoded data.
_LONGEST_WORD = 40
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
    stemming = partial(_stemmer, value(settings, "stemmer"), lemma)
    forms, token_terms = _stem_tokens(corpus, languages, stemming)
    token_terms[footers.covered] = DROPPED
    spelling = _spellings(forms, token_terms)
    names = sorted(spelling)
    column = {name: index for index, name in enumerate(names)}
    _renumber(token_terms, np.array([column.get(stem, DROPPED) for stem, _ in forms]))
    counts = _counts(corpus, token_terms, len(names))
    spellings = [spelling[name] for name in names]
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


class _Forms:
    """Numbers each distinct (stem, spelling), working it out once however often it is met."""

    def __init__(self, words: Sequence[str], stemming: Callable[[str], Stem]) -> None:
        self.numbers: dict[tuple[str, str], int] = defaultdict(count().__next__)
        self._words = words
        self._stemming = stemming
        self._tables: dict[str, NDArray[np.int32]] = {}
        self._capitals = np.array([word.isupper() and len(word) > 1 for word in words])
        self._unspaced = np.array([not word.isascii() and is_unspaced(word) for word in words])
        self._paired = self._unspaced.copy()
        self._paired[self._unspaced] = [
            not is_particle(words[index]) for index in np.flatnonzero(self._unspaced).tolist()
        ]

    def of_words(self, tokens: np.ndarray, language: str) -> NDArray[np.int32]:
        # A word in capitals is an acronym, unless its neighbours show that it is only shouted.
        capitals = np.pad(self._capitals[tokens], 1)
        keys = 2 * tokens.astype(np.intp) + (capitals[1:-1] & ~capitals[:-2] & ~capitals[2:])
        if language not in self._tables:
            self._tables[language] = np.full(2 * len(self._words), _UNSEEN, dtype=np.int32)
        table = self._tables[language]
        wanted = np.zeros(len(table), dtype=bool)
        wanted[keys] = True
        unseen = np.flatnonzero(wanted & (table == _UNSEEN)).tolist()
        stem, stops = self._stemming(language), stop_words(language)
        table[unseen] = [
            self._number(self._words[key // 2], fold if key % 2 else stem, stops) for key in unseen
        ]
        forms = table[keys]
        if self._unspaced.any():
            self._pair_up(tokens, forms)
        return forms

    def _number(self, word: str, stem: Stem, stops: frozenset[str]) -> int:
        if not (word.isalpha() or _is_name(word)) or len(word) > _LONGEST_WORD:
            return DROPPED
        if len(word) == 1 or fold(word) in stops:
            return STOP
        return self.numbers[stem(word), word]

    def _pair_up(self, tokens: np.ndarray, forms: NDArray[np.int32]) -> None:
        """Unspaced text has a term for each two neighbours, and for a character on its own."""
        paired = np.pad(self._paired[tokens], 1)
        here, before, after = paired[1:-1], paired[:-2], paired[2:]
        forms[here] = DROPPED
        starts = np.flatnonzero(here & (after | ~before))
        seconds = np.where(after[starts], np.pad(tokens, (0, 1))[starts + 1], BREAK)
        size, stops = len(self._words), stop_words("zh")
        pairs, which = np.unique(tokens[starts].astype(int) * size + seconds, return_inverse=True)
        texts = [self._words[pair // size] + self._words[pair % size] for pair in pairs.tolist()]
        numbers = [STOP if text in stops else self.numbers[text, text] for text in texts]
        forms[starts] = np.array(numbers, dtype=np.int32)[which]


def _stem_tokens(
    corpus: Corpus, languages: Sequence[str], stemming: Callable[[str], Stem]
) -> tuple[list[tuple[str, str]], NDArray[np.int32]]:
    """The distinct (stem, spelling) pairs, and for each token its pair, STOP or DROPPED."""
    forms = _Forms(corpus.words, stemming)
    token_forms = np.empty(len(corpus.tokens), dtype=np.int32)
    codes, row_codes = np.unique(languages, return_inverse=True)
    for rows, tokens, offsets in blocks(corpus.offsets):
        token_codes = np.repeat(row_codes[rows], np.diff(offsets))
        for code in np.unique(row_codes[rows]):
            own = token_codes == code
            token_forms[tokens][own] = forms.of_words(corpus.tokens[tokens][own], str(codes[code]))
    return list(forms.numbers), token_forms


def _is_name(word: str) -> bool:
    """Whether a token with digits or signs is a word, as "MP3" and "C++" are, or a code."""
    digits = sum(map(str.isdigit, word))
    return word[:1].isalpha() and (digits == 0 or (digits <= 3 and len(word) <= 8))


def _stemmer(stemming: Value, lemma: Stem | None, language: str) -> Stem:
    if stemming == "none":
        return fold
    # Porter's rules and WordNet know English alone.
    if stemming == "snowball" or language != "en":
        return stemmer(language)
    if stemming == "porter":
        from nltk.stem.porter import PorterStemmer

        porter = PorterStemmer()
        return lambda word: porter.stem(fold(word))
    if lemma is None:
        raise ValueError("The wordnet stemmer needs a lemma function.")
    return lambda word: lemma(fold(word))
