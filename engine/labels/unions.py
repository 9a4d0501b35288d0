"""Names for several groups taken together, made from their own labels.

Such groups may have little in common, and then a phrase of one would mislead about the rest.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from docgrove.engine.labels.grammar import JOINER, joined
from docgrove.engine.labels.phrases import MOST_WORDS
from docgrove.engine.labels.ranking import Choice
from docgrove.engine.labels.subjects import catalogue
from docgrove.engine.ontology.senses import senses_as_spelt
from docgrove.engine.records import Label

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
    families: dict[int, dict[str, list[int]]] = {}
    for name in shares:
        if (subject := known.find(name)) is not None:
            path = known.ontology.path(subject)
            families.setdefault(path[0], {})[name] = path
    for paths in families.values():
        shared = [steps[0] for steps in zip(*paths.values(), strict=False) if len(set(steps)) == 1]
        share = sum(merged.pop(name) for name in paths)
        merged[known.name(shared[-1])] += share
    return merged


def _joinings(shares: dict[str, float], language: str) -> Iterator[Choice]:
    largest = sorted(shares, key=lambda name: -shares[name])[:_NAMES_TRIED]
    for count in range(1, _MOST_NAMES + 1):
        for names in combinations(largest, count):
            *first, last = names
            text = joined(", ".join(first), last, language) if first else last
            share = sum(shares[name] for name in names)
            if len(text.split()) <= MOST_WORDS:
                score = min(share, _ENOUGH + 0.1 * share) * _ANOTHER_NAME ** len(first)
                yield Choice(text, language, score)
