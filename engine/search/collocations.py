"""The words right beside a query's hits, which tell its senses apart and name them.

A word keeps to one sense in one collocation (Yarowsky 1993): "advisory lock", "lock file".
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.features.centroids import membership
from docgrove.engine.ontology.wordnet import Part, wordnet
from docgrove.engine.search.index.layout import Ints
from docgrove.engine.text.corpus import BREAK
from docgrove.engine.text.forms import STOP
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.words import is_unspaced

# A set phrase is one that a document uses for this share of its hits, as do some other documents.
_LEAST_SHARE = 0.125
_LEAST_THREADS = 3

# Some words as they were written, and the word before them if that is no stop word.
Use = tuple[tuple[str, ...], str]


@dataclass(frozen=True, slots=True)
class Collocations:
    # Documents by collocations.
    counts: csr_array
    # For each document, how many hits it has.
    hits: Ints
    # For each collocation: how it is written, and whether its word stands before the hit.
    uses: Sequence[tuple[Counter[Use], bool]]

    def senses(self, rows: Ints, threads: Ints, most: int) -> dict[str, Ints]:
        """Set phrases, each with those of the rows whose threads use it more than any other."""
        counts = membership(threads)[:, rows] @ self.counts[rows]
        hits = np.bincount(threads[rows], self.hits[rows], counts.shape[0])
        counts.data *= counts.data >= _LEAST_SHARE * np.repeat(hits, np.diff(counts.indptr))
        # Words that meet once in each document may do so by chance.
        is_repeated = np.bincount(counts.indices, counts.data > 1, counts.shape[1]) > 0
        spread = counts.sign().sum(axis=0) * is_repeated
        # The rarest come first and win a tie, since they say more.
        common = [x for x in np.argsort(spread, kind="stable") if spread[x] >= _LEAST_THREADS]
        labels = {label: column for column in common if (label := _label(*self.uses[column]))}
        names, table = list(labels), counts[:, list(labels.values())].toarray()
        while names:
            chosen = np.where(table.any(axis=1), table.argmax(axis=1), -1)
            sizes = np.bincount(chosen + 1, minlength=len(names) + 1)[1:]
            if len(names) <= most and sizes.min() >= _LEAST_THREADS:
                return {name: np.flatnonzero(chosen[threads] == n) for n, name in enumerate(names)}
            # The smallest gives its documents up to the others.
            del names[sizes.argmin()]
            table = np.delete(table, sizes.argmin(), axis=1)
        return {}


def find_collocations(terms: Terms, hits: NDArray[np.bool_]) -> Collocations:
    """The word before each run of hits, and the word after. `hits` is beside the tokens."""
    corpus, tokens = terms.corpus, terms.corpus.tokens
    # Every document ends in a BREAK, so a neighbour is inside it or tells nothing.
    telling = np.append((tokens != BREAK) & (terms.token_terms != STOP), False)
    runs = np.flatnonzero(np.diff(hits, prepend=False, append=False)).reshape(-1, 2)
    # The "of" in "Out of Control" is a hit only inside the name.
    before = np.append(0, np.cumsum(telling))
    runs = runs[before[runs[:, 1]] > before[runs[:, 0]]]
    rows = np.searchsorted(corpus.offsets, runs[:, 0], side="right") - 1
    columns: dict[tuple[bool, int | str], int] = {}
    uses: dict[int, Counter[Use]] = defaultdict(Counter)
    cells = []
    for row, (start, end) in zip(rows.tolist(), runs.tolist(), strict=True):
        for beside in filter(telling.__getitem__, (start - 1, end)):
            term, word = int(terms.token_terms[beside]), corpus.words[tokens[beside]]
            column = columns.setdefault((beside < start, term if term >= 0 else word), len(columns))
            cells.append((row, column))
            words = tuple(
                corpus.words[x] for x in tokens[min(start, beside) : max(end, beside + 1)]
            )
            is_longer = beside < start and telling[beside - 1]
            uses[column][words, corpus.words[tokens[beside - 1]] if is_longer else ""] += 1
    where = tuple(np.array(cells, np.int64).reshape(-1, 2).T)
    counts = csr_array((np.ones(len(cells), np.float32), where), (len(corpus), len(columns)))
    sides = [(uses[column], is_before) for (is_before, _), column in columns.items()]
    return Collocations(counts, np.bincount(rows, minlength=len(corpus)), sides)


def _label(uses: Counter[Use], is_before: bool) -> str | None:
    """None unless it is a noun phrase that can stand alone, as "level lock" cannot."""
    spellings, before = Counter[tuple[str, ...]](), Counter[str]()
    for (words, word), count in uses.items():
        # Any word has capitals in a heading, and only a name always does.
        spellings[words] += count * (4 if "".join(words).islower() else 1)
        before[word] += count
    ((words, _),), ((word, count),) = spellings.most_common(1), before.most_common(1)
    if any(len(each) < 2 or each[0].isdigit() or is_unspaced(each) for each in words):
        return None
    # WordNet lacks names and jargon, which pass. "Acquire lock" and "lock held" do not.
    first, head = wordnet().uses(words[0]), wordnet().uses(words[-1])
    if any(head) and not head[Part.NOUN]:
        return None
    if is_before and 2 * (first[Part.NOUN] + first[Part.ADJECTIVE]) < max(first):
        return None
    if word.isalpha() and 2 * count > uses.total():
        words = (word, *words)
    elif 4 * before[""] < uses.total() and first[Part.NOUN] == max(first):
        return None
    # A manual sets its keywords in capitals, which a label does without.
    is_shouted = [each.isupper() and len(each) > 4 and any(wordnet().uses(each)) for each in words]
    text = " ".join(x.lower() if lower else x for x, lower in zip(words, is_shouted, strict=True))
    return text[0].upper() + text[1:]
