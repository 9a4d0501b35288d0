"""What the classifier sees of a document: its words, how it opens, its people and its file name.

Terms are hashed from their spelling, so documents that are read later need no vocabulary.
"""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from docgrove.engine.features.centroids import Labels, membership
from docgrove.engine.text.corpus import BREAK, Corpus, Details, Zone, spread
from docgrove.engine.text.languages import detect_languages, stemmer, stop_words
from docgrove.engine.text.vectors import Vectors, inverse_document_frequency, weigh
from docgrove.engine.text.words import WORD, fold


class Block(IntEnum):
    """A run of `WIDTH` columns, which is brought to unit length on its own."""

    # Stems, less stop words.
    WORDS = 0
    # The title and the first lines, as stems and pairs of stems. They say what kind of thing it is.
    OPENING = 1
    # The same lines as they are typed, with capitals, punctuation and the shapes of numbers.
    LAYOUT = 2
    PEOPLE = 3
    FILE_NAME = 4


WIDTH = 1 << 18
# Each block's share in the cosine of two documents.
_SHARES = (0.4, 0.3, 0.1, 0.12, 0.08)
# In tokens: how much of a text is read, its opening, and where a word of that counts half.
READ, _OPENING, _HALF = 3000, 200, 15
# A term of one class alone weighs so much more, once it is in well over so many rows.
_GATHERED, _DOUBT = 5, 3
_LEAST_LENGTH = 12
_DIGIT, _YEAR = re.compile(r"\d"), re.compile(r"(19|20)\d\d")

Tokens = NDArray[np.bool_]


class Features:
    """The counts of a corpus, a row for each document."""

    def __init__(self, corpus: Corpus, language: str) -> None:
        self.corpus, self._language = corpus, language
        lengths = np.diff(corpus.offsets)
        places = spread(np.zeros_like(lengths), lengths)
        kept = np.flatnonzero((places < READ) | (corpus.zones > Zone.ASIDE))
        self._rows = np.repeat(np.arange(len(corpus), dtype=np.int32), lengths)[kept]
        self._places, self._zones = places[kept], corpus.zones[kept]
        self._tokens = corpus.tokens[kept]
        used = np.flatnonzero(np.bincount(self._tokens))
        typed = [_masked(corpus.words[word]) for word in used.tolist()]

        def of_tokens(values: Sequence[int]) -> np.ndarray:
            table = np.zeros(len(corpus.words), np.int64)
            table[used] = values
            return table[self._tokens]

        self._stems = of_tokens(_hashes(map(stemmer(language), typed)))
        self._typed = of_tokens(_hashes(typed))
        stops = stop_words(language)
        telling = [len(w.strip("0").encode()) > 1 and fold(w) not in stops for w in typed]
        # In a file name, "a3f9" was given by a program, and a word alone after a stop is its type.
        worded = of_tokens([(w.isalpha() or w.isdigit()) and len(w.encode()) > 2 for w in typed])
        in_name = self._zones == Zone.FILE_NAME
        stop = np.pad(in_name & (self._tokens == BREAK), 1)
        noise = in_name & ((worded == 0) | (stop[:-2] & stop[2:]))
        self._telling = (of_tokens(telling) > 0) & ~noise

    def counts(self) -> list[csr_array]:
        """For each block."""
        zones, words = self._zones, self._tokens != BREAK
        text, title = zones <= Zone.ASIDE, zones == Zone.TITLE
        opening = text & (self._places < _OPENING)
        fading = np.where(title, 0.5, 1 / (1 + self._places / _HALF)).astype(np.float32)
        people = words & ((zones == Zone.AUTHORS) | (zones == Zone.RECIPIENTS))
        return [
            self._count(self._stems, self._telling & (text | title)),
            self._count(self._stems, words & (opening | title), fading, pairs=True),
            self._count(self._typed, opening, pairs=True),
            self._count(self._stems, people),
            self._count(self._stems, self._telling & (zones == Zone.FILE_NAME)),
        ]

    def spellings(self, row: int) -> dict[int, str]:
        """The words of the row's text and file name by their columns, each as first written."""
        own = slice(*np.searchsorted(self._rows, np.array([row, row + 1], np.int32)))
        chosen = np.flatnonzero(self._telling[own])[::-1] + own.start
        blocks = np.where(self._zones[chosen] == Zone.FILE_NAME, Block.FILE_NAME, Block.WORDS)
        words = map(self.corpus.words.__getitem__, self._tokens[chosen].tolist())
        columns = (blocks * WIDTH + self._stems[chosen] % WIDTH).tolist()
        stops = stop_words(self._languages[row])
        return {
            at: word for at, word in zip(columns, words, strict=True) if fold(word) not in stops
        }

    @cached_property
    def _languages(self) -> list[str]:
        return detect_languages(self.corpus, self._language)

    def _count(
        self,
        hashes: np.ndarray,
        chosen: Tokens,
        weights: Vectors | None = None,
        pairs: bool = False,
    ) -> csr_array:
        at = np.flatnonzero(chosen)
        columns = hashes[at]
        if pairs:
            first = at[:-1][(np.diff(at) == 1) & (np.diff(self._rows[at]) == 0)]
            columns = np.append(columns, 31 * hashes[first] + (hashes[first + 1] >> 3))
            at = np.append(at, first)
        values = np.ones(len(at), np.float32) if weights is None else weights[at]
        cells = self._rows[at], (columns % WIDTH).astype(np.int32)
        return csr_array((values, cells), (len(self.corpus), WIDTH))


def term_weights(counts: csr_array, y: Labels) -> Vectors:
    """For each column its idf, raised as far as its rows gather in few of their classes `y`."""
    sizes = np.bincount(y)
    present = csr_array((np.ones_like(counts.data), counts.indices, counts.indptr), counts.shape)
    shares = membership(y, sample_weight=1 / sizes[y]) @ present
    # Simpson's index: the chance that two of a term's rows are of one class, were all of one size.
    simpson = shares.power(2).sum(axis=0) / np.maximum(shares.sum(axis=0), 1e-6) ** 2
    df = present.sum(axis=0)
    gathered = ((simpson * df - 1) / (df + _DOUBT)).clip(0, 1)
    return (inverse_document_frequency(counts) + 1) * (1 + _GATHERED * np.sqrt(gathered))


def weigh_blocks(counts: Sequence[csr_array], weights: Sequence[Vectors]) -> csr_array:
    """Side by side. A block of a few common words, such as the name "scan", stays short."""
    blocks = []
    for block, own, share in zip(counts, weights, _SHARES, strict=True):
        rows = weigh(block, "sublinear", own)
        lengths = np.sqrt(rows.power(2).sum(axis=1)).clip(_LEAST_LENGTH)
        rows.data *= np.repeat(share**0.5 / lengths, np.diff(rows.indptr))
        blocks.append(rows)
    return hstack(blocks, "csr")


def name_corpus(names: Sequence[Sequence[str]]) -> Corpus:
    """For each name, a document that says just that, its last part first, and is called so."""
    rows = [WORD.findall(" ".join(reversed(name)).replace("_", " ")) for name in names]
    words, tokens = np.unique(["", *(w for row in rows for w in 2 * row)], return_inverse=True)
    lengths = np.array([len(row) for row in rows], dtype=np.int64)
    zones = np.repeat(np.tile([Zone.OWN, Zone.FILE_NAME], len(rows)), np.repeat(lengths, 2))
    numbers, offsets = np.arange(len(rows)), np.append(0, 2 * lengths.cumsum())
    stream = tokens[1:].astype(np.uint32), zones.astype(np.uint8), offsets
    return Corpus(numbers, words.tolist(), *stream, numbers, numbers < 0, [Details()] * len(rows))


def _masked(word: str) -> str:
    """One invoice's number tells nothing, but its shape does. Folders are often named by year."""
    return word if word.isalpha() or _YEAR.fullmatch(word) else _DIGIT.sub("0", word)


def _hashes(words: Iterable[str]) -> list[int]:
    return [crc32(word.encode()) for word in words]
