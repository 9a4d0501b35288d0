"""Joins documents into threads and sets of copies."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from docgrove.engine.ingest.copies import near_copies
from docgrove.engine.ingest.threads import conversations
from docgrove.engine.store import links
from docgrove.engine.store.store import Store


def link_documents(store: Store) -> None:
    """Does nothing unless documents have come or gone since it last ran."""
    if not store.settings.get("links due"):
        return
    same = list(_pairs(links.same_texts(store.db)))
    copies = _lowest_ids([*same, *near_copies(links.sketches(store.db))])
    messages = links.headers(store.db)
    message_ids = {message.id for message in messages}
    joined = _lowest_ids([*conversations(messages), *(p for p in same if p[0] in message_ids)])
    # A message and its own copies are not yet a conversation.
    real = {thread for id_, thread in joined.items() if copies.get(id_, id_) != thread}
    with store.db.writing():
        links.save(store.db, "copy_of", copies)
        links.save(
            store.db, "thread", {i: thread for i, thread in joined.items() if thread in real}
        )
        store.settings.set("links due", False)


def _pairs(sets: Iterable[Sequence[int]]) -> Iterator[tuple[int, int]]:
    return ((ids[0], other) for ids in sets for other in ids[1:])


def _lowest_ids(pairs: Iterable[tuple[int, Hashable]]) -> dict[int, int]:
    """For each document that the pairs connect to another, the lowest id so connected.

    The second of a pair is a document, or a key that several documents may share.
    """
    above: dict[Hashable, Hashable] = {}

    def root(node: Hashable) -> Hashable:
        while (parent := above.setdefault(node, node)) != node:
            above[node] = above[parent]
            node = above[parent]
        return node

    for first, second in pairs:
        above[root(first)] = root(second)
    sets = defaultdict(list)
    for node in above:
        if isinstance(node, int):
            sets[root(node)].append(node)
    return {
        id_: lowest for ids in sets.values() if len(ids) > 1 for lowest in [min(ids)] for id_ in ids
    }
