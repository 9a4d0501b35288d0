"""The visible tree, put together once for each state of the library."""

from docgrove.engine.records import Tree
from docgrove.engine.store.store import Store
from docgrove.engine.tree.arranging import visible_tree


class Snapshot:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._last: tuple[object, Tree] = (None, Tree())

    def tree(self) -> Tree:
        self._store.require_sound()
        version, last = self._store.db.version(), self._last
        if version != last[0]:
            last = self._last = (version, visible_tree(self._store))
        return last[1]
