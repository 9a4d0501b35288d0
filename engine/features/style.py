"""How documents are written, whatever they are about. It tells a contract from a news story.

The measures are those of stylometry: the rates of the commonest stop words, of punctuation, numbers
and capitals, with the length and the format.
"""

from collections.abc import Sequence

import numpy as np

from docgrove.engine.features.centroids import Labels, renumber
from docgrove.engine.features.svd import principal_axes
from docgrove.engine.features.threads import Threads
from docgrove.engine.text.corpus import BREAK, blocks, for_each
from docgrove.engine.text.forms import STOP
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import Vectors, unit_rows

_STOP_WORDS, _COMPONENTS = 200, 20
_LENGTH_WEIGHT, _FORMAT_WEIGHT = 0.1, 0.15
_SHAPES = 7


def style_vectors(terms: Terms, threads: Threads) -> tuple[Vectors, Labels]:
    """For each thread: a unit vector, and a code for its format."""
    counts = threads.members @ _count_tokens(terms)
    lengths = counts.sum(axis=1, keepdims=True) + 1
    # A letter to someone is another format than a post to all.
    names = [f"{each.format} {bool(each.recipients)}" for each in terms.corpus.details]
    formats = renumber(np.array(names))[threads.firsts]
    measures = np.hstack(
        [
            np.sqrt(counts / lengths),
            _LENGTH_WEIGHT * np.log(lengths / threads.sizes[:, None]),
            _FORMAT_WEIGHT * (formats[:, None] == np.unique(formats)),
        ],
        dtype=np.float32,
    )
    measures -= measures.sum(axis=0) / max(len(measures), 1)
    return unit_rows(measures @ principal_axes(measures, _COMPONENTS)), formats


def _count_tokens(terms: Terms) -> Vectors:
    """Rows by the commonest stop words, and then by the shapes of all other tokens."""
    corpus, width = terms.corpus, _STOP_WORDS + _SHAPES
    uses = np.zeros(len(corpus.words), dtype=np.int64)
    np.add.at(uses, corpus.tokens[terms.token_terms == STOP], 1)
    commonest = np.argsort(-uses, kind="stable")[: min(_STOP_WORDS, np.count_nonzero(uses))]
    columns = _STOP_WORDS + _shapes(corpus.words)
    columns[commonest] = np.arange(len(commonest))
    counts = np.zeros((len(corpus), width), dtype=np.float32)
    for rows, tokens, offsets in blocks(corpus.offsets):
        words, footer = corpus.tokens[tokens], terms.in_footer[tokens]
        # A footer must change nothing, and so neither may the pause that ends it.
        own = ~(footer | (np.roll(footer, 1) & (words == BREAK)))
        cells = np.repeat(np.arange(len(offsets) - 1) * width, np.diff(offsets)) + columns[words]
        counts[rows] = np.bincount(cells[own], minlength=counts[rows].size).reshape(-1, width)
    return counts


def _shapes(words: Sequence[str]) -> Labels:
    """A pause, a number, a code, one letter, in capitals, in lower case, or else capitalised."""
    lengths, is_code = for_each(len, words, int), ~for_each(str.isalpha, words)
    fits = [lengths == 0, for_each(str.isdigit, words), is_code, lengths == 1]
    cases = [for_each(str.isupper, words), for_each(str.islower, words), lengths > 0]
    return np.argmax([*fits, *cases], axis=0)
