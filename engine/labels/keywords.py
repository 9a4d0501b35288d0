"""The phrases that set a group apart: frequent in it, and rare among its siblings.

They are read from a weighted sample of its documents, so a big group costs no more than a small.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.labels.phrases import Indexes
from docgrove.engine.text.corpus import Corpus, Zone, spread
from docgrove.engine.text.terms import Terms

# Sampling

# Shared out among the groups, each of which gets between these bounds.
_ROWS = 6000
_FEWEST_ROWS, _MOST_ROWS = 20, 500
_LONGEST_HEADING = 30
# A document among n of one writer, or of one thread, counts for n to the minus this.
_AUTHOR_DISCOUNT, _THREAD_DISCOUNT = 0.35, 0.65


@dataclass(frozen=True, slots=True)
class Node:
    """A group to name. `parent` is an index into the nodes, and parents come first."""

    parent: int | None
    # All corpus rows under it, the most typical first.
    rows: NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Sample:
    rows: NDArray[np.int64]
    # What each sampled row counts for in each node, and last in the whole corpus.
    weights: csr_array
    # The languages of the rows, and beside `rows` an index into them.
    languages: list[str]
    language_of: NDArray[np.int64]

    def language(self, node: int) -> str:
        """The one that most of the node is written in."""
        rows, weights = self.of(node)
        return self.languages[np.bincount(self.language_of[rows], weights, 1).argmax()]

    def of(self, node: int) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Which of the sampled rows are under the node, in order, and their weights."""
        span = slice(*self.weights.indptr[node : node + 2])
        return self.weights.indices[span], self.weights.data[span]


def children_of(nodes: Sequence[Node]) -> defaultdict[int | None, list[int]]:
    """The indexes of each node's children. Those of None are the top nodes."""
    children = defaultdict(list)
    for index, node in enumerate(nodes):
        children[node.parent].append(index)
    return children


def draw_sample(terms: Terms, nodes: Sequence[Node]) -> Sample:
    """Samples the rows directly in each node. A parent's sample is those of all beneath it."""
    corpus, whole = terms.corpus, len(nodes)
    parents = [whole if node.parent is None else node.parent for node in nodes]
    home = np.full(len(corpus), whole)
    for index, node in enumerate(nodes):
        home[node.rows] = index
    quota = int(np.clip(_ROWS // max(1, len(np.unique(home))), _FEWEST_ROWS, _MOST_ROWS))
    own = [node.rows[home[node.rows] == index] for index, node in enumerate(nodes)]
    own.append(np.flatnonzero(home == whole))

    picks = [_pick(corpus, rows, quota) for rows in own]
    homes = np.repeat(np.arange(whole + 1), [len(rows) for rows, _ in picks])
    weights = np.concatenate([weights for _, weights in picks])
    direct = csr_array((weights, (homes, np.arange(len(homes)))), shape=(whole + 1, len(homes)))
    inherited = (_beneath(parents) @ direct).sorted_indices()
    sampled = np.concatenate([rows for rows, _ in picks])
    languages, which = np.unique([terms.languages[row] for row in sampled], return_inverse=True)
    return Sample(sampled, inherited, languages.tolist(), which)


def _pick(
    corpus: Corpus, rows: NDArray[np.int64], quota: int
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    if not corpus.repeats[rows].all():
        rows = rows[~corpus.repeats[rows]]
    size = len(rows)
    quota = max(quota, int(2 * size**0.5))
    if size > quota:
        rows = rows[np.linspace(0, size - 1, quota).astype(np.int64)]
    # One writer's pet phrase, or one long thread's subject, should not speak for the group.
    authors = [corpus.details[row].author or row for row in rows.tolist()]
    subjects = [_heading(corpus, row) or int(corpus.threads[row]) for row in rows.tolist()]
    threads = np.maximum(_repeats(subjects), _repeats(corpus.threads[rows].tolist()))
    weights = _repeats(authors) ** -_AUTHOR_DISCOUNT * threads**-_THREAD_DISCOUNT
    return rows, (weights * size / max(1, len(rows))).astype(np.float32)


def _heading(corpus: Corpus, row: int) -> bytes:
    start, end = corpus.offsets[row : row + 2].tolist()
    span = slice(start, min(end, start + _LONGEST_HEADING))
    # A heading comes first, and even an empty one has its BREAK.
    length = corpus.zones[span].tobytes().count(Zone.HEADING)
    return corpus.tokens[start : start + length].tobytes() if length > 1 else b""


def _repeats(values: Sequence[object]) -> NDArray[np.float64]:
    counts = Counter(values)
    return np.array([counts[each] for each in values], dtype=np.float64)


def _beneath(parents: Sequence[int]) -> csr_array:
    """1 where the column's node is the row's node or lies under it. The root comes last."""
    root = len(parents)
    lineages = {root: [root]}
    for index, parent in enumerate(parents):
        lineages[index] = [index, *lineages[parent]]
    pairs = np.array([(above, index) for index, line in lineages.items() for above in line])
    return csr_array((np.ones(len(pairs), np.float32), pairs.T), shape=(root + 1, root + 1))


# Keywords

_FEWEST, _FEWEST_AT_TOP, _MOST = 14, 24, 80
# A share of the documents below which a phrase might as well be absent.
_FLOOR = 0.01
# How much of the comparison is with the siblings. The rest is with the whole library.
_SIBLINGS = 0.7
# What one document's passing use of a phrase counts for. It is taken off, as chance.
_CHANCE = 0.5
# Where nothing sets a group apart, what is frequent in it must do.
_LEAST_CONTRAST = 0.05

Shares = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Keywords:
    """A group's keywords as parallel arrays, the most salient first."""

    # The ways in which the group writes each, with their shares of its uses.
    forms: list[list[tuple[float, int]]]
    # How much of the group uses it, and how much of what lies around the group, from 0 to 1.
    inside: Shares
    outside: Shares
    salience: Shares
    # The group's sampled rows by keywords: how much the row uses it.
    uses: Shares


class PhraseCounts:
    """How much each node of a tree uses each phrase."""

    def __init__(self, uses: csr_array, phrase_of: Indexes, sample: Sample) -> None:
        self._sample = sample
        by_form = (sample.weights @ uses).sorted_indices()
        sizes = sample.weights.sum(axis=1).tolist()
        self._totals = [_Totals.of(by_form, row, phrase_of, size) for row, size in enumerate(sizes)]
        self._row_starts, self._strengths = uses.indptr, uses.data
        self._phrases = phrase_of[uses.indices]
        # Scratch: the column of each phrase that is being looked up, and -1 for the rest.
        self._columns = np.full(phrase_of.max(initial=-1) + 1, -1)

    def keywords(self, nodes: Sequence[Node], index: int) -> Keywords:
        """A bigger group gets more of them."""
        own, library = self._totals[index], self._totals[-1]
        above = nodes[index].parent
        parent = library if above is None else self._totals[above]
        rows, _ = self._sample.of(index)
        fewest = _FEWEST_AT_TOP if above is None else _FEWEST
        wanted = min(max(int(4 * own.size**0.5), fewest), _MOST)
        inside = own.uses / (own.size or 1) - _CHANCE * (len(rows) - 1) / max(1, len(rows)) ** 2
        frequent = _highest(inside, 12 * wanted)
        inside = inside[frequent]
        outside = _SIBLINGS * parent.without(own, frequent)
        outside += (1 - _SIBLINGS) * library.without(own, frequent)
        contrast = np.log((inside + _FLOOR) / (outside + _FLOOR))
        salience = (inside**0.8 * np.maximum(contrast, _LEAST_CONTRAST)).astype(np.float32)
        best = _highest(salience, wanted)
        uses = self._table(rows, own.phrases[frequent[best]])
        forms = own.forms_of(frequent[best])
        return Keywords(forms, inside[best], outside[best], salience[best], uses)

    def _table(self, rows: NDArray[np.int32], phrases: Indexes) -> Shares:
        """SciPy's own indexing costs more than the rest of a small group's work."""
        starts = self._row_starts[rows]
        lengths = self._row_starts[rows + 1] - starts
        cells, owners = spread(starts, lengths), np.repeat(np.arange(len(rows)), lengths)
        self._columns[phrases] = np.arange(len(phrases))
        columns = self._columns[self._phrases[cells]]
        self._columns[phrases] = -1
        table, found = np.zeros((len(rows), len(phrases)), dtype=np.float32), columns >= 0
        table[owners[found], columns[found]] = self._strengths[cells[found]]
        return table


def _highest(values: Shares, count: int) -> Indexes:
    """Where the highest positive values are, in order, and on a tie the earliest."""
    least = np.partition(values, -count)[-count] if len(values) > count else 0
    found = np.flatnonzero((values >= least) & (values > 0))
    return found[np.argsort(-values[found], kind="stable")[:count]]


@dataclass(frozen=True, slots=True)
class _Totals:
    """How many of a node's documents use each phrase, and each form."""

    size: float
    phrases: Indexes
    uses: Shares
    # Phrase i has the forms from starts[i] up to starts[i + 1].
    starts: Indexes
    forms: Indexes
    form_uses: Shares

    @classmethod
    def of(cls, by_form: csr_array, row: int, phrase_of: Indexes, size: float) -> "_Totals":
        span = slice(*by_form.indptr[row : row + 2])
        forms, form_uses = by_form.indices[span], by_form.data[span]
        owners = phrase_of[forms]
        starts = np.flatnonzero(np.diff(owners, prepend=-1, append=-1))
        uses = np.add.reduceat(form_uses, starts[:-1])
        return cls(size, owners[starts[:-1]], uses, starts, forms, form_uses)

    def without(self, part: "_Totals", chosen: Indexes) -> Shares:
        """The share of its other documents that use those of the part's phrases."""
        uses = self.uses[np.searchsorted(self.phrases, part.phrases[chosen])] - part.uses[chosen]
        return np.maximum(uses, 0) / max(1, self.size - part.size)

    def forms_of(self, chosen: Indexes) -> list[list[tuple[float, int]]]:
        found = []
        bounds = (self.starts[chosen], self.starts[chosen + 1], self.uses[chosen])
        for start, end, total in zip(*(each.tolist() for each in bounds), strict=True):
            shares = [uses / total for uses in self.form_uses[start:end].tolist()]
            found.append(sorted(zip(shares, self.forms[start:end].tolist(), strict=True))[::-1])
        return found
