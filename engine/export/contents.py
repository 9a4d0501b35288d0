"""What is being exported: the tree's documents, the files that go along, and what stays behind."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from docgrove.engine.records import Entry, Group, LeftOut, Skipped, Tree
from docgrove.engine.runtime.progress import Progress, Step
from docgrove.engine.store.locations import Location
from docgrove.engine.store.store import Store
from docgrove.importers import reading
from docgrove.importers.clutter import Rule

Item = Entry | Skipped | LeftOut
T = TypeVar("T", bound=Item)
U = TypeVar("U")
Place = tuple[str, str | None]

_BATCH = 500


class Contents:
    def __init__(self, store: Store, tree: Tree, progress: Progress) -> None:
        self._store = store
        self._progress = progress
        self._done = 0
        self.ids = frozenset(tree.members())
        unsorted = Group(0, "Unsorted", documents=tree.unsorted)
        self.groups = [group for group in (*tree.groups, unsorted) if group.size]
        self.sources = {source.path for source in store.sources.all()}
        self.skipped: list[Skipped] = []
        left_out = store.files.left_out()
        self.is_whole_library = len(self.ids) >= store.documents.count()
        # What the sources hold besides documents.
        others: list[Skipped | LeftOut] = [*store.files.skipped(), *left_out]
        self._others = others if self.is_whole_library else []
        self._withheld = {
            (item.path, part): item.rule
            for item in left_out
            if item.rule in (Rule.SECRET, Rule.HIDDEN, Rule.REMOVED, Rule.PATTERN)
            for part in _holders(item.part)
        }
        self._taken: set[Place] = set()

    def sections(self) -> Iterator[tuple[tuple[str, ...], Group]]:
        """Each group that holds something, parents first, with the labels down to its own."""
        return _sections(self.groups, ())

    def entries(self, group: Group) -> Iterator[Entry]:
        """Those directly in the group."""
        for start in range(0, len(group.documents), _BATCH):
            self._progress.report(Step("Exporting", self._done, len(self.ids)))
            batch = self._store.documents.entries(group.documents[start : start + _BATCH])
            for entry in self._store.edits.with_tags(batch):
                self._progress.check()
                self._done += 1
                yield self._at_hand(entry)

    def digests(self, entry: Entry) -> list[str]:
        """By any of which a later export knows it again, the most lasting first."""
        return [digest.hex() for digest in self._digests.get(entry.id, ()) if digest]

    def counted(self, items: Sequence[U]) -> Iterator[U]:
        for done, item in enumerate(items):
            self._progress.check()
            if done % _BATCH == 0:
                self._progress.report(Step("Writing the files", done, len(items)))
            yield item

    def other_files(self) -> Iterator[Skipped | LeftOut]:
        """The skipped files and pictures that are not inside something already taken."""
        for item in self._others:
            # A folder, or a file in the cloud, is listed as skipped but is not at hand.
            skipped = isinstance(item, Skipped) and self._store.files.has(item.path)
            picture = isinstance(item, LeftOut) and item.rule == Rule.PICTURE
            if (skipped or picture) and not self._is_taken(item):
                yield item

    def take(self, item: Item) -> bool:
        """Refuses a message or an archive that would smuggle out what must stay behind."""
        self._progress.check()
        self._taken.update(places := self._places(item))
        if rule := next(filter(None, map(self._withheld.get, places)), None):
            self.skip(item, f"It holds something that is left out: {rule}.")
        return not rule

    def originals(self, items: Iterable[T]) -> Iterator[tuple[T, str, bytes]]:
        """With a file name and the bytes, in the order of their files: each is unpacked once."""
        files: dict[str, dict[str | None, T]] = defaultdict(dict)
        for item in items:
            files[item.path][item.part] = item
        done, total = 0, sum(map(len, files.values()))
        for path, wanted in files.items():
            pieces = {
                part: self._store.files.piece_of(item.id) if isinstance(item, Entry) else None
                for part, item in wanted.items()
            }
            reason = f"It is no longer in {path}."
            try:
                with suppress(LookupError):
                    for part, name, data in reading.originals(path, pieces):
                        self._progress.check()
                        if done % _BATCH == 0:
                            self._progress.report(Step("Writing the files", done, total))
                        done += 1
                        yield wanted.pop(part), name, data
            except OSError as error:
                reason = f"{path} cannot be read: {error.strerror or error}."
            for item in wanted.values():
                self.skip(item, reason)

    def skip(self, item: Item, reason: str) -> None:
        self._taken.difference_update(self._places(item))
        if isinstance(item, Entry):
            self.skipped.append(Skipped(item.path, reason, item.part))

    def left_behind(self) -> Iterator[Skipped]:
        for item in self._others:
            if not self._is_taken(item):
                why = item.reason if isinstance(item, Skipped) else str(item.rule)
                yield Skipped(item.path, why, item.part)

    @cached_property
    def _digests(self) -> dict[int, tuple[bytes | None, bytes]]:
        return self._store.identities.message_keys_and_digests()

    @cached_property
    def _locations(self) -> dict[int, list[Location]]:
        return self._store.locations.of(self.ids)

    def _at_hand(self, entry: Entry) -> Entry:
        if len(self._places(entry)) == 1:
            return entry
        path, part = self._store.locations.at_hand(entry)
        return replace(entry, path=path, part=part)

    def _places(self, item: Item) -> list[Place]:
        held = self._locations.get(item.id, []) if isinstance(item, Entry) else []
        return [(one.path, one.part) for one in held] or [(item.path, item.part)]

    def _is_taken(self, item: Item) -> bool:
        return any((item.path, part) in self._taken for part in (item.part, *_holders(item.part)))


def _holders(part: str | None) -> list[str | None]:
    """Whatever a part may be inside of. None is the whole file."""
    return [None, *(part[:at] for at, sign in enumerate(part) if sign == "/")] if part else []


def _sections(
    groups: Iterable[Group], above: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Group]]:
    for group in groups:
        if group.size:
            yield (*above, group.label), group
            yield from _sections(group.children, (*above, group.label))
