"""Picks one label a group, so that siblings differ and no child repeats what is above it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, count

from docgrove.engine.labels.grammar import ANY_LINK, JOINER, MAILBOXES, listed
from docgrove.engine.labels.phrases import MOST_WORDS
from docgrove.engine.labels.ranking import MOST, Choice
from docgrove.engine.labels.sampling import Node, children_of
from docgrove.engine.ontology.subjects import catalogue
from docgrove.engine.ontology.wordnet import wordnet
from docgrove.engine.records import Label
from docgrove.engine.text.languages import stemmer
from docgrove.engine.text.words import WORD

# What is left of a score if the choice says no more than a label above, if another branch has it,
# and if it holds a label above: "Acme invoices" under "Invoices".
_REDUNDANT, _ELSEWHERE, _WORDY = 0.3, 0.7, 0.65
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
        level = Level(lineages[parent], beside if parent is None else ())
        for index in members:
            chosen[index] = level.pick(options[index], used)
            used.add(chosen[index].text.lower())
            lineages[index] = [*lineages[parent], chosen[index].text]
        queue += members
    return [chosen[index] for index in range(len(nodes))]


@lru_cache(maxsize=20_000)
def stems_of(text: str, language: str) -> Stems:
    stem = stemmer(language or "en")
    words = (word for word in WORD.findall(text) if word not in ANY_LINK)
    return frozenset(stem(wordnet().lemma(word)) for word in words)


class Level:
    """The labels of one group's children, as they are given out."""

    def __init__(self, above: Sequence[str], beside: Sequence[str]) -> None:
        self._above, self._labels = above, list(beside)
        # By language, since a label is stemmed in the language of the one that it is compared to.
        self._stems: dict[str, list[Stems]] = defaultdict(list)

    def pick(self, choices: Sequence[Choice], used: Collection[str] = ()) -> Choice:
        """`choices` come with the best first."""
        best, highest = None, 0.0
        for choice in choices:
            if choice.score <= highest:
                break
            score = choice.score * self.novelty(choice)
            score *= _ELSEWHERE if choice.text.lower() in used else 1
            if score > highest:
                best, highest = choice, score
        if best is None:
            # Every word that the group has is taken, so only a number can tell it apart.
            first = choices[0] if choices else _WORDLESS
            texts = (f"{first.text} {n}" if n > 1 else first.text for n in count(1))
            best = next(filter(self.novelty, (replace(first, text=text) for text in texts)))
        self._labels.append(best.text)
        return best

    def novelty(self, choice: Choice) -> float:
        """0 for a repeat, and 1 for a choice that says something new."""
        language = choice.language
        stems, level = stems_of(choice.text, language), self._stems[language]
        level += [stems_of(label, language) for label in self._labels[len(level) :]]
        if stems in level or any(stems == stems_of(label, language) for label in self._above):
            return 0
        if choice.is_own:
            return 1
        if choice.text.lower() in MAILBOXES:
            return 0
        if any(_says_no_more(choice, label) for label in self._above):
            return _REDUNDANT
        is_wordy = any(stems > stems_of(label, language) for label in self._above)
        # A translation has only its language to add.
        return _WORDY if is_wordy and not choice.text.endswith(")") else 1


def _says_no_more(choice: Choice, label: str) -> bool:
    """Whether it is a part of that label, or a subject above it."""
    if stems_of(choice.text, choice.language) < stems_of(label, choice.language):
        # One child of "Cars and bikes" may well be "Cars".
        return not JOINER.search(label)
    subject = catalogue().index.get(label.lower())
    return subject is not None and choice.text.lower() in catalogue().ontology.names_to(subject)


# Unions of groups are named from their labels, since a phrase of one may mislead about the rest

# A name should speak for this much of a union.
_ENOUGH = 0.8
_MOST_NAMES, _NAMES_TRIED = 3, 5
# What is left of a choice's score for each name after the first, and if it covers too little.
_ANOTHER_NAME, _PARTIAL = 0.85, 0.01


def union_choices(
    members: Sequence[tuple[Label, int]], from_text: Sequence[Choice]
) -> list[Choice]:
    """The best first, given each member's label and size, and what the documents suggest."""
    language = next((each.language for each in from_text if each.language), "en")
    shares: dict[str, float] = defaultdict(float)
    total = sum(size for _, size in members) or 1
    for label, size in members:
        halves = JOINER.split(label.text)
        for half in halves:
            shares[_inside_a_label(half, label)] += size / total / len(halves)
    choices = [
        each
        if each.coverage >= (MOST if each.is_own else _ENOUGH)
        else replace(each, score=_PARTIAL * min(each.score, 1))
        for each in from_text
    ]
    return sorted([*choices, *_joinings(shares, language)], key=lambda choice: -choice.score)


def _inside_a_label(text: str, label: Label) -> str:
    """Without the capital that it has only for coming first."""
    lower = text[:1].lower() + text[1:]
    return lower if lower in (*label.keywords, *(label.concept or "").split(" > ")) else text


def _joinings(shares: dict[str, float], language: str) -> Iterator[Choice]:
    largest = sorted(shares, key=lambda name: -shares[name])[:_NAMES_TRIED]
    for size in range(1, _MOST_NAMES + 1):
        for names in combinations(largest, size):
            text = listed(names, language)
            share = sum(shares[name] for name in names)
            if len(text.split()) <= MOST_WORDS:
                score = min(share, _ENOUGH + 0.1 * share) * _ANOTHER_NAME ** (size - 1)
                yield Choice(text, language, score)
