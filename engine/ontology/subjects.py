"""The ontology that ships: subjects and kinds of document that people file under.

An English document gets its subject by dataless classification (Chang and others 2008): it is
compared with each subject's cues among the word vectors. Kinds, and the subjects of other
languages, are found by their cues word for word.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.ontology.mentions import Indexes, count_in_openings, links
from docgrove.engine.ontology.own import Concept, Ontology, arrange, read_outline
from docgrove.engine.text.corpus import openings
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import Vectors, unit_rows, word_vectors

_KINDS = ("paperwork", "technical documents")
# In tokens: a document says early on what it is about, and earlier still what it is.
_SUBJECT_OPENING, _KIND_OPENING = 400, 200
_TEMPERATURE = 0.03
# "None of these" competes with the subjects at this cosine.
_NO_SUBJECT = 0.25
# Word vectors confuse words that are spelt alike, so with this few terms a cosine counts half.
_FEW_TERMS = 4
# The odds that a document is of the kind that it states.
_STATED = 20
_CODE = "bash c cc cpp cs css el go h hpp java js kt lua php pl pm py rb rs sh swift tcl ts"


@dataclass(frozen=True, slots=True)
class Catalogue:
    ontology: Ontology
    is_kind: NDArray[np.bool_]
    # Concepts by concepts: 1 where the column is the row, or lies above it.
    lineage: csr_array
    # By name, in lower case.
    index: dict[str, int]


@cache
def catalogue() -> Catalogue:
    ontology = arrange(read_outline(_outline("en"), markdown=False))
    paths = [ontology.path(index) for index in range(len(ontology.concepts))]
    index = {each.name.lower(): place for place, each in enumerate(ontology.concepts)}
    is_kind = np.array([ontology.concepts[path[0]].name in _KINDS for path in paths])
    return Catalogue(ontology, is_kind, links(paths, len(paths)), index)


@cache
def translations(language: str) -> dict[int, Concept]:
    """The concepts that have a name in the language, each with its cues there."""
    if language == "en":
        return dict(enumerate(catalogue().ontology.concepts))
    lines = (names for names, _ in read_outline(_outline(language), markdown=False).values())
    return {
        catalogue().index[english.lower()]: Concept(name, tuple(cues))
        for english, name, *cues in lines
    }


def classify(terms: Terms, rows: Indexes, kinds_only: bool = False) -> Vectors:
    """Rows by concepts, from 0 to 1: how surely each is of that subject, and of that kind.

    What a concept gets is not added to the concepts above it.
    """
    shares = np.zeros((len(rows), len(catalogue().is_kind)), dtype=np.float32)
    spoken = np.array([terms.languages[row] for row in rows.tolist()])
    for language in np.unique(spoken).tolist():
        own = np.flatnonzero(spoken == language)
        for kinds in [True] if kinds_only else [True, False]:
            columns, cues = _cues(language, kinds)
            length = _KIND_OPENING if kinds else _SUBJECT_OPENING
            if language == "en" and not kinds:
                shares[own[:, None], columns] = _by_meaning(terms, rows[own])
            elif columns:
                found = count_in_openings(terms.corpus, cues, language, rows[own], length).toarray()
                # A kind is stated once, whereas one word is slight evidence of a subject.
                odds = found**3 * (_STATED if kinds else 1)
                shares[own[:, None], columns] = _shares(odds)
    # A program opens with its licence, and its words mislead: "margin" is no art.
    details, extensions = terms.corpus.details, set(_CODE.split())
    is_code = [details[row].extension in extensions for row in rows.tolist()]
    shares[is_code] = 0
    shares[is_code, catalogue().index["source code"]] = 1
    return shares


def _by_meaning(terms: Terms, rows: Indexes) -> Vectors:
    places, owners = openings(terms.corpus, rows, _SUBJECT_OPENING)
    found = terms.token_terms[places]
    owners, found = owners[found >= 0], found[found >= 0]
    is_used = np.bincount(found, minlength=1) > 0
    used, columns = np.flatnonzero(is_used), (is_used.cumsum() - 1)[found]
    cells = (np.ones(len(columns), np.float32), (owners, columns))
    counts = csr_array(cells, shape=(len(rows), len(used))).sqrt()
    meanings = unit_rows(counts @ word_vectors([terms.spellings[term] for term in used.tolist()]))
    distinct = np.diff(counts.indptr)[:, None]
    cosines = meanings @ _subject_vectors().T * (distinct / (distinct + _FEW_TERMS))
    return _shares(np.exp((cosines - _NO_SUBJECT) / _TEMPERATURE).astype(np.float32))


def _shares(odds: Vectors) -> Vectors:
    """Given each concept's odds against there being none."""
    return odds / (1 + odds.sum(axis=1, keepdims=True))


@cache
def _subject_vectors() -> Vectors:
    subjects = _cues("en", False)[1].concepts
    return unit_rows(word_vectors([" ".join([each.name, *each.synonyms]) for each in subjects]))


@cache
def _cues(language: str, kinds: bool) -> tuple[list[int], Ontology]:
    """The language's kinds, or its subjects: their places in the catalogue, and their cues."""
    known = translations(language)
    # A kind's own name is no cue: many a text speaks of forms or of orders, and is neither.
    cues = {
        index: each.synonyms if kinds else (each.name, *each.synonyms)
        for index, each in known.items()
        if catalogue().is_kind[index] == kinds
    }
    concepts = {index: Concept(each[0], each[1:]) for index, each in cues.items() if each}
    return list(concepts), Ontology(tuple(concepts.values()))


def _outline(language: str) -> str:
    file = files("docgrove.resources") / "subjects" / f"{language}.txt"
    return file.read_text(encoding="utf-8") if file.is_file() else ""
