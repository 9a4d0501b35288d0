"""A weighted sample of each group's documents, so that a big group costs no more than a small."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.text.corpus import Corpus, Zone
from docgrove.engine.text.terms import Terms

# Shared out among the groups, each of which gets between these bounds.
_ROWS = 6000
_FEWEST_ROWS, _MOST_ROWS = 20, 500
_LONGEST_HEADING = 30
# A document among n of one writer, or of one thread, counts for n to the minus this.
_AUTHOR_DISCOUNT, _THREAD_DISCOUNT = 0.35, 0.65

# Each is some top-level nodes, by index. Any two are nested or apart.
Unions = Sequence[Sequence[int]]


@dataclass(frozen=True, slots=True)
class Node:
    """A group to name. `parent` is an index into the nodes, and parents come first."""

    parent: int | None
    # All corpus rows under it.
    rows: NDArray[np.int64]


class Spread(NamedTuple):
    """Of some documents: their share of a group, and of its siblings, and its share of them."""

    inside: float
    outside: float
    precision: float


@dataclass(frozen=True, slots=True)
class Sample:
    rows: NDArray[np.int64]
    # Of each node. That of a top node is the whole corpus, which comes after the nodes.
    parents: list[int]
    # What each sampled row counts for in each node, and last in the whole corpus.
    weights: csr_array
    # The languages of the rows, and beside `rows` an index into them.
    languages: list[str]
    language_of: NDArray[np.int64]

    def language(self, node: int) -> str:
        """The one that most of the node is written in."""
        rows, weights = self.of(node)
        return self.languages[np.bincount(self.language_of[rows], weights, 1).argmax()]

    def spread(self, node: int, marked: NDArray[np.bool_]) -> Spread:
        (rows, weights), (around, all_weights) = self.of(node), self.of(self.parents[node])
        own, total = float(weights @ marked[rows]), float(all_weights @ marked[around])
        size, rest = float(weights.sum()), float(all_weights.sum() - weights.sum())
        return Spread(own / (size or 1), (total - own) / max(rest, 1e-3), own / (total or 1))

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


def draw_sample(terms: Terms, nodes: Sequence[Node], unions: Unions = ()) -> Sample:
    """Samples the rows directly in each node. A parent's sample is those of all beneath it.

    The `unions` become further nodes, after the others. None is the parent of its members.
    """
    corpus, whole = terms.corpus, len(nodes) + len(unions)
    parents = [whole if node.parent is None else node.parent for node in nodes]
    for union in unions:
        wider = [(len(each), at) for at, each in enumerate(unions) if set(each) > set(union)]
        parents.append(len(nodes) + min(wider)[1] if wider else whole)
    home = np.full(len(corpus), whole)
    for index, node in enumerate(nodes):
        home[node.rows] = index
    quota = int(np.clip(_ROWS // max(1, len(np.unique(home))), _FEWEST_ROWS, _MOST_ROWS))
    own = [node.rows[home[node.rows] == index] for index, node in enumerate(nodes)]
    own.append(np.flatnonzero(home == whole))

    picks = [_pick(corpus, rows, quota) for rows in own]
    homes = np.repeat([*range(len(nodes)), whole], [len(rows) for rows, _ in picks])
    weights = np.concatenate([weights for _, weights in picks])
    direct = csr_array((weights, (homes, np.arange(len(homes)))), shape=(whole + 1, len(homes)))
    inherited = (_beneath(parents, unions) @ direct).sorted_indices()
    sampled = np.concatenate([rows for rows, _ in picks])
    languages, which = np.unique([terms.languages[row] for row in sampled], return_inverse=True)
    return Sample(sampled, parents, inherited, languages.tolist(), which)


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


def _beneath(parents: Sequence[int], unions: Unions) -> csr_array:
    """1 where the column's node is the row's node or lies under it. The root comes last."""
    root = len(parents)
    first_union = root - len(unions)
    lineages = {root: [root]}
    for index, parent in enumerate(parents[:first_union]):
        joined = [first_union + at for at, union in enumerate(unions) if index in union]
        lineages[index] = [index, *joined, *lineages[parent]]
    pairs = np.array([(above, index) for index, line in lineages.items() for above in line])
    return csr_array((np.ones(len(pairs), np.float32), pairs.T), shape=(root + 1, root + 1))
