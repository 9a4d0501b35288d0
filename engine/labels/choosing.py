"""Picks one label a group, so that siblings differ and no child repeats what is above it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count

from docgrove.engine.labels.grammar import ANY_LINK, JOINER
from docgrove.engine.labels.ranking import Choice
from docgrove.engine.labels.sample import Node, children_of
from docgrove.engine.labels.subjects import catalogue
from docgrove.engine.ontology.senses import broader_concepts
from docgrove.engine.ontology.wordnet import wordnet
from docgrove.engine.text.languages import stemmer
from docgrove.engine.text.words import WORD

# What is left of a choice's score if it says no more than a label above it or beside it,
_REDUNDANT = 0.3
# if a sibling would belong inside it, as "Tennis" does in "Sport",
_ENCLOSING = 0.5
# if it shares its words with a sibling's, and if another branch has it.
_OVERLAPPING, _ELSEWHERE = 0.8, 0.7
_NEAR_ABOVE = 0.35
_WORDLESS = Choice("No text", "", 0)

Stems = frozenset[str]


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
        members = sorted(families[parent], key=lambda i: -_claim(options[i], nodes[i]))
        level = _Level(lineages[parent], beside if parent is None else ())
        level.expect(options[index][0].text for index in members if options[index])
        for index in members:
            chosen[index] = level.pick(options[index], used)
            used.add(chosen[index].text.lower())
            lineages[index] = [*lineages[parent], chosen[index].text]
        queue += members
    return [chosen[index] for index in range(len(nodes))]


def choose_one(
    options: Sequence[Choice], above: Sequence[str], beside: Sequence[str], below: Sequence[str]
) -> Choice:
    """For a group that is put in between groups that have their labels."""
    return _Level(above, beside, below).pick(options, ())


@lru_cache(maxsize=20_000)
def stems_of(text: str, language: str) -> Stems:
    stem = stemmer(language or "en")
    words = (word for word in WORD.findall(text) if word not in ANY_LINK)
    return frozenset(stem(wordnet().lemma(word)) for word in words)


def _claim(choices: Sequence[Choice], node: Node) -> float:
    return choices[0].score * len(node.rows) ** 0.25 if choices else 0


class _Level:
    """The labels of one group's children, as they are given out."""

    def __init__(
        self, above: Sequence[str], beside: Sequence[str], below: Sequence[str] = ()
    ) -> None:
        self._above, self._below = above, below
        self._labels: list[str] = []
        # By language, since a label is stemmed in the language of the one that it is compared to.
        self._stems: dict[str, list[Stems]] = defaultdict(list)
        self._senses: set[int] = set()
        self._enclosing: Counter[int | None] = Counter()
        for text in beside:
            self._add(text)

    def expect(self, favourites: Iterable[str]) -> None:
        """Notes what the groups that are still to pick would like best."""
        for text in favourites:
            self._enclosing.update(_subjects_above(text))

    def pick(self, choices: Sequence[Choice], used: Collection[str]) -> Choice:
        first = choices[0] if choices else _WORDLESS
        self._enclosing.subtract(_subjects_above(first.text))
        best, highest = None, 0.0
        for choice in choices:
            if choice.score <= highest:
                break
            score = choice.score * self._freshness(choice)
            score *= _ELSEWHERE if choice.text.lower() in used else 1
            if score > highest:
                best, highest = choice, score
        if best is None:
            # Every word that the group has is taken, so only a number can tell it apart.
            texts = (f"{first.text} {n}" if n > 1 else first.text for n in count(1))
            best = next(filter(self._freshness, (replace(first, text=text) for text in texts)))
        self._add(best.text)
        return best

    def _add(self, text: str) -> None:
        self._labels.append(text)
        self._senses.update(_main_sense(text))
        self._enclosing.update(_subjects_above(text))

    def _freshness(self, choice: Choice) -> float:
        """0 for a repeat, and 1 for a choice that says something new."""
        text, language = choice.text, choice.language
        stems, level = stems_of(text, language), self._stems[language]
        level += [stems_of(label, language) for label in self._labels[len(level) :]]
        higher = [stems_of(label, language) for label in self._above]
        lower = [stems_of(label, language) for label in self._below]
        if stems in higher or stems in level or stems in lower:
            return 0
        if choice.concept:
            return 1
        if self._senses.intersection(_main_sense(text)) or any(
            _says_no_more(choice, label) for label in self._above
        ):
            return _REDUNDANT
        if self._enclosing[_subject(text)] > 0:
            return _ENCLOSING
        return _OVERLAPPING if any(stems < each or each < stems for each in level) else 1


def _says_no_more(choice: Choice, label: str) -> bool:
    """Whether it is a part of that label, a synonym of it or a concept above it."""
    stems, other = stems_of(choice.text, choice.language), stems_of(label, choice.language)
    if stems < other:
        # One child of "Cars and bikes" may well be "Cars".
        return not JOINER.search(label)
    if _subject(choice.text) is not None and _subject(label) is not None:
        return _subject(choice.text) in _subjects_above(label)
    concepts = broader_concepts(label)
    return any(concepts.get(sense, 0) > _NEAR_ABOVE for sense in _main_sense(choice.text))


def _subjects_above(text: str) -> list[int]:
    subject = _subject(text)
    return [] if subject is None else catalogue().ontology.path(subject)[:-1]


@lru_cache(maxsize=20_000)
def _subject(text: str) -> int | None:
    return catalogue().find(text)


def _main_sense(text: str) -> list[int]:
    return wordnet().senses(text)[:1]
