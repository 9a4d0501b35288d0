"""Makes one document of a message that lies in several folders, and one of each attachment.

Each copy is first stored as a document, like anything else that is read. All but one then become
other locations of that one.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from docgrove.engine.store.database import Pending
from docgrove.engine.store.store import Store


class Merger:
    """Lasts for one reconciliation, inside its transaction."""

    def __init__(self, store: Store) -> None:
        self._store = store
        # The ids that are no more.
        self.merged: set[int] = set()
        # A location that is lost and then found as it was has not changed.
        self._lost = store.locations.drop_missing()
        self._found: set[tuple[int, object]] = set()

    @property
    def changed(self) -> set[int]:
        """The documents that have gained or lost a location, or have other flags there."""
        return {id_ for id_, _ in self._lost ^ self._found} - self.merged

    def merge(self, spared: Collection[bytes | None] = ()) -> None:
        """Leaves alone the copies with those digests."""
        store = self._store
        sets = [
            [id_ for id_, digest in copies if digest not in spared]
            for copies in store.locations.same_messages()
        ]
        edited = store.edits.documents() if sets else set()
        keepers: dict[int, int] = {}
        for ids in sets:
            ids.sort(key=lambda id_: (id_ not in edited, id_))
            keepers.update((id_, ids[0]) for id_ in ids[1:])
        if not keepers:
            return
        keepers.update(list(self._attachments(keepers)))
        if not edited.isdisjoint(keepers):
            store.edits.replace_documents(keepers)
            store.settings.set(Pending.SORT, True)
        self._found |= store.locations.absorb(keepers)
        self.merged.update(keepers)
        store.settings.set(Pending.LINKS, True)

    def _attachments(self, keepers: Mapping[int, int]) -> Iterator[tuple[int, int]]:
        """Pairs by name. One that was read from only one of the copies simply stays."""
        holders = self._store.documents.attachments({*keepers, *keepers.values()})
        found = self._store.identities.fingerprints({*holders, *holders.values()})
        named = defaultdict(list)
        for id_ in sorted(holders, key=lambda id_: len(found[id_].part)):
            named[holders[id_], found[id_].part.rpartition("/")[2]].append(id_)
        for id_, holder in holders.items():
            if holder in keepers:
                inside = f"/{found[id_].part.removeprefix(f'{found[holder].part}/')}"
                namesakes = named.get((keepers[holder], inside.rpartition("/")[2]), ())
                fitting = (one for one in namesakes if f"/{found[one].part}".endswith(inside))
                if keeper := next(fitting, None):
                    yield id_, keeper
