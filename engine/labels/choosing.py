"""Picks one label a group, so that siblings differ and no child repeats what is above it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count

from engine.labels.grammar import ANY_LINK
from engine.labels.ranking import Choice
from engine.labels.sample import Node, children_of
from engine.labels.subjects import catalogue
from engine.ontology.broader import broader_concepts
from engine.ontology.wordnet import wordnet
from engine.text.languages import stemmer
from engine.text.words import WORD

# What is left of a choice's score if it is broader than a label above it, if it overlaps a
# sibling's, and if another branch has it.
_BROADER, _OVERLAPPING, _ELSEWHERE = 0.3, 0.85, 0.85
# And if a sibling would belong inside it: "Sport" beside "Tennis".
_ENCLOSING = 0.65
_WORDLESS = Choice("No text", "", 0)


def choose(
    options: Sequence[Sequence[Choice]],
    nodes: Sequence[Node],
    above: Sequence[str],
    beside: Sequence[str],
) -> list[Choice]:
    """From the top down. Among siblings, the one with the strongest claim to a name picks first."""
    families = children_of(nodes)
    chosen: dict[int, Choice] = {}
    lineages: dict[int | None, list[str]] = {None: list(above)}
    used: set[str] = set()
    queue: list[int | None] = [None]
    for parent in queue:
        siblings = list(beside) if parent is None else []
        members = sorted(families[parent], key=lambda i: -_claim(options[i], nodes[i]))
        for index in members:
            rivals = [
                options[i][0].text for i in members if i not in chosen and i != index and options[i]
            ]
            chosen[index] = _best(options[index], lineages[parent], siblings, rivals, used)
            siblings.append(chosen[index].text)
            used.add(chosen[index].text.lower())
            lineages[index] = [*lineages[parent], chosen[index].text]
        queue += members
    return [chosen[index] for index in range(len(nodes))]


@lru_cache(maxsize=50_000)
def stems_of(text: str, language: str) -> frozenset[str]:
    stem = stemmer(language or "en")
    words = (word for word in WORD.findall(text) if word not in ANY_LINK)
    return frozenset(stem(wordnet().lemma(word)) for word in words)


def _claim(choices: Sequence[Choice], node: Node) -> float:
    return choices[0].score * len(node.rows) ** 0.25 if choices else 0


def _best(
    choices: Sequence[Choice],
    above: Sequence[str],
    siblings: Sequence[str],
    rivals: Sequence[str],
    used: set[str],
) -> Choice:
    best, highest = None, 0.0
    for choice in choices:
        if choice.score <= highest:
            break
        score = choice.score * _freshness(choice, above, siblings)
        if choice.text.lower() in used:
            score *= _ELSEWHERE
        if any(_is_above(choice.text, text) for text in (*siblings, *rivals)):
            score *= _ENCLOSING
        if score > highest:
            best, highest = choice, score
    if best:
        return best
    # Every word that the group has is taken, so only a number can tell it apart.
    first = choices[0] if choices else _WORDLESS
    numbered = (replace(first, text=f"{first.text} {n}" if n > 1 else first.text) for n in count(1))
    return next(each for each in numbered if _freshness(each, above, siblings))


def _freshness(choice: Choice, above: Sequence[str], siblings: Sequence[str]) -> float:
    """0 for a repeat, and 1 for a choice that says something new."""
    stems = stems_of(choice.text, choice.language)
    higher = [stems_of(text, choice.language) for text in above]
    level = [stems_of(text, choice.language) for text in siblings]
    if stems in higher or stems in level:
        return 0
    if choice.concept:
        return 1
    is_part = any(stems < each and "and" not in each for each in higher)
    if is_part or any(_is_broader(choice.text, text) for text in above):
        return _BROADER
    if any(_is_synonym(choice.text, text) for text in siblings):
        return _BROADER
    return _OVERLAPPING if any(stems < each or each < stems for each in level) else 1


def _is_broader(text: str, other: str) -> bool:
    """Whether it is a subject above the other, or in WordNet a synonym or a concept above it."""
    if _subject(text) is not None and _subject(other) is not None:
        return _is_above(text, other)
    concepts = broader_concepts(other)
    return any(concepts.get(sense, 0) > 0.35 for sense in _main_sense(text))


def _is_above(text: str, other: str) -> bool:
    subject, narrower = _subject(text), _subject(other)
    return None not in (subject, narrower) and bool(catalogue().beneath[subject, narrower])


@lru_cache(maxsize=50_000)
def _subject(text: str) -> int | None:
    return catalogue().find(text)


def _is_synonym(text: str, other: str) -> bool:
    return bool(_main_sense(text)) and _main_sense(text) == _main_sense(other)


@lru_cache(maxsize=50_000)
def _main_sense(text: str) -> list[int]:
    return wordnet().senses(text)[:1]
