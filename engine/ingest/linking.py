"""Joins documents into threads and sets of copies."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from docgrove.engine.ingest.copies import copies_among, near_copies
from docgrove.engine.ingest.threads import conversations
from docgrove.engine.store import links
from docgrove.engine.store.database import Pending
from docgrove.engine.store.store import Store


def link_documents(store: Store) -> None:
    """Does nothing unless documents have come or gone since it last ran."""
    if not store.settings.get(Pending.LINKS):
        return
    same = list(_copies(store))
    copies = _lowest_ids(same)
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
        store.settings.set(Pending.LINKS, False)
        store.settings.set("linked revision", store.documents.last_revision())


def _copies(store: Store) -> Iterator[tuple[int, int]]:
    """Texts are compared only where one of the candidates has changed since last time."""
    formats = dict(store.db.rows("SELECT id, format FROM documents"))
    near = near_copies(links.sketches(store.db))
    pairs = [
        *_pairs(links.same_texts(store.db)),
        *(p for p in near if formats[p[0]] != formats[p[1]]),
    ]
    candidates = defaultdict(list)
    for id_, lowest in _lowest_ids(pairs).items():
        candidates[lowest].append(id_)
    revised = set(store.documents.revised_since(store.settings.get("linked revision", 0)))
    kept = ([id_ for id_ in ids if id_ not in revised] for ids in store.documents.copies())
    known = {id_: ids[0] for ids in kept for id_ in ids}
    for ids in candidates.values():
        if revised.isdisjoint(ids):
            yield from ((known[id_], id_) for id_ in ids if id_ in known)
        else:
            yield from copies_among(store, ids)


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
