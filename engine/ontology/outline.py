"""An ontology typed as an outline: one concept a line, indented under the broader one.

Money
    Taxes: tax return, VAT
"""

import re
from collections.abc import Hashable

from docgrove.engine.text.words import WORD

# What a file says of one concept: its names, the preferred one first, and the key of its parent.
Listed = tuple[list[str], Hashable | None]

_BULLET = re.compile(r"(?:[-*+•◦▪–—]|\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+)\s+|[•◦▪]")
_HEADING = re.compile(r"(#+)\s+")
_AFTER_NAME = re.compile(r"[:：=|]")
_BRACKETS = re.compile(r"[()\[\]（）]")
_BETWEEN_NAMES = re.compile(r"[,;|=，、；]")
# Markdown has six levels of heading, and all of them stand above any indented line.
_HEADING_LEVELS = 7


def read_outline(text: str, markdown: bool) -> dict[Hashable, Listed]:
    """The concepts by line number. "#" starts a comment, or in Markdown a heading."""
    listed: dict[Hashable, Listed] = {}
    open_levels: list[tuple[int, int]] = []
    for number, line in enumerate(text.expandtabs(4).splitlines()):
        content = line.lstrip()
        indent = len(line) - len(content)
        if markdown and (heading := _HEADING.match(content)):
            indent, content = len(heading[1]) - _HEADING_LEVELS, content[heading.end() :]
        if content.startswith("#") or not (names := _names(content)):
            continue
        while open_levels and open_levels[-1][0] >= indent:
            open_levels.pop()
        listed[number] = (names, open_levels[-1][1] if open_levels else None)
        open_levels.append((indent, number))
    return listed


def _names(line: str) -> list[str]:
    """Takes "Car: auto, motorcar", "Car = auto", "Car (auto)" and "Car, auto" alike."""
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    if mark := _AFTER_NAME.search(line):
        names = [line[: mark.start()], *_BETWEEN_NAMES.split(line[mark.end() :])]
    else:
        names = _BETWEEN_NAMES.split(_BRACKETS.sub(",", line))
    return [" ".join(name.split()).strip('"“”*') for name in names if WORD.search(name)]
