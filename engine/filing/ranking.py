"""Ranks folders for documents, from what already lies in each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax
from sklearn.svm import LinearSVC

from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.store import Store
from docgrove.engine.text.terms import count_terms
from docgrove.engine.text.vectors import tfidf

_BEST = 3
# Turns margins into shares of confidence, and the share and the cosine that it takes to be sure.
_SHARPNESS, _SURE, _FITS = 6.0, 0.8, 0.15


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
    """A linear SVM on sublinear TF-IDF."""

    def __init__(self, store: Store, targets: Sequence[Target]) -> None:
        self._targets = targets
        self._classes = {id_: at for at, target in enumerate(targets) for id_ in target.documents}

    def rank(self, store: Store, ids: Sequence[int]) -> dict[int, Ranking]:
        terms = count_terms(load_corpus(store, [*self._classes, *ids]))
        rows, every = tfidf(terms.counts), terms.corpus.ids
        rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
        asked = np.isin(every, ids)
        y = np.array([self._classes[id_] for id_ in every[~asked].tolist()], dtype=int)
        margins = np.full((asked.sum(), len(self._targets)), -1.0)
        if len(set(y)) > 1 and rows.shape[1]:
            svm = LinearSVC(class_weight="balanced", random_state=0).fit(rows[~asked], y)
            found = svm.decision_function(rows[asked])
            margins[:, svm.classes_] = found if found.ndim > 1 else np.outer(found, [-1, 1])
        filed, rankings = rows[~asked], {}
        centroids = [filed[y == target].sum(axis=0) for target in range(len(self._targets))]
        for row, shares in zip(
            np.flatnonzero(asked), softmax(_SHARPNESS * margins, 1), strict=True
        ):
            own, guesses = rows[[row]], []
            for target in np.argsort(-shares, kind="stable")[:_BEST].tolist():
                weights = own.data * centroids[target][own.indices]
                best = [own.indices[at] for at in np.argsort(-weights)[:_BEST] if weights[at]]
                words = tuple(terms.spellings[column] for column in best)
                guesses.append(Guess(target, float(shares[target]), words))
            fits = bool((filed @ own.T).toarray().max(initial=0) >= _FITS)
            sure = fits and guesses[0].confidence >= _SURE
            rankings[int(every[row])] = Ranking(tuple(guesses), sure, fits)
        return rankings

    def misfits(self, store: Store) -> dict[int, Ranking]:
        """The filed documents that, held out, surely belong to another target."""
        misfits = {}
        for fold in range(_BEST):
            held = set(sorted(self._classes)[fold::_BEST])
            kept = [Target(t.name, tuple(set(t.documents) - held)) for t in self._targets]
            for id_, one in Model(store, kept).rank(store, [*held]).items() if held else ():
                own = self._classes[id_]
                if one.sure and one.guesses[0].target != own and kept[own].documents:
                    misfits[id_] = one
        return misfits
