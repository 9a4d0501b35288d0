"""What is being exported: the tree's sections, their documents, and those that had to be left."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from docgrove.engine.ingest.originals import original
from docgrove.engine.records import Entry, Group, Skipped, Tree
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.runtime.progress import Progress, Step
from docgrove.engine.store.store import Store

_BATCH = 500


@dataclass(frozen=True, slots=True)
class Section:
    """A group, with the labels from the top of the tree down to its own."""

    labels: tuple[str, ...]
    group: Group


class Contents:
    def __init__(self, store: Store, tree: Tree, progress: Progress) -> None:
        self._store = store
        self._progress = progress
        self._done = 0
        self.ids = frozenset(tree.members())
        unsorted = Group(0, "Unsorted", documents=tree.unsorted)
        self.groups = [group for group in (*tree.groups, unsorted) if group.size]
        self.skipped: list[Skipped] = []

    def sections(self) -> Iterator[Section]:
        """Parents first, less the groups that hold nothing."""
        return _sections(self.groups, ())

    def entries(self, group: Group) -> Iterator[Entry]:
        """Those directly in the group. Reading them is what moves the progress on."""
        for start in range(0, len(group.documents), _BATCH):
            self._progress.report(Step("Exporting", self._done, len(self.ids)))
            for entry in self._store.documents.entries(group.documents[start : start + _BATCH]):
                self._progress.check()
                self._done += 1
                yield entry

    def original(self, entry: Entry) -> tuple[str, bytes] | None:
        """Its file name and bytes, or None, with the reason noted, if its source is gone."""
        try:
            return original(self._store, entry.id)
        except DocgroveError as error:
            self.skip(entry, str(error))
            return None

    def skip(self, entry: Entry, reason: str) -> None:
        self.skipped.append(Skipped(entry.path, reason, entry.part))


def _sections(groups: Iterable[Group], above: tuple[str, ...]) -> Iterator[Section]:
    for group in groups:
        if group.size:
            yield Section((*above, group.label), group)
            yield from _sections(group.children, (*above, group.label))
