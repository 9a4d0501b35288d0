"""What the rules leave out of the sources, and what the user takes in all the same."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from docgrove.engine.ingest.sources import canonical, is_within
from docgrove.engine.records import Source
from docgrove.engine.store.store import Store
from docgrove.importers.clutter import (
    Rule,
    is_spam_or_trash,
    is_spam_or_trash_maildir,
    matches,
)
from docgrove.importers.document import Options
from docgrove.importers.walk import Found, Unreachable, walk

# For each file, the parts to read despite a rule.
_TAKEN_IN = "taken in"


def look(
    store: Store, sources: Sequence[Source], removed: Collection[str]
) -> Iterator[tuple[Found | Unreachable, Options]]:
    """Each file once, with the options of its nearest source and the patterns of all above it."""
    known = store.sources.all()
    roots = {source.path for source in known}
    taken_in = store.settings.get(_TAKEN_IN, {})
    avoid = {*roots, *removed}
    with_patterns = [source for source in known if source.leave_out]
    for source in sources:
        above = (outer for outer in with_patterns if is_within(source.path, {outer.path}))
        patterns = tuple(_relative(one, source.path) for outer in above for one in outer.leave_out)
        options = Options(source.spam_and_trash, source.images, leave_out=patterns)
        if matches(os.path.basename(source.path), source.leave_out) and os.path.isfile(source.path):
            yield Unreachable(source.path, Rule.PATTERN), options
            continue
        for item in walk(source.path, options=options, avoid=avoid):
            is_link = isinstance(item, Unreachable) and item.reason == Rule.LINK
            if is_link and not is_within(os.path.realpath(item.path), roots):
                yield Unreachable(item.path, Rule.LINK_OUTSIDE), options
            elif item.path in taken_in:
                yield item, replace(options, taken_in=tuple(taken_in[item.path]))
            else:
                yield item, options


def take_in(store: Store, given: Sequence[str | Path | Source]) -> list[str | Path | Source]:
    """Lifts the rule from what is named and listed as left out. Gives the sources to add."""
    if not given:
        return []
    listed = {
        os.path.normpath(f"{item.path}/{item.part or ''}"): item for item in store.files.left_out()
    }
    known = {source.path: source for source in store.sources.all()}
    taken_in = store.settings.get(_TAKEN_IN, {})
    taken_in = {path: parts for path, parts in taken_in.items() if store.files.has(path)}
    sources: list[str | Path | Source] = []
    for named in given:
        path = canonical(named.path if isinstance(named, Source) else named)
        source = named if isinstance(named, Source) else known.get(path, Source(path))
        item = listed.get(path)
        rule = item and item.rule
        # A shell's "*" names every file, and must not bring a secret in.
        is_alone = len(given) == 1
        if rule == Rule.REMOVED:
            sources.append(named)
        elif item and (item.part or (rule == Rule.SECRET and is_alone)):
            taken_in.setdefault(item.path, []).append(item.part or "")
        elif rule == Rule.PATTERN and source is not named:
            name = os.path.basename(path)
            others = tuple(one for one in source.leave_out if not matches(name, (one,)))
            sources.append(replace(source, leave_out=others))
        elif rule == Rule.PICTURE:
            sources.append(replace(source, images=True))
        elif rule == Rule.SPAM_OR_TRASH or (is_alone and _is_trash(path)):
            sources.append(replace(source, spam_and_trash=True))
        else:
            sources.append(named)
    store.settings.set(_TAKEN_IN, taken_in)
    return sources


def _is_trash(path: str) -> bool:
    name = os.path.basename(path)
    return is_spam_or_trash(name) or (name.startswith(".") and is_spam_or_trash_maildir(name))


def _relative(pattern: str, root: str) -> str:
    """A shell completes a folder's name to its whole path."""
    return os.path.expanduser(pattern).removeprefix(os.path.join(root, ""))
