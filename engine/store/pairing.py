"""Finds documents that went missing among those that are new."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any


def pair_up(
    olds: Sequence[Any],
    news: Sequence[Any],
    keys: Iterable[Callable[[Any], object]],
    agree: Callable[[Any, Any], bool] = lambda old, new: True,
) -> dict[int, int]:
    """The old id for each new one, by one key after another. Each row starts with its id.

    An empty key matches nothing. Of several old rows with the same key, the first is offered.
    """
    found: dict[int, int] = {}
    for key in keys:
        waiting: dict[object, deque[Any]] = defaultdict(deque)
        taken = set(found.values())
        for old in olds:
            if key(old) and old[0] not in taken:
                waiting[key(old)].append(old)
        for new in news:
            offered = waiting.get(key(new))
            if offered and new[0] not in found and agree(offered[0], new):
                found[new[0]] = offered.popleft()[0]
    return found
