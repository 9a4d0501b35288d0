"""Works out what one group is about: its keywords, its centre and what it might be called."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.clustering.vectors import unit_rows
from engine.labels.candidates import add_concepts, from_phrases, wholeness
from engine.labels.choosing import stems_of
from engine.labels.keywords import Keywords, Shares, Usage
from engine.labels.phrases import find_phrases
from engine.labels.ranking import Choice, rank
from engine.labels.sample import Node, draw
from engine.labels.wording import Speller, Wording
from engine.ontology.mentions import count_mentions, with_broader
from engine.ontology.own import Ontology
from engine.ontology.wordnet import wordnet
from engine.text.meanings import word_vectors
from engine.text.terms import Terms

SHOWN_KEYWORDS = 8
# An own concept names a group if it is at least this salient beside the best keyword.
_OWN_SALIENCE = 0.4
# Of two own concepts, the narrower wins if it accounts for this much of the broader.
_NARROWER = 0.8
_OWN_SCORE = 100


@dataclass(frozen=True, slots=True)
class Profile:
    # The best first.
    choices: list[Choice]
    keywords: tuple[str, ...]
    # A unit vector among the word vectors.
    centre: Shares


class Profiler:
    def __init__(
        self, terms: Terms, nodes: Sequence[Node], ontology: Ontology | None, query: str
    ) -> None:
        self._nodes, self._ontology, self._query = nodes, ontology, query
        self._sample = draw(terms.corpus, nodes)
        phrases = find_phrases(terms, self._sample.rows)
        self._speller = Speller(terms, phrases, self._sample.rows)
        self._usage = Usage(phrases.uses, phrases.phrase_of, self._sample)
        self._children = defaultdict(list)
        for index, node in enumerate(nodes):
            self._children[node.parent].append(index)
        if ontology:
            uses = with_broader(count_mentions(terms, ontology)[self._sample.rows], ontology)
            uses.data = 1 - 0.5**uses.data
            self._own_usage = Usage(uses, np.arange(len(ontology.concepts)), self._sample)

    def profile(self, index: int) -> Profile:
        keywords = self._usage.keywords(self._nodes, index)
        wordings = [self._speller.wordings(forms) for forms in keywords.forms]
        words = [options[0] for options in wordings]
        whole = wholeness(words, keywords.inside)
        whole[[self._is_asked(word) for word in words]] = 1e-3
        weights = keywords.salience**0.7 * whole * [word.fitness > 0 for word in words]

        found = from_phrases(wordings, whole)
        breadth = self._breadth(index)
        if breadth:
            add_concepts(found, words, weights, self._speller)
        candidates = list(found.values())
        vectors = word_vectors([each.text for each in (*words, *candidates)])
        centre = unit_rows(weights[None] @ vectors[: len(words)])[0]
        units = unit_rows(vectors)
        closeness = np.maximum(units[len(words) :] @ centre, 0)
        kinship = units[: len(words)] @ units[len(words) :].T
        # The vectors know English words alone, and say little of the rest.
        known = [
            each.language == "en" and (" " in each.text or any(wordnet().uses(each.text)))
            for each in candidates
        ]
        closeness = 0.05 + np.where(
            known, closeness, 0.4 * closeness.max(initial=0) + 0.5 * closeness
        )
        choices = rank(candidates, closeness, kinship, keywords, self._parts(index), breadth)
        return Profile(self._own_choices(index, keywords) + choices, _shown(words, whole), centre)

    def _is_asked(self, word: Wording) -> bool:
        if not self._query:
            return False
        return stems_of(word.text, word.language) <= stems_of(self._query, word.language)

    def _breadth(self, index: int) -> float:
        """1 for a group that wants a general name, down to 0 for a leaf deep in the tree."""
        is_top, is_parent = self._nodes[index].parent is None, index in self._children
        return 1 if is_top else 0.5 * is_parent

    def _parts(self, index: int) -> Shares:
        """Subgroups by sampled rows: the row's share of the whole group."""
        rows, weights = self._sample.of(index)
        part_of = np.zeros(len(rows), dtype=np.int64)
        children = self._children.get(index, [])
        for part, child in enumerate(children, start=1):
            part_of[np.searchsorted(rows, self._sample.of(child)[0])] = part
        return (part_of == np.arange(len(children) + 1)[:, None]) * weights / (weights.sum() or 1)

    def _own_choices(self, index: int, keywords: Keywords) -> list[Choice]:
        if not self._ontology:
            return []
        own = self._own_usage.keywords(self._nodes, index)
        least = _OWN_SALIENCE * keywords.salience.max(initial=0)
        choices = []
        for forms, salience, inside, outside in zip(
            own.forms, own.salience, own.inside, own.outside, strict=True
        ):
            if salience >= least and inside > 2 * outside:
                concept = forms[0][1]
                score = _OWN_SCORE + np.log(
                    salience / _NARROWER ** len(self._ontology.path(concept))
                )
                name, path = (
                    self._ontology.concepts[concept].name,
                    " > ".join(self._ontology.names_to(concept)),
                )
                choices.append(Choice(name, "", float(score), concept=path))
        return sorted(choices, key=lambda choice: -choice.score)


def _shown(words: Sequence[Wording], whole: Shares) -> tuple[str, ...]:
    """The keywords to show: no fragments, and no word twice."""
    shown: dict[str, str] = {}
    seen: set[object] = set()
    for word, factor in zip(words, whole.tolist(), strict=True):
        if factor == 1 and word.fitness > 0.05 and not seen.issuperset(word.parts):
            shown.setdefault(word.lemma, word.text)
            seen.update(word.parts)
    return tuple(shown.values())[:SHOWN_KEYWORDS]
