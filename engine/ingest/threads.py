"""Which messages answer which, going by their headers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from docgrove.engine.store.database import split_list
from docgrove.engine.store.links import Headers
from docgrove.importers.mail.addresses import person_key

# After this many days, a subject line alone continues no thread, and a new subject starts one.
_SILENCE = 60
# The same, for a new subject in a message that has neither "Re:" nor a quote.
_SHORT_SILENCE = 2
# How many earlier messages with its subject a reply is compared with.
_MOST_CANDIDATES = 50
_TELLING_WORD = re.compile(r"\w{4,}")


def conversations(messages: Sequence[Headers]) -> Iterator[tuple[int, Hashable]]:
    """Pairs of a message and what ties it to its thread: a Message-ID, or another message."""
    ties = list(_by_references(messages))
    referred_to = {reference for _, reference in ties}
    yield from ties
    yield from ((each.id, each.message_id) for each in messages if each.message_id in referred_to)

    subjects = defaultdict(list)
    for message in messages:
        subjects[" ".join(message.heading.casefold().split())].append(message)
    for subject, sharing in subjects.items():
        if subject and len(sharing) > 1:
            yield from _by_subject([each for each in sharing if each.time is not None])
            # Without dates, "Re: Help" could answer anything.
            if " " in subject:
                openings = [each for each in sharing if not each.is_reply]
                replies = [each for each in sharing if each.time is None and each.is_reply]
                yield from _by_subject([*openings, *replies] if len(openings) == 1 else replies)


def _by_references(messages: Sequence[Headers]) -> Iterator[tuple[int, str]]:
    """People also press Reply just to save typing an address. The chain is cut at such a place."""
    known = {each.message_id: each for each in messages}
    chains = [(each, split_list(each.replies_to)) for each in messages if each.replies_to]
    # For a message that starts anew, the last of its references that belongs to the old thread.
    cuts: dict[str | int, str] = {}
    for message, references in chains:
        parent = next((one for one in reversed(references) if one in known), None)
        if parent and _starts_anew(message, known[parent]):
            cuts[message.message_id or message.id] = parent
    for message, references in chains:
        cut = cuts.get(message.message_id or message.id)
        for reference in reversed(references):
            if reference == cut:
                break
            yield message.id, reference
            if reference in cuts:
                break


def _starts_anew(message: Headers, parent: Headers) -> bool:
    if _days_between(parent, message) <= (_SILENCE if message.is_reply else _SHORT_SILENCE):
        return False
    new, old = message.heading.casefold(), parent.heading.casefold()
    shares_a_word = not set(_TELLING_WORD.findall(new)).isdisjoint(_TELLING_WORD.findall(old))
    return not (shares_a_word or new in old or old in new)


def _by_subject(messages: Sequence[Headers]) -> Iterator[tuple[int, int]]:
    """A reply that names no earlier message joins the latest one that it could answer."""
    for place, reply in enumerate(messages):
        if reply.is_reply and not reply.replies_to:
            for earlier in reversed(messages[max(0, place - _MOST_CANDIDATES) : place]):
                if _days_between(earlier, reply) <= _SILENCE and _are_in_touch(earlier, reply):
                    yield reply.id, earlier.id
                    break


def _days_between(earlier: Headers, later: Headers) -> float:
    return 0 if earlier.time is None or later.time is None else later.time - earlier.time


def _are_in_touch(first: Headers, second: Headers) -> bool:
    """One person in common is not enough, since a mailbox's owner is in all of its mail."""
    if first.mailing_list and first.mailing_list == second.mailing_list:
        return True
    if not (first.has_recipients or second.has_recipients) and " " in first.heading:
        return True  # Posts to a newsgroup are addressed to no one.
    ours, theirs = _people(first), _people(second)
    return len(ours & theirs) >= min(2, len(ours), len(theirs))


def _people(message: Headers) -> set[str]:
    return {person_key(person) for person in split_list(message.people) if person}
