"""The classifier behind folder suggestions and taught groups: ridge regression on a linear kernel.

Solved in the dual, its cost follows the number of examples and hardly that of the classes, so a
thousand folders of one document each take no longer than ten of a hundred.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice, pairwise
from statistics import mode

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array, vstack
from scipy.special import softmax

from docgrove.engine.classify.features import (
    WIDTH,
    Block,
    Features,
    name_corpus,
    term_weights,
    weigh_blocks,
)
from docgrove.engine.features.centroids import Labels, membership, renumber
from docgrove.engine.text.corpus import Corpus
from docgrove.engine.text.languages import detect_languages
from docgrove.engine.text.vectors import Vectors
from docgrove.importers.mail.addresses import split_person

# A class's own names from the top down, as in ("Finance", "Tax").
Name = Sequence[str]

# The kernel has a cell for every two examples.
MOST_EXAMPLES = 3000
# From this probability on, about 96 guesses in 100 are right.
SURE = 0.92

_ALPHA = 0.3
# From scores to log odds.
_SHARPNESS = 12
# A row's scores add up to about 1 if it is like the examples. "None of them" scores a share of what
# they lack: a larger one among few classes, which have learnt less of what is common to all texts.
_LACK, _LACK_AMONG_FEW, _LEAST_NONE = 0.2, 1.8, 0.1
# What the logarithm of its size weighs for a class below the top level.
_PRIOR = 0.3
# A term in more than this share of the examples is quicker to multiply as a dense column.
_DENSE = 1 / 16
_FOLDS, _LANGUAGE_FROM = 4, 100


class Classifier:
    """`y` is the class of each row of `examples`. A class's name counts as one more example."""

    def __init__(self, examples: Corpus, y: Labels, names: Sequence[Name]) -> None:
        self.ids = examples.ids
        self._language = _usual_language(examples)
        self._examples = Features(examples, self._language)
        parts = self._examples.counts(), Features(name_corpus(names), self._language).counts()
        self._counts = [vstack(pair, "csr") for pair in zip(*parts, strict=True)]
        self._y = np.append(y, np.arange(len(names)))
        self._levels = _levels(names)
        self._ridge = _Ridge(self._counts, self._y)

    def predict(self, corpus: Corpus) -> "Prediction":
        features = Features(corpus, self._language)
        rows = weigh_blocks(features.counts(), self._ridge.weights)
        return Prediction(self._log_odds(self._ridge.scores(rows)), features, rows, self._ridge)

    def cross_validate(self) -> "Prediction":
        """For the examples themselves, each by a model that was made without it."""
        count = len(self._examples.corpus)
        folds = np.full(len(self._y), -1)
        folds[np.argsort(self._y[:count], kind="stable")] = np.arange(count) % _FOLDS
        scores = np.zeros((count, self._y.max() + 1), np.float32)
        for fold in range(min(_FOLDS, count)):
            held, others = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
            ridge = _Ridge([block[others] for block in self._counts], self._y[others])
            rows = weigh_blocks([block[held] for block in self._counts], ridge.weights)
            scores[held] = ridge.scores(rows)
        return Prediction(self._log_odds(scores), self._examples, self._ridge.rows, self._ridge)

    def _log_odds(self, scores: Vectors) -> Vectors:
        """A hierarchical softmax: first between the top-level names, then within each."""
        tops, sizes = self._levels[0], np.bincount(self._y)
        odds = _SHARPNESS * (scores @ membership(tops).T)[:, tops]
        for above, nodes in pairwise(self._levels):
            members = membership(nodes)
            chances = np.exp(_SHARPNESS * (scores @ members.T), dtype=float)
            chances *= (members @ sizes) ** _PRIOR
            parents = above[np.unique(nodes, return_index=True)[1]]
            odds += np.log(chances[:, nodes] / (chances @ membership(parents).T)[:, above])
        lack = (_LACK + _LACK_AMONG_FEW / (tops.max() + 1)) * (1 - scores.sum(axis=1))
        return np.column_stack([odds, _SHARPNESS * lack.clip(_LEAST_NONE)]).astype(np.float32)


def _usual_language(corpus: Corpus) -> str:
    """From a sample, with only the words that it uses, since each word is looked up."""
    some = corpus.take(np.arange(0, len(corpus), len(corpus) // _LANGUAGE_FROM + 1))
    used, tokens = np.unique(some.tokens, return_inverse=True)
    some = replace(
        some, words=[corpus.words[word] for word in used], tokens=tokens.astype(np.uint32)
    )
    return mode(detect_languages(some)) if len(some) else "en"


def _levels(names: Sequence[Name]) -> list[Labels]:
    """For each depth at which the classes part, each class's branch. The last is the classes."""
    levels: list[Labels] = []
    for depth in range(1, max(map(len, names)) + 1):
        paths = ["/".join(name[:depth]) or f"/{label}" for label, name in enumerate(names)]
        branches = renumber(np.array(paths))
        if branches.max() > (levels[-1].max() if levels else 0):
            levels.append(branches)
    return [*levels, np.arange(len(names))]


class _Ridge:
    def __init__(self, counts: Sequence[csr_array], y: Labels) -> None:
        self.weights = [term_weights(block, y) for block in counts]
        self.rows = weigh_blocks(counts, self.weights)
        self._y, sizes = y, np.bincount(y)
        df = np.bincount(self.rows.indices, minlength=self.rows.shape[1])
        self._common = np.flatnonzero(df > _DENSE * len(y))
        self._rare = np.flatnonzero((df > 0) & (df <= _DENSE * len(y)))
        self._dense = self.rows[:, self._common].toarray()
        self._sparse = self.rows[:, self._rare].T.tocsr()
        # Every class weighs the same, or the small folders would never be suggested.
        kernel = self._kernel(self.rows)
        kernel[np.diag_indices(len(y))] += _ALPHA * (sizes / sizes.mean())[y]
        # scikit-learn's KernelRidge does the same, but takes longer to import than this to run.
        factors = cho_factor(kernel.T, overwrite_a=True, check_finite=False)
        self._solve = partial(cho_solve, factors, check_finite=False)

    @cached_property
    def sums(self) -> csr_array:
        """Of each class's rows. The round trip sorts their columns, faster than a sort does."""
        return (membership(self._y) @ self.rows).tocsc().tocsr()

    def scores(self, rows: csr_array) -> Vectors:
        """Rows by classes."""
        kernel, classes = self._kernel(rows), membership(self._y)
        # The system is solved once for each row or for each class, whichever are fewer.
        if len(kernel) < classes.shape[0]:
            return (classes @ self._solve(kernel.T)).T
        return kernel @ self._solve(classes.T.toarray())

    def _kernel(self, rows: csr_array) -> Vectors:
        kernel = (rows[:, self._rare] @ self._sparse).toarray()
        kernel += rows[:, self._common].toarray() @ self._dense.T
        return kernel


class Prediction:
    """`log_odds` and `probabilities` are rows by classes, with a last column for none of them."""

    def __init__(
        self, log_odds: Vectors, features: Features, rows: csr_array, ridge: _Ridge
    ) -> None:
        self.log_odds = log_odds
        self.probabilities: Vectors = softmax(log_odds, axis=1)
        self._features, self._rows, self._ridge = features, rows, ridge

    def reasons(self, row: int, labels: Sequence[int], limit: int) -> Iterator[tuple[str, ...]]:
        """For each of those classes, the words or the sender that the row shares with it."""
        columns, values = _cells(self._rows, row)
        words, author = self._features.spellings(row), self._features.corpus.details[row].author
        people = columns // WIDTH == Block.PEOPLE
        worded = np.isin(columns // WIDTH, (Block.WORDS, Block.FILE_NAME))
        for label in labels:
            theirs, totals = _cells(self._ridge.sums, label)
            at = np.searchsorted(theirs[:-1], columns)
            shared = values * (len(theirs) and totals[at] * (theirs[at] == columns))
            strong = np.flatnonzero(worded & (shared > 0))
            strong = strong[np.argsort(-shared[strong], kind="stable")]
            named = [words[column] for column in columns[strong].tolist() if column in words]
            if author and shared[people].sum() > shared[worded].sum():
                named.insert(0, split_person(author)[0] or author)
            yield tuple(islice({word.casefold(): word for word in named}.values(), limit))


def _cells(matrix: csr_array, row: int) -> tuple[np.ndarray, Vectors]:
    own = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[own], matrix.data[own]
