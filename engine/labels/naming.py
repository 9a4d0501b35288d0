"""Cluster labelling: names every group of a tree. Each stage is a module.

1. `phrases` finds the n-grams, and `keywords` those that set each group apart.
2. `surface_forms` spells them, and `grammar` rates them as noun phrases.
3. `candidates` adds WordNet's concepts and everyday subjects.
4. `ranking` scores the candidates, and `selection` picks labels that differ.
"""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from docgrove.engine.labels.candidates import (
    AS_FRAGMENT,
    Candidate,
    Subjects,
    add_concepts,
    catalogue,
    find_fragments,
    find_subject,
    from_phrases,
)
from docgrove.engine.labels.keywords import (
    Keywords,
    Node,
    PhraseCounts,
    Shares,
    children_of,
    draw_sample,
)
from docgrove.engine.labels.phrases import find_phrases
from docgrove.engine.labels.ranking import Choice, GroupContext, OwnConcepts, rank
from docgrove.engine.labels.selection import choose, choose_one, stems_of, union_choices
from docgrove.engine.labels.surface_forms import Speller, SurfaceForm, capitalised
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.senses import choose_senses, concept_path
from docgrove.engine.ontology.wordnet import wordnet
from docgrove.engine.records import Label
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import unit_rows, word_vectors

__all__ = ["Node", "name_groups", "name_unions"]

# A word's sense is shown only where its neighbours in WordNet are this close to the group.
_USUAL_FIT, _RARE_FIT = 0.15, 0.25


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Naming makes very many small records and no cycles. Looking for some took a third of it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def name_groups(
    terms: Terms,
    nodes: Sequence[Node],
    ontology: Ontology | None = None,
    above: Sequence[str] = (),
    beside: Sequence[str] = (),
    query: str = "",
) -> list[Label]:
    """One label a node. Rows that are in no node are what the groups are told apart from.

    `above` and `beside` are the labels of the groups that enclose the top nodes and of their
    siblings. The words of `query` make no label or keyword by themselves.
    """
    if not nodes:
        return []
    found: dict[int, _Profile] = {}
    for batch in _batches(nodes):
        named = _Profiler(terms, batch.nodes, ontology, query).profiles([*batch.wanted.values()])
        found.update(zip(batch.wanted, named, strict=True))
    profiles = [found[index] for index in range(len(nodes))]
    options = [profile.choices for profile in profiles]
    chosen = choose(options, nodes, above, beside)
    return _labels(chosen, profiles)


def name_unions(
    terms: Terms,
    nodes: Sequence[Node],
    labels: Sequence[Label],
    unions: Sequence[Sequence[int]],
    ontology: Ontology | None = None,
) -> list[Label]:
    """One label for each union of top-level nodes. Any two unions are nested or apart."""
    if not unions:
        return []
    tops = [index for index, node in enumerate(nodes) if node.parent is None]
    widest_first = sorted(range(len(unions)), key=lambda index: -len(unions[index]))
    homes: dict[int, int] = {}
    tree = []
    for position, index in enumerate(widest_first):
        rows = np.concatenate([nodes[member].rows for member in unions[index]])
        tree.append(Node(homes.get(unions[index][0]), rows))
        homes.update(dict.fromkeys(unions[index], position))
    tree += [Node(homes.get(top), nodes[top].rows) for top in tops]
    found = _Profiler(terms, tree, ontology, "").profiles(range(len(tree)))
    profiles = [found[widest_first.index(index)] for index in range(len(unions))]
    chosen: dict[int, Choice] = {}
    # The slider can show a union beside any group, or other union, that it has no part in.
    for index in widest_first:
        members = set(unions[index])
        above = [each.text for other, each in chosen.items() if members <= set(unions[other])]
        beside = [each.text for other, each in chosen.items() if members.isdisjoint(unions[other])]
        beside += [labels[top].text for top in tops if top not in members]
        below = [labels[member].text for member in members]
        sized = [(labels[member], len(nodes[member].rows)) for member in unions[index]]
        chosen[index] = choose_one(
            union_choices(sized, profiles[index].choices), above, beside, below
        )
    return _labels([chosen[index] for index in range(len(unions))], profiles)


def _labels(chosen: Sequence[Choice], profiles: Sequence["_Profile"]) -> list[Label]:
    words = [choice.text if choice.language == "en" else "" for choice in chosen]
    senses = choose_senses(words, np.array([profile.centroid for profile in profiles]))
    return [
        Label(choice.text, profile.keywords, choice.concept)
        if choice.concept
        else Label(capitalised(choice.text), profile.keywords, _concept(choice, sense))
        for choice, profile, sense in zip(chosen, profiles, senses, strict=True)
    ]


def _concept(choice: Choice, sense: tuple[int, float] | None) -> str | None:
    """No path is better than a wrong one: WordNet has "boot" as footwear and as torture only."""
    if sense:
        synset, fit = sense
        is_usual = synset == choice.synset or synset in wordnet().likely_senses(choice.text)
        if fit >= (_USUAL_FIT if is_usual else _RARE_FIT):
            return " > ".join(concept_path(synset))
    subject = find_subject(choice.text) if choice.language == "en" else None
    return None if subject is None else " > ".join(catalogue().ontology.names_to(subject))


# What each group is about: its keywords, its centroid and its ranked candidates

SHOWN_KEYWORDS = 8
# The phraseness that a keyword needs to be shown.
_SHOWN_WORD, _SHOWN_PHRASE = 0.12, 0.56
# What is left of a keyword, or of a name, that only repeats the query.
_QUERY_PRIOR = 1e-3
# And of a name that is not in the group's main language.
_FOREIGN_PRIOR = 0.55


@dataclass(frozen=True, slots=True)
class _Profile:
    # The best first.
    choices: list[Choice]
    keywords: tuple[str, ...]
    # A unit vector among the word vectors.
    centroid: Shares


@dataclass(frozen=True, slots=True)
class _Sketch:
    """What can be said of a group without the word vectors."""

    keywords: Keywords
    # Beside the keywords: how each is written, and its weight in the group's centroid.
    texts: list[str]
    weights: Shares
    shown: tuple[str, ...]
    candidates: dict[str, Candidate]


class _Profiler:
    def __init__(
        self, terms: Terms, nodes: Sequence[Node], ontology: Ontology | None, query: str
    ) -> None:
        self._nodes, self._children, self._query = nodes, children_of(nodes), query
        self._sample = draw_sample(terms, nodes)
        phrases = find_phrases(terms, self._sample.rows)
        self._speller = Speller(terms, phrases, self._sample)
        self._counts = PhraseCounts(phrases.uses, phrases.phrase_of, self._sample)
        self._subjects = Subjects(terms, phrases, self._sample)
        self._own = OwnConcepts(terms, ontology, self._sample) if ontology else None

    def profiles(self, wanted: Sequence[int]) -> list[_Profile]:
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
        centroids = np.zeros((len(self._nodes), vectors.shape[1]), dtype=np.float32)
        centroids[wanted] = unit_rows(
            np.array([sketches[i].weights @ vectors[rows[i]] for i in wanted])
        )

        def profile(index: int, sketch: _Sketch) -> _Profile:
            keywords, centroid = units[rows[index]], centroids[index]
            self._subjects.add_to(sketch.candidates, index, centroid, keywords)
            candidates = list(sketch.candidates.values())
            language = self._sample.language(index)
            for each in candidates:
                each.prior *= _QUERY_PRIOR if self._is_in_query(each.text, each.language) else 1
                each.prior *= 1 if each.language == language else _FOREIGN_PRIOR
            siblings = [i for i in self._children[self._nodes[index].parent] if i != index]
            parts, breadth = self._parts(index), self._breadth(index)
            group = GroupContext(
                sketch.keywords, keywords, centroid, centroids[siblings], parts, breadth
            )
            choices = rank(candidates, units[[row_of[each.text] for each in candidates]], group)
            return _Profile(self._own_choices(index, sketch) + choices, sketch.shown, centroid)

        return [profile(index, sketch) for index, sketch in sketches.items()]

    def _sketch(self, index: int) -> _Sketch:
        keywords = self._counts.keywords(self._nodes, index)
        surface_forms = [self._speller.surface_forms(forms) for forms in keywords.forms]
        words = [options[0] for options in surface_forms]
        fragments = find_fragments(words, keywords.inside)
        found = from_phrases(surface_forms, fragments)
        whole = np.ones(len(words), dtype=np.float32)
        whole[list(fragments)] = AS_FRAGMENT
        whole[[self._is_in_query(word.text, word.language) for word in words]] = _QUERY_PRIOR
        weights = keywords.salience**0.7 * whole * [min(1, 5 * word.phraseness) for word in words]
        if self._breadth(index):
            add_concepts(found, words, weights, self._speller)
        texts = [word.text for word in words]
        return _Sketch(keywords, texts, weights.astype(np.float32), _shown(words, whole), found)

    def _own_choices(self, index: int, sketch: _Sketch) -> list[Choice]:
        choices = self._own.choices(self._nodes, index, sketch.keywords) if self._own else []
        return [each for each in choices if not self._is_in_query(each.text, each.language)]

    def _is_in_query(self, text: str, language: str) -> bool:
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


def _shown(words: Sequence[SurfaceForm], whole: Shares) -> tuple[str, ...]:
    """The keywords to show: no fragments, and no word twice."""
    shown: dict[str, str] = {}
    seen: set[object] = set()
    for word, factor in zip(words, whole.tolist(), strict=True):
        least = _SHOWN_PHRASE if " " in word.text else _SHOWN_WORD
        if factor == 1 and word.phraseness > least and not seen.issuperset(word.parts):
            shown.setdefault(word.lemma, word.text)
            seen.update(word.parts)
    return tuple(shown.values())[:SHOWN_KEYWORDS]


# A big tree is read one part at a time, so that memory stays bounded

MOST_NODES = 300


@dataclass(frozen=True, slots=True)
class _Batch:
    # A tree of its own: the groups to name, those above them and those just below them.
    nodes: list[Node]
    # Each group to name: its index in the whole tree, and in this one. Siblings stay together.
    wanted: dict[int, int]


def _batches(nodes: Sequence[Node]) -> Iterator[_Batch]:
    children = children_of(nodes)
    wanted: list[int] = []
    stack: list[int | None] = [None]
    while stack:
        siblings = children[stack.pop()]
        wanted += siblings
        stack += reversed(siblings)
        # The top level matters most, so in a big tree it has a whole sample to itself.
        is_apart = siblings is children[None] and len(nodes) > MOST_NODES
        if wanted and (len(wanted) >= MOST_NODES or is_apart or not stack):
            kept = {*wanted, *(child for index in wanted for child in children[index])}
            for index in wanted:
                parent = nodes[index].parent
                while parent is not None and parent not in kept:
                    kept.add(parent)
                    parent = nodes[parent].parent
            places = {index: place for place, index in enumerate(sorted(kept))}
            part = [_moved(nodes[index], places) for index in places]
            yield _Batch(part, {index: places[index] for index in wanted})
            wanted = []


def _moved(node: Node, places: dict[int, int]) -> Node:
    return node if node.parent is None else Node(places[node.parent], node.rows)
