"""Finds the form of each token: its stem and spelling. Each distinct word is worked out once."""

from collections.abc import Callable, Sequence
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.text.corpus import BREAK, Corpus, blocks, for_each
from docgrove.engine.text.languages import is_particle, stop_words
from docgrove.engine.text.words import fold_all, is_unspaced

# In place of a token's form or term.
STOP, DROPPED = -1, -2

_UNSEEN = -3
# Anything longer is encoded data.
_LONGEST_WORD = 40

Numbers = NDArray[np.int32]


class Forms:
    """Numbers them as they are met. `stems` is given words and their language."""

    def __init__(self, words: Sequence[str], stems: Callable[[list[str], str], list[str]]) -> None:
        self._words, self._stems_of = words, stems
        self._stems: list[str] = []
        self._spellings: list[str] = []
        self._tables: dict[str, Numbers] = {}
        self._pairs: dict[str, int] = {}
        lengths, is_plain = for_each(len, words, np.int64), for_each(str.isalpha, words)
        is_plain[~is_plain] = [_is_name(word) for word in compress(words, (~is_plain).tolist())]
        self._is_word, self._is_single = is_plain & (lengths <= _LONGEST_WORD), lengths == 1
        self._capitals = for_each(str.isupper, words) & ~self._is_single
        self._unspaced = np.zeros(len(words), dtype=bool)
        self._paired = self._unspaced.copy()
        for index in np.flatnonzero(~for_each(str.isascii, words)).tolist():
            if is_unspaced(words[index]):
                self._unspaced[index], self._paired[index] = True, not is_particle(words[index])

    def __len__(self) -> int:
        return len(self._stems)

    def of_tokens(self, corpus: Corpus, languages: Sequence[str]) -> Numbers:
        """For each token: its form, STOP or DROPPED."""
        forms = np.empty(len(corpus.tokens), dtype=np.int32)
        codes, row_codes = np.unique(languages, return_inverse=True)
        for rows, tokens, offsets in blocks(corpus.offsets):
            token_codes = np.repeat(row_codes[rows], np.diff(offsets))
            for code in np.unique(row_codes[rows]):
                own = token_codes == code
                forms[tokens][own] = self._of_words(corpus.tokens[tokens][own], str(codes[code]))
        return forms

    def terms(self, uses: NDArray[np.int64]) -> tuple[list[str], list[str], NDArray[np.int64]]:
        """The stems in use, sorted, the commonest spelling of each, and each form's stem."""
        used = np.flatnonzero(uses)
        stems = list(compress(self._stems, uses.tolist()))
        words = list(compress(self._spellings, uses.tolist()))
        names = sorted(set(stems))
        places = np.full(len(self), DROPPED)
        places[used] = for_each(dict(zip(names, count())).__getitem__, stems, np.int64)
        # One spelling may have been met in two languages.
        ordered = sorted(set(words))
        ranks = for_each(dict(zip(ordered, count())).__getitem__, words, np.int64)
        pairs, which = np.unique(places[used] * len(ordered) + ranks, return_inverse=True)
        # Any word has capitals in a title or at the start of a sentence; only a name always does.
        votes = np.bincount(which, uses[used] * np.where(for_each(str.islower, words), 3, 1))
        owners, ranks = np.divmod(pairs, max(len(ordered), 1))
        best = np.lexsort((votes, owners))[np.diff(owners, append=-1) != 0]
        return names, [ordered[rank] for rank in ranks[best].tolist()], places

    def _of_words(self, tokens: np.ndarray, language: str) -> Numbers:
        # A word in capitals is an acronym, unless its neighbours show that it is only shouted.
        capitals = np.pad(self._capitals[tokens], 1)
        keys = 2 * tokens.astype(np.intp) + (capitals[1:-1] & ~capitals[:-2] & ~capitals[2:])
        if language not in self._tables:
            self._tables[language] = np.where(self._is_word, _UNSEEN, DROPPED).repeat(2).astype("i")
        table = self._tables[language]
        wanted = np.zeros(len(table), dtype=bool)
        wanted[keys] = True
        unseen = np.flatnonzero(wanted & (table == _UNSEEN))
        for is_acronym in (False, True):
            some = unseen[unseen % 2 == is_acronym]
            table[some] = self._number(some // 2, language, is_acronym)
        forms = table[keys]
        if self._unspaced.any():
            self._pair_up(tokens, forms)
        return forms

    def _number(self, indexes: np.ndarray, language: str, are_acronyms: bool) -> np.ndarray:
        words = [self._words[index] for index in indexes.tolist()]
        is_stop = for_each(stop_words(language).__contains__, fold_all(words))
        is_term = ~is_stop & ~self._is_single[indexes]
        numbers = np.where(is_term, len(self) - 1 + is_term.cumsum(), STOP)
        words = list(compress(words, is_term.tolist()))
        self._stems += fold_all(words) if are_acronyms else self._stems_of(words, language)
        self._spellings += words
        return numbers

    def _pair_up(self, tokens: np.ndarray, forms: Numbers) -> None:
        """Unspaced text has a term for each two neighbours, and for a character on its own."""
        paired = np.pad(self._paired[tokens], 1)
        here, before, after = paired[1:-1], paired[:-2], paired[2:]
        forms[here] = DROPPED
        starts = np.flatnonzero(here & (after | ~before))
        seconds = np.where(after[starts], np.pad(tokens, (0, 1))[starts + 1], BREAK)
        size, stops = len(self._words), stop_words("zh")
        pairs, which = np.unique(tokens[starts].astype(int) * size + seconds, return_inverse=True)
        texts = [self._words[pair // size] + self._words[pair % size] for pair in pairs.tolist()]
        new = [text for text in texts if text not in self._pairs and text not in stops]
        self._pairs.update(zip(new, count(len(self))))
        self._stems += new
        self._spellings += new
        forms[starts] = np.array([self._pairs.get(text, STOP) for text in texts], np.int32)[which]


def _is_name(word: str) -> bool:
    """Whether a token with digits or signs is a word, as "MP3" and "C++" are, or a code."""
    if not word[:1].isalpha():
        return False
    digits = sum(map(str.isdigit, word))
    return digits == 0 or (digits <= 3 and len(word) <= 8)
