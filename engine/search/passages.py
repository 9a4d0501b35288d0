"""Cuts documents down to the passages around their hits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.search.index.runs import spread, starts_of
from docgrove.engine.search.query import Phrase
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.words import fold
from docgrove.engine.text.zones import BREAK, Zone

# In tokens: how far a passage reaches each way, and the most that a document gives in all.
_REACH = 80
_MOST_TOKENS = 300
# In so many tokens, half of the words occur once. They link no two results, and cost time.
_PRUNED_FROM = 50_000


def find_hits(corpus: Corpus, phrases: Sequence[Phrase]) -> NDArray[np.bool_]:
    """Beside the tokens: whether each is part of one of the phrases."""
    folded = np.array([fold(word) for word in corpus.words], np.dtypes.StringDType())
    places = np.flatnonzero(corpus.tokens != BREAK)
    tokens = corpus.tokens[places]
    hits = np.zeros(len(corpus.tokens), np.bool_)
    for phrase in phrases:
        starts = np.arange(len(tokens) - len(phrase.words) + 1)
        for offset, word in enumerate(phrase.words):
            may_go_on = phrase.prefix and offset == len(phrase.words) - 1
            fits = np.strings.startswith(folded, word) if may_go_on else folded == word
            starts = starts[fits[tokens[starts + offset]]]
        hits[places[starts[:, None] + np.arange(len(phrase.words))]] = True
    return hits


def passages(corpus: Corpus, hits: NDArray[np.bool_]) -> tuple[Corpus, NDArray[np.bool_]]:
    """Each document's heading and the text near its first hits, with `hits` cut to match.

    A document with no hit in its own text gives its opening instead.
    """
    firsts, ends = corpus.offsets[:-1], corpus.offsets[1:]
    found = np.flatnonzero(hits & (corpus.zones == Zone.OWN))
    rows = np.searchsorted(ends, found, side="right")
    lengths = np.where(np.isin(np.arange(len(corpus)), rows), 0, _MOST_TOKENS)
    # Passages open at +1 and close at -1, so the running sum is positive inside any of them.
    opens = np.r_[np.maximum(found - _REACH, firsts[rows]), firsts]
    closes = np.r_[np.minimum(found + _REACH, ends[rows]), np.minimum(firsts + lengths, ends)]
    size = len(hits) + 1
    depth = np.cumsum(np.bincount(opens, minlength=size) - np.bincount(closes, minlength=size))
    near = np.flatnonzero((depth[:-1] > 0) | (corpus.zones == Zone.HEADING))

    bounds = np.searchsorted(near, corpus.offsets)
    sizes = np.minimum(np.diff(bounds), _MOST_TOKENS)
    kept = near[spread(bounds[:-1], sizes)]
    tokens = corpus.tokens[kept]
    # No phrase of a label may run across a cut.
    tokens[np.diff(kept, append=-1) != 1] = BREAK
    if len(tokens) > _PRUNED_FROM:
        tokens[(np.bincount(tokens)[tokens] == 1) & ~hits[kept]] = BREAK
    used, renumbered = np.unique(np.r_[BREAK, tokens], return_inverse=True)
    cut = replace(
        corpus,
        words=[corpus.words[word] for word in used.tolist()],
        tokens=renumbered[1:].astype(np.uint32),
        zones=corpus.zones[kept],
        offsets=np.r_[starts_of(sizes), len(kept)],
    )
    return cut, hits[kept] & (cut.tokens != BREAK)
