"""Python counts characters, and Qt counts UTF-16 units: an emoji is one here and two there."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from docgrove.engine.records import Span

_WIDE = re.compile("[\U00010000-\U0010ffff]")


def qt_spans(text: str, spans: Iterable[Span]) -> list[Span]:
    wide = [match.start() for match in _WIDE.finditer(text)]
    return [
        (start + bisect_left(wide, start), end + bisect_left(wide, end)) for start, end in spans
    ]
