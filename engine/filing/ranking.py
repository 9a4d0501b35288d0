"""Ranks folders for documents, from what already lies in each."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from docgrove.engine.classify.classifier import MOST_EXAMPLES, SURE, Classifier, Prediction
from docgrove.engine.classify.dataset import in_batches
from docgrove.engine.classify.features import READ
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.store import Store
from docgrove.engine.text.corpus import Corpus, Zone, quota

_BEST = 3
# The user chose the folder that a document lies in, so it takes more to doubt it. Nor can a folder
# of fewer documents than this show what belongs there.
_SURELY_MISFILED, _FEWEST_TO_DOUBT = 0.97, 4
# From this probability of belonging to none of the folders on, a document fits nowhere.
_FITS_NOWHERE = 0.4


@dataclass(frozen=True, slots=True)
class Target:
    # Its own names, from the top down.
    name: tuple[str, ...]
    documents: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Guess:
    target: int
    confidence: float
    words: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Ranking:
    guesses: tuple[Guess, ...]
    sure: bool
    fits: bool


class Model:
    """The classifier, fitted to the newest documents of each target."""

    def __init__(self, store: Store, targets: Sequence[Target]) -> None:
        most = quota([len(target.documents) for target in targets], MOST_EXAMPLES)
        classes = {
            id_: label
            for label, target in enumerate(targets)
            for id_ in store.documents.newest(target.documents, most)
        }
        self._examples = _load(store, classes)
        self._y = np.array([classes[id_] for id_ in self._examples.ids.tolist()], dtype=np.int64)
        self._classifier = Classifier(self._examples, self._y, [target.name for target in targets])

    def rank(self, store: Store, ids: Sequence[int]) -> dict[int, Ranking]:
        rankings: dict[int, Ranking] = {}
        for corpus in in_batches(partial(_load, store), ids):
            found = _rankings(self._classifier.predict(corpus), np.arange(len(corpus)))
            rankings.update(zip(corpus.ids.tolist(), found, strict=True))
        return rankings

    def misfits(self, store: Store) -> dict[int, Ranking]:
        """The examples that, held out, surely belong to another target."""
        y = self._y
        if not (can_doubt := np.bincount(y)[y] >= _FEWEST_TO_DOUBT).any():
            return {}
        prediction = self._classifier.cross_validate()
        chances = prediction.probabilities[:, :-1]
        doubted = (chances.argmax(axis=1) != y) & (chances.max(axis=1) >= _SURELY_MISFILED)
        rows = np.flatnonzero(doubted & can_doubt)
        found = dict(
            zip(self._examples.ids[rows].tolist(), _rankings(prediction, rows), strict=True)
        )
        # A copy in another folder is no sign of a mistake.
        return {e.id: found[e.id] for e in store.documents.entries(found) if not e.copy_of}


def _load(store: Store, ids: Collection[int]) -> Corpus:
    return load_corpus(store, ids, list(Zone), READ)


def _rankings(prediction: Prediction, rows: np.ndarray) -> Iterator[Ranking]:
    chances = prediction.probabilities
    for row in rows.tolist():
        best = np.argsort(-chances[row, :-1], kind="stable")[:_BEST].tolist()
        words = prediction.reasons(row, best, _BEST)
        guesses = tuple(map(Guess, best, chances[row, best].tolist(), words))
        yield Ranking(
            guesses, guesses[0].confidence >= SURE, bool(chances[row, -1] < _FITS_NOWHERE)
        )
