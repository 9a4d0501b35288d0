"""Turns each token into a stem, by its document's language and its neighbours."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.text.corpus import BREAK, Corpus, blocks
from docgrove.engine.text.languages import is_particle, stemmer, stop_words
from docgrove.engine.text.words import fold, is_unspaced

STOP = -1
DROPPED = -2

_UNSEEN = -3
# Anything longer is encoded data.
_LONGEST_WORD = 40


class _Forms:
    """Numbers each distinct (stem, spelling), working it out once however often it is met."""

    def __init__(self, words: Sequence[str], stemming: str) -> None:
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
        stem, stops = _stemmer(self._stemming, language), stop_words(language)
        table[unseen] = [
            self._number(self._words[key // 2], fold if key % 2 else stem, stops) for key in unseen
        ]
        forms = table[keys]
        if self._unspaced.any():
            self._pair_up(tokens, forms)
        return forms

    def _number(self, word: str, stem: Callable[[str], str], stops: frozenset[str]) -> int:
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


def stem_tokens(
    corpus: Corpus, languages: Sequence[str], stemming: str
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


def _stemmer(stemming: str, language: str) -> Callable[[str], str]:
    if stemming == "none":
        return fold
    # Porter's rules and WordNet know English alone.
    if stemming == "snowball" or language != "en":
        return stemmer(language)
    if stemming == "porter":
        from nltk.stem.porter import PorterStemmer

        porter = PorterStemmer()
        return lambda word: porter.stem(fold(word))
    from docgrove.engine.ontology.wordnet import wordnet

    return lambda word: wordnet().lemma(fold(word))
