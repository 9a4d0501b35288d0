"""Recognises a file that has been both renamed and edited."""

from collections import Counter

from docgrove.engine.ingest.copies import near_copies
from docgrove.engine.store import links
from docgrove.engine.store.arrivals import Arrivals
from docgrove.engine.store.database import Database


def reunite_redrafts(database: Database) -> dict[int, int]:
    """Gives a new file the id of a missing one, if each is the other's only near-copy among them.

    Returns the old id for each new id that was dropped.
    """
    arrivals = Arrivals(database)
    missing, new = arrivals.missing_and_new()
    if not new:
        return {}
    # Only the whole library shows which words are a form that many files share.
    pairs = [
        (later, earlier)
        for pair in near_copies(links.sketches(database))
        for earlier, later in (pair, pair[::-1])
        if earlier in missing and later in new
    ]
    partners = Counter(id_ for pair in pairs for id_ in pair)
    found = {one: other for one, other in pairs if partners[one] == partners[other] == 1}
    arrivals.hand_over(found)
    return found
