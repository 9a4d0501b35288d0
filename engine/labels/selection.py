"""Picks one label a group, so that siblings differ and no child repeats what is above it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, count

from docgrove.engine.labels.candidates import broader_subjects, catalogue, find_subject
from docgrove.engine.labels.grammar import ANY_LINK, JOINER, joined
from docgrove.engine.labels.keywords import Node, children_of
from docgrove.engine.labels.phrases import MOST_WORDS
from docgrove.engine.labels.ranking import Choice
from docgrove.engine.ontology.senses import broader_concepts, senses_as_spelt
from docgrove.engine.ontology.wordnet import wordnet
from docgrove.engine.records import Label
from docgrove.engine.text.languages import stemmer
from docgrove.engine.text.words import WORD

# What is left of a choice's score if it says no more than a label above it or beside it,
_REDUNDANT = 0.3
# if a sibling would belong inside it, as "Tennis" does in "Sport", and if another branch has it.
_ENCLOSING, _ELSEWHERE = 0.5, 0.7
_NEAR_ABOVE = 0.35
_WORDLESS = Choice("No text", "", 0)

Stems = frozenset[str]


def choose(
    options: Sequence[Sequence[Choice]],
    nodes: Sequence[Node],
    above: Sequence[str],
    beside: Sequence[str],
) -> list[Choice]:
    """From the top down. Among siblings, the one with the best score picks first."""
    children = children_of(nodes)
    chosen: dict[int, Choice] = {}
    lineages: dict[int | None, list[str]] = {None: list(above)}
    used: set[str] = set()
    queue: list[int | None] = [None]
    for parent in queue:
        members = sorted(children[parent], key=lambda i: -options[i][0].score if options[i] else 0)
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
            self._enclosing.update(broader_subjects(text))

    def pick(self, choices: Sequence[Choice], used: Collection[str]) -> Choice:
        first = choices[0] if choices else _WORDLESS
        self._enclosing.subtract(broader_subjects(first.text))
        best, highest = None, 0.0
        for choice in choices:
            if choice.score <= highest:
                break
            score = choice.score * self._novelty(choice)
            score *= _ELSEWHERE if choice.text.lower() in used else 1
            if score > highest:
                best, highest = choice, score
        if best is None:
            # Every word that the group has is taken, so only a number can tell it apart.
            texts = (f"{first.text} {n}" if n > 1 else first.text for n in count(1))
            best = next(filter(self._novelty, (replace(first, text=text) for text in texts)))
        self._add(best.text)
        return best

    def _add(self, text: str) -> None:
        self._labels.append(text)
        self._senses.update(_main_sense(text))
        self._enclosing.update(broader_subjects(text))

    def _novelty(self, choice: Choice) -> float:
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
        return _ENCLOSING if self._enclosing[find_subject(text)] > 0 else 1


def _says_no_more(choice: Choice, label: str) -> bool:
    """Whether it is a part of that label, a synonym of it or a concept above it."""
    stems, other = stems_of(choice.text, choice.language), stems_of(label, choice.language)
    if stems < other:
        # One child of "Cars and bikes" may well be "Cars".
        return not JOINER.search(label)
    if find_subject(choice.text) is not None and find_subject(label) is not None:
        return find_subject(choice.text) in broader_subjects(label)
    concepts = broader_concepts(label)
    return any(concepts.get(sense, 0) > _NEAR_ABOVE for sense in _main_sense(choice.text))


def _main_sense(text: str) -> list[int]:
    return wordnet().senses(text)[:1]


# Unions of groups are named from their labels, since a phrase of one may mislead about the rest

# A name should speak for this much of a union.
_ENOUGH = 0.8
_MOST_NAMES, _NAMES_TRIED = 3, 5
# What is left of a choice's score for each name after the first, and for one that is no label.
_ANOTHER_NAME, _FROM_TEXT = 0.9, 0.01


def union_choices(
    members: Sequence[tuple[Label, int]], from_text: Sequence[Choice]
) -> list[Choice]:
    """The best first, given each member's label and size, and what the text alone suggests."""
    language = next((each.language for each in from_text if each.language), "en")
    shares: dict[str, float] = defaultdict(float)
    total = sum(size for _, size in members) or 1
    for label, size in members:
        halves = JOINER.split(label.text)
        for half in halves:
            shares[_inside_a_label(half, label, language)] += size / total / len(halves)

    choices = [each for each in from_text if _holds_all(each, members)]
    for names in (shares, _under_subjects(shares)) if language == "en" else [shares]:
        choices += _joinings(names, language)
    rest = [replace(each, score=_FROM_TEXT / rank) for rank, each in enumerate(from_text, start=1)]
    return sorted(choices + rest, key=lambda choice: -choice.score)


def _holds_all(choice: Choice, members: Sequence[tuple[Label, int]]) -> bool:
    """Whether it is one of the user's concepts, above those of all the members."""
    return all((label.concept or "").startswith(f"{choice.concept} > ") for label, _ in members)


def _inside_a_label(text: str, label: Label, language: str) -> str:
    """Without the capital that it has only for coming first."""
    lower = text[:1].lower() + text[1:]
    if text in label.keywords or (label.concept or "").endswith(text):
        return text
    is_common = language == "en" and lower.islower() and not senses_as_spelt(text)
    return lower if is_common or lower in label.keywords else text


def _under_subjects(shares: dict[str, float]) -> dict[str, float]:
    """Names of one family give way to the narrowest subject that is above them all."""
    known, merged = catalogue(), shares.copy()
    by_root: dict[int, dict[str, list[int]]] = {}
    for name in shares:
        if (subject := find_subject(name)) is not None:
            path = known.ontology.path(subject)
            by_root.setdefault(path[0], {})[name] = path
    for paths in by_root.values():
        shared = [steps[0] for steps in zip(*paths.values(), strict=False) if len(set(steps)) == 1]
        share = sum(merged.pop(name) for name in paths)
        merged[known.name(shared[-1])] += share
    return merged


def _joinings(shares: dict[str, float], language: str) -> Iterator[Choice]:
    largest = sorted(shares, key=lambda name: -shares[name])[:_NAMES_TRIED]
    for size in range(1, _MOST_NAMES + 1):
        for names in combinations(largest, size):
            *first, last = names
            text = joined(", ".join(first), last, language) if first else last
            share = sum(shares[name] for name in names)
            if len(text.split()) <= MOST_WORDS:
                score = min(share, _ENOUGH + 0.1 * share) * _ANOTHER_NAME ** len(first)
                yield Choice(text, language, score)
