"""The everyday subjects that a group could be filed under: "Gardening" for compost and seeds."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.labels.keywords import Shares
from docgrove.engine.labels.phrases import Phrases
from docgrove.engine.labels.sample import Sample
from docgrove.engine.labels.wording import lemma_of
from docgrove.engine.ontology.own import Ontology, arrange, read_outline
from docgrove.engine.text.languages import stemmer
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import unit_rows, word_vectors

# A subject must be named in this share of a group, and so much more often than outside it.
_LEAST_SHARE, _LEAST_LIFT = 0.015, 1.3
_AMPLE_SHARE = 0.25
_LEAST_CLOSENESS = 0.27
_MOST_SUBJECTS = 8
# A subject starts to cover a keyword at the first cosine, and does so fully at the second.
_FAR, _NEAR = 0.22, 0.55
_RIVALRY = 0.4
_THROUGH_NARROWER = 0.9
# Of two subjects that cover a group equally well, the narrower says more.
_NARROWER = 1.04


@dataclass(frozen=True, slots=True)
class Catalogue:
    ontology: Ontology
    by_lemma: dict[str, int]
    vectors: Shares
    # Subjects by subjects: whether the column's lies under the row's, at any depth.
    beneath: NDArray[np.bool_]

    def name(self, subject: int) -> str:
        return self.ontology.concepts[subject].name

    def find(self, text: str) -> int | None:
        return self.by_lemma.get(lemma_of(text, "en"))


@cache
def catalogue() -> Catalogue:
    outline = (files("docgrove.resources") / "subjects.txt").read_text(encoding="utf-8")
    ontology = arrange(read_outline(outline, markdown=False))
    names = [concept.name for concept in ontology.concepts]
    beneath = np.zeros((len(names), len(names)), dtype=np.bool_)
    for subject in range(len(names)):
        beneath[ontology.path(subject)[:-1], subject] = True
    by_lemma = {lemma_of(name, "en"): index for index, name in enumerate(names)}
    texts = [" ".join([each.name, each.name, *each.synonyms]) for each in ontology.concepts]
    return Catalogue(ontology, by_lemma, unit_rows(word_vectors(texts)), beneath)


@dataclass(frozen=True, slots=True)
class Suited:
    name: str
    # About 1 at best, by how much of the group names it or a subject under it.
    fitness: float
    # How far it covers each keyword.
    reach: Shares


class Subjects:
    """Word vectors alone would file the Jews under jewellery, so the text must bear them out."""

    def __init__(self, terms: Terms, phrases: Phrases, sample: Sample) -> None:
        is_english = np.isin(sample.languages, "en")[sample.language_of]
        named = (phrases.uses @ _forms_of_subjects(terms, phrases) > 0).multiply(
            is_english[:, None]
        )
        uses, sizes = (sample.weights @ named).toarray(), sample.weights.sum(axis=1)[:, None]
        inside = uses / np.maximum(sizes, 1)
        outside = (uses[-1] - uses) / np.maximum(sizes[-1] - sizes, 1)
        # Nodes by subjects: the share of the group that names it, where that is telling.
        self._named = inside * ((inside >= _LEAST_SHARE) & (inside >= _LEAST_LIFT * outside))

    def of(self, node: int, centre: Shares, keywords: Shares) -> list[Suited]:
        """Those that suit a group, given its centre and its keywords' vectors."""
        known = catalogue()
        closeness = known.vectors @ centre
        is_close = closeness >= _LEAST_CLOSENESS
        found = (self._named[node] > 0) & is_close
        narrower = np.flatnonzero(found)
        # Articles on films and on music seldom say "entertainment".
        suited = np.flatnonzero(found | is_close & (known.beneath[:, narrower].sum(axis=1) > 1))
        suited = suited[np.argsort(-closeness[suited], kind="stable")[:_MOST_SUBJECTS]]

        # A keyword belongs to the subject that is nearest to it: "bikes" does little for "cars".
        nearest = (known.vectors[suited] @ keywords.T).max(axis=0, initial=_FAR)

        def reach(subjects: NDArray[np.int64]) -> Shares:
            kinship = known.vectors[subjects] @ keywords.T
            kinship = kinship - _RIVALRY * np.maximum(nearest - kinship, 0)
            return np.clip((kinship - _FAR) / (_NEAR - _FAR), 0, 1)

        beneath = known.beneath[suited][:, narrower]
        lent = beneath[:, :, None] * reach(narrower)
        covers = np.maximum(reach(suited), _THROUGH_NARROWER * lent.max(axis=1, initial=0))
        named = (
            self._named[node, suited]
            + _THROUGH_NARROWER / 2 * beneath @ self._named[node, narrower]
        )
        fitness = np.minimum(named / _AMPLE_SHARE, 1) ** 0.25
        fitness *= _NARROWER ** known.beneath[:, suited].sum(axis=0)
        return list(map(Suited, map(known.name, suited.tolist()), fitness.tolist(), covers))


def _forms_of_subjects(terms: Terms, phrases: Phrases) -> csr_array:
    """Forms by subjects: 1 where the form is one of the subject's names, in either number."""
    stem, concepts = stemmer("en"), catalogue().ontology.concepts

    def column(word: str) -> int:
        at = bisect_left(terms.names, stem(word))
        return at if terms.names[at : at + 1] == [stem(word)] else len(terms.names)

    def key(first: NDArray[Any], last: NDArray[Any], length: NDArray[Any]) -> NDArray[np.int64]:
        return (first.astype(np.int64) * (len(terms.names) + 1) + last) * 2 + length

    names = [(i, name) for i, each in enumerate(concepts) for name in (each.name, *each.synonyms)]
    owners, words = np.array([i for i, _ in names]), [name.split() for _, name in names]
    wanted = key(*np.array([(column(each[0]), column(each[-1]), len(each)) for each in words]).T)
    short = np.flatnonzero(phrases.lengths <= 2)
    starts, lengths = phrases.starts[short], phrases.lengths[short]
    first, last = terms.token_terms[starts], terms.token_terms[starts + lengths - 1]
    keys = np.where((first >= 0) & (last >= 0), key(first, last, lengths), -1)
    hits = np.flatnonzero(np.isin(keys, wanted))
    forms, matched = np.nonzero(keys[hits, None] == wanted)
    # One stem serves boxes and boxing, and animals and animation.
    ends = terms.corpus.tokens[(starts + lengths - 1)[hits[forms]]].tolist()
    same = [
        lemma_of(terms.corpus.words[end], "en") == lemma_of(words[name][-1], "en")
        for end, name in zip(ends, matched.tolist(), strict=True)
    ]
    cells = (np.array(same, np.float32), (short[hits[forms]], owners[matched]))
    return csr_array(cells, (len(phrases.starts), len(concepts)))
