"""Cluster labelling: names every group of a tree. Each stage is a module.

1. `sampling` draws the documents to read.
2. `phrases` finds their n-grams, `surface_forms` spells them, and `grammar` rates them.
3. `keywords` proposes those phrases, and `candidates` concepts, `folders`, lists and senders.
4. `ranking` scores them all by one measure, and `selection` picks labels that differ.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from docgrove.engine.labels.candidates import Origins, OwnConcepts, Subjects
from docgrove.engine.labels.keywords import Keyword, Keywords
from docgrove.engine.labels.ranking import Choice, rank
from docgrove.engine.labels.sampling import Node, Unions, children_of, draw_sample
from docgrove.engine.labels.selection import Level, choose, stems_of, union_choices
from docgrove.engine.labels.surface_forms import capitalised, lemma_of
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.records import Label
from docgrove.engine.text.terms import Terms

__all__ = ["Node", "name_groups", "name_tree", "other_names"]

SHOWN_KEYWORDS, OTHER_NAMES = 8, 5
# A label that is no concept itself gets the path of one that holds this share of the group.
_TYPICAL = 0.5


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
    return name_tree(terms, nodes, (), ontology, above, beside, query)[0]


def name_tree(
    terms: Terms,
    nodes: Sequence[Node],
    unions: Unions,
    ontology: Ontology | None = None,
    above: Sequence[str] = (),
    beside: Sequence[str] = (),
    query: str = "",
) -> tuple[list[Label], list[Label]]:
    """As `name_groups`, and from the same reading one label for each union of top-level nodes."""
    found: dict[int, _Profile] = {}
    wider: list[_Profile] = []
    for batch in _batches(nodes):
        # The first batch has the top level.
        joined = [] if found else [[batch.wanted[top] for top in union] for union in unions]
        profiler = _Profiler(terms, batch.nodes, ontology, query, joined)
        found.update({index: profiler.of(place) for index, place in batch.wanted.items()})
        wider += [profiler.of(len(batch.nodes) + index) for index in range(len(joined))]
    profiles = [found[index] for index in range(len(nodes))]
    chosen = choose([profile.choices for profile in profiles], nodes, above, beside)
    labels = [profile.label(choice) for profile, choice in zip(profiles, chosen, strict=True)]
    return labels, _name_unions(nodes, labels, unions, wider)


def _name_unions(
    nodes: Sequence[Node], labels: Sequence[Label], unions: Unions, profiles: Sequence["_Profile"]
) -> list[Label]:
    tops = [label for label, node in zip(labels, nodes, strict=True) if node.parent is None]
    named: dict[int, Label] = {}
    # The slider can show a union beside any group, or other union, that it has no part in.
    for index in sorted(range(len(unions)), key=lambda index: -len(unions[index])):
        members, profile = set(unions[index]), profiles[index]
        above = [each.text for other, each in named.items() if members <= set(unions[other])]
        beside = [each.text for each in (*named.values(), *tops)]
        sized = [(labels[member], len(nodes[member].rows)) for member in unions[index]]
        choices = union_choices(sized, profile.choices)
        named[index] = profile.label(Level(above, beside).pick(choices))
    return [named[index] for index in range(len(unions))]


def other_names(
    terms: Terms, rows: np.ndarray, ontology: Ontology | None, taken: Sequence[str]
) -> list[str]:
    """What else those rows could be called, the best first. None repeats another, or one taken."""
    level, profile = Level((), taken), _Profiler(terms, [Node(None, rows)], ontology).of(0)
    sound = (choice for choice in profile.choices if choice.is_presentable)
    new = (level.pick([choice]) for choice in sound if level.novelty(choice))
    return [profile.label(choice).text for choice in islice(new, OTHER_NAMES)]


@dataclass(frozen=True, slots=True)
class _Profile:
    """What a group could be called, the best first, and the keywords to show."""

    choices: list[Choice]
    keywords: tuple[str, ...]

    def label(self, choice: Choice) -> Label:
        concepts = [each for each in self.choices if each.path and not each.is_own]
        alike = (each.path for each in concepts if each.text.lower() == choice.text.lower())
        typical = (each.path for each in concepts if each.coverage >= _TYPICAL)
        path = choice.path or next(alike, ()) or max(typical, key=len, default=())
        text = choice.text if choice.is_own else capitalised(choice.text)
        return Label(text, self.keywords, " > ".join(path) or None)


class _Profiler:
    def __init__(
        self,
        terms: Terms,
        nodes: Sequence[Node],
        ontology: Ontology | None,
        query: str = "",
        unions: Unions = (),
    ) -> None:
        self._sample = sample = draw_sample(terms, nodes, unions)
        self._query, self._keywords = query, Keywords(terms, sample)
        self._sources: list[Subjects | Origins | OwnConcepts] = [
            Subjects(terms, sample),
            # The topics of a search tell the senses of its words apart, wherever the hits lie.
            *([] if query else [Origins(terms, sample, self._keywords)]),
            *([OwnConcepts(terms, sample, ontology)] if ontology else []),
        ]

    def of(self, node: int) -> _Profile:
        keywords = [each for each in self._keywords.of(node) if self._is_wanted(each.choice)]
        others = [each for source in self._sources for each in source.of(node)]
        choices = [*filter(self._is_wanted, others), *(each.choice for each in keywords)]
        return _Profile(rank(choices, self._sample, node), _shown(keywords))

    def _is_wanted(self, choice: Choice) -> bool:
        text, language, query = choice.text, choice.language, self._query
        is_asked = query and stems_of(text, language) <= stems_of(query, language)
        return choice.score > 0 and not is_asked


def _shown(keywords: Sequence[Keyword]) -> tuple[str, ...]:
    """No word is shown twice."""
    shown: dict[str, str] = {}
    seen: set[object] = set()
    for keyword in keywords:
        if keyword.choice.is_presentable and not seen.issuperset(keyword.form.parts):
            text = keyword.choice.text
            shown.setdefault(lemma_of(text, keyword.form.language), text)
            seen.update(keyword.form.parts)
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
