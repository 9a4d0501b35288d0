"""Names every group of a tree."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from docgrove.engine.labels.batches import batches
from docgrove.engine.labels.casing import capitalised
from docgrove.engine.labels.choosing import choose, choose_one
from docgrove.engine.labels.profile import Profile, Profiler
from docgrove.engine.labels.ranking import Choice
from docgrove.engine.labels.sample import Node
from docgrove.engine.labels.subjects import catalogue
from docgrove.engine.labels.unions import union_choices
from docgrove.engine.ontology.own import Ontology
from docgrove.engine.ontology.senses import choose_senses, concept_path
from docgrove.engine.ontology.wordnet import wordnet
from docgrove.engine.records import Label
from docgrove.engine.text.terms import Terms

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
    found: dict[int, Profile] = {}
    for batch in batches(nodes):
        named = Profiler(terms, batch.nodes, ontology, query).profiles([*batch.wanted.values()])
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
    found = Profiler(terms, tree, ontology, "").profiles(range(len(tree)))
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


def _labels(chosen: Sequence[Choice], profiles: Sequence[Profile]) -> list[Label]:
    words = [choice.text if choice.language == "en" else "" for choice in chosen]
    senses = choose_senses(words, np.array([profile.centre for profile in profiles]))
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
    subject = catalogue().find(choice.text) if choice.language == "en" else None
    return None if subject is None else " > ".join(catalogue().ontology.names_to(subject))
