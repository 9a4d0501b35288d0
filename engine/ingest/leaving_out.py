"""What the rules leave out of the sources, and what the user takes in all the same."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from docgrove.engine.ingest.places import is_within
from docgrove.engine.records import Source
from docgrove.engine.store.store import Store
from docgrove.importers.clutter import Rule
from docgrove.importers.document import Options
from docgrove.importers.walk import Found, Unreachable, walk


def look(
    store: Store, sources: Sequence[Source], removed: Collection[str]
) -> Iterator[tuple[Found | Unreachable, Options]]:
    """Each file once, with the options of its nearest source and the patterns of all above it."""
    known = store.sources.all()
    roots = {source.path for source in known}
    avoid = {*roots, *removed}
    with_patterns = [source for source in known if source.leave_out]
    for source in sources:
        above = (outer for outer in with_patterns if is_within(source.path, {outer.path}))
        patterns = tuple(_relative(one, source.path) for outer in above for one in outer.leave_out)
        options = Options(source.spam_and_trash, source.images)
        for item in walk(source.path, options=options, leave_out=patterns, avoid=avoid):
            is_link = isinstance(item, Unreachable) and item.reason == Rule.LINK
            if is_link and not is_within(os.path.realpath(item.path), roots):
                yield replace(item, reason=Rule.LINK_OUTSIDE), options
            else:
                yield item, options


def _relative(pattern: str, root: str) -> str:
    """A shell completes a folder's name to its whole path."""
    return os.path.expanduser(pattern).removeprefix(os.path.join(root, ""))
