"""Which messages answer which, going by their headers."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from docgrove.engine.store.columns import split_list
from docgrove.engine.store.links import Headers

# A reply that names no earlier message continues its subject only within this time.
_DAYS_OF_SILENCE = 60


def conversations(messages: Sequence[Headers]) -> Iterator[tuple[int, Hashable]]:
    """Pairs of a message and what ties it to its thread: a Message-ID, or another message."""
    referred_to = set()
    for message in messages:
        for reference in split_list(message.replies_to):
            referred_to.add(reference)
            yield message.id, reference
    yield from ((each.id, each.message_id) for each in messages if each.message_id in referred_to)

    subjects = defaultdict(list)
    for message in messages:
        subjects[" ".join(message.heading.casefold().split())].append(message)
    for subject, sharing in subjects.items():
        if subject and len(sharing) > 1:
            yield from _by_date([each for each in sharing if each.time is not None])
            # Without dates, "Re: Help" could answer anything.
            if " " in subject:
                yield from _undated(sharing)


def _names_nothing(message: Headers) -> bool:
    return message.is_reply and not message.replies_to


def _by_date(messages: Sequence[Headers]) -> Iterator[tuple[int, int]]:
    for before, after in pairwise(messages):
        if _names_nothing(after) and (after.time or 0) - (before.time or 0) <= _DAYS_OF_SILENCE:
            yield after.id, before.id


def _undated(messages: Sequence[Headers]) -> Iterator[tuple[int, int]]:
    """Undated replies join each other, and the opening message if there is just one."""
    replies = [each.id for each in messages if each.time is None and _names_nothing(each)]
    openings = [each.id for each in messages if not each.is_reply]
    if replies:
        yield from ((reply, openings[0] if len(openings) == 1 else replies[0]) for reply in replies)
