"""Works out what groups are about: their keywords, their centres and what they might be called."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from docgrove.engine.labels.candidates import (
    AS_FRAGMENT,
    Candidate,
    add_concepts,
    add_subjects,
    find_fragments,
    from_phrases,
)
from docgrove.engine.labels.choosing import stems_of
from docgrove.engine.labels.keywords import Keywords, Shares, Usage
from docgrove.engine.labels.own_names import OwnNames
from docgrove.engine.labels.phrases import find_phrases
from docgrove.engine.labels.ranking import Choice, Setting, rank
from docgrove.engine.labels.sample import Node, children_of, draw
from docgrove.engine.labels.subjects import Subjects, catalogue
from docgrove.engine.labels.wording import Speller, Wording
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import unit_rows, word_vectors

SHOWN_KEYWORDS = 8
# The fitness that a keyword needs to be shown.
_SHOWN_WORD, _SHOWN_PHRASE = 0.12, 0.56
_RIVALS = 12
# What is left of a keyword, or of a name, that only repeats the query.
_ASKED = 1e-3
# And of a name that is not in the group's main language.
_FOREIGN = 0.55


@dataclass(frozen=True, slots=True)
class Profile:
    # The best first.
    choices: list[Choice]
    keywords: tuple[str, ...]
    # A unit vector among the word vectors.
    centre: Shares


@dataclass(frozen=True, slots=True)
class _Sketch:
    """What can be said of a group without the word vectors."""

    keywords: Keywords
    # Beside the keywords: how each is written, and its weight in the group's centre.
    texts: list[str]
    weights: Shares
    shown: tuple[str, ...]
    candidates: dict[str, Candidate]


class Profiler:
    def __init__(
        self, terms: Terms, nodes: Sequence[Node], ontology: Ontology | None, query: str
    ) -> None:
        self._nodes, self._children, self._query = nodes, children_of(nodes), query
        self._sample = draw(terms, nodes)
        phrases = find_phrases(terms, self._sample.rows)
        self._speller = Speller(terms, phrases, self._sample)
        self._usage = Usage(phrases.uses, phrases.phrase_of, self._sample)
        self._subjects = Subjects(terms, phrases, self._sample)
        self._own = OwnNames(terms, ontology, self._sample) if ontology else None

    def profiles(self, wanted: Sequence[int]) -> list[Profile]:
        """Of those nodes, which must come with all their siblings."""
        sketches = {index: self._sketch(index) for index in wanted}
        texts = {text for sketch in sketches.values() for text in sketch.texts}
        texts |= {each.text for sketch in sketches.values() for each in sketch.candidates.values()}
        subjects = [each.name for each in catalogue().ontology.concepts]
        row_of = {text: row for row, text in enumerate(sorted(texts.union(subjects)))}
        vectors = word_vectors(list(row_of))
        units = unit_rows(vectors)
        units[[row_of[name] for name in subjects]] = catalogue().vectors
        rows = {index: [row_of[text] for text in each.texts] for index, each in sketches.items()}
        centres = np.zeros((len(self._nodes), vectors.shape[1]), dtype=np.float32)
        centres[wanted] = unit_rows(
            np.array([sketches[i].weights @ vectors[rows[i]] for i in wanted])
        )

        def profile(index: int, sketch: _Sketch) -> Profile:
            keywords, centre = units[rows[index]], centres[index]
            add_subjects(sketch.candidates, self._subjects.of(index, centre, keywords))
            candidates = list(sketch.candidates.values())
            language = self._sample.language(index)
            for each in candidates:
                each.fitness *= _ASKED if self._is_asked(each.text, each.language) else 1
                each.fitness *= 1 if each.language == language else _FOREIGN
            siblings = centres[[i for i in self._children[self._nodes[index].parent] if i != index]]
            rivals = siblings[np.argsort(-siblings @ centre, kind="stable")[:_RIVALS]]
            parts, breadth = self._parts(index), self._breadth(index)
            group = Setting(sketch.keywords, keywords, centre, rivals, parts, breadth)
            choices = rank(candidates, units[[row_of[each.text] for each in candidates]], group)
            return Profile(self._own_choices(index, sketch) + choices, sketch.shown, centre)

        return [profile(index, sketch) for index, sketch in sketches.items()]

    def _sketch(self, index: int) -> _Sketch:
        keywords = self._usage.keywords(self._nodes, index)
        wordings = [self._speller.wordings(forms) for forms in keywords.forms]
        words = [options[0] for options in wordings]
        fragments = find_fragments(words, keywords.inside)
        found = from_phrases(wordings, fragments)
        whole = np.ones(len(words), dtype=np.float32)
        whole[list(fragments)] = AS_FRAGMENT
        whole[[self._is_asked(word.text, word.language) for word in words]] = _ASKED
        weights = keywords.salience**0.7 * whole * [min(1, 5 * word.fitness) for word in words]
        if self._breadth(index):
            add_concepts(found, words, weights, self._speller)
        texts = [word.text for word in words]
        return _Sketch(keywords, texts, weights.astype(np.float32), _shown(words, whole), found)

    def _own_choices(self, index: int, sketch: _Sketch) -> list[Choice]:
        choices = self._own.choices(self._nodes, index, sketch.keywords) if self._own else []
        return [each for each in choices if not self._is_asked(each.text, each.language)]

    def _is_asked(self, text: str, language: str) -> bool:
        return bool(self._query) and stems_of(text, language) <= stems_of(self._query, language)

    def _breadth(self, index: int) -> float:
        return 1 if self._nodes[index].parent is None else 0.5 * bool(self._children[index])

    def _parts(self, index: int) -> Shares:
        rows, weights = self._sample.of(index)
        part_of = np.zeros(len(rows), dtype=np.int64)
        children = self._children[index]
        for part, child in enumerate(children, start=1):
            part_of[np.searchsorted(rows, self._sample.of(child)[0])] = part
        return (part_of == np.arange(len(children) + 1)[:, None]) * weights / (weights.sum() or 1)


def _shown(words: Sequence[Wording], whole: Shares) -> tuple[str, ...]:
    """The keywords to show: no fragments, and no word twice."""
    shown: dict[str, str] = {}
    seen: set[object] = set()
    for word, factor in zip(words, whole.tolist(), strict=True):
        least = _SHOWN_PHRASE if " " in word.text else _SHOWN_WORD
        if factor == 1 and word.fitness > least and not seen.issuperset(word.parts):
            shown.setdefault(word.lemma, word.text)
            seen.update(word.parts)
    return tuple(shown.values())[:SHOWN_KEYWORDS]
