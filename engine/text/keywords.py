"""Words that the user typed, as a document."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from docgrove.engine.text.corpus import Corpus, Details
from docgrove.engine.text.words import WORD
from docgrove.engine.text.zones import Zone


def keyword_corpus(keywords: Sequence[str]) -> Corpus:
    """One row, with a break after each keyword."""
    typed = [unicodedata.normalize("NFKC", keyword) for keyword in keywords]
    stream = ["", *(word for keyword in typed for word in [*WORD.findall(keyword), ""])]
    words, tokens = np.unique(stream, return_inverse=True)
    zones = np.full(len(tokens), Zone.OWN, dtype=np.uint8)
    row, offsets = np.zeros(1, dtype=np.int64), np.array([0, len(tokens)])
    return Corpus(
        row, words.tolist(), tokens.astype(np.uint32), zones, offsets, row, row > 0, [Details()]
    )
