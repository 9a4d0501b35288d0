"""Stretches of a text."""

from collections.abc import Iterable

from docgrove.importers.document import Span


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The same stretches, in order and without overlaps."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        elif start < end:
            result.append((start, end))
    return tuple(result)


def outside(text: str, spans: Iterable[Span]) -> str:
    """What is left of `text` without `spans`, which are ordered and disjoint."""
    kept, position = [], 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return "".join(kept) + text[position:]
