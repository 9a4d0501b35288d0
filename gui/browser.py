"""Moving about: which tree is shown, which place in it, and what is being searched for."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from docgrove.engine.filing.records import Incoming
from docgrove.engine.library.library import Library
from docgrove.engine.records import Group, Status, Tree
from docgrove.gui.operations import Operations
from docgrove.gui.scope import TOP_RESULTS, Lens, Outline, Place, Scope, Search, Shelf, grafted


@dataclass(frozen=True)
class Snapshot:
    """The library as it was last read."""

    status: Status
    outline: Outline
    ontology: str | None
    incoming: Incoming = field(default_factory=Incoming)

    @property
    def sources(self) -> list[str]:
        return [source.path for source in self.status.sources]


class Browser(QObject):
    """Holds the Scope that every pane shows."""

    refreshed = Signal()
    # With a sentence that says why.
    unreadable = Signal(str)
    moved = Signal()
    search_left = Signal()
    # A sentence about a request that came to nothing.
    remarked = Signal(str)

    def __init__(self, operations: Operations) -> None:
        super().__init__(operations)
        self._operations = operations
        self.snapshot = Snapshot(Status(0, (), ()), Outline(), None)
        # Each lens keeps its own place, so that leaving a search leads back to where it began.
        self._scopes = {lens: Scope(lens) for lens in Lens}
        self._lens = Lens.TOPICS
        self._request: tuple[str, Group | None, int] | None = None
        operations.changed.connect(self.refresh)

    @property
    def scope(self) -> Scope:
        results = self._scopes[Lens.RESULTS]
        return results if results.search else self._scopes[self._lens]

    @property
    def library_group(self) -> Group | None:
        """The group of the library that is selected, or was when the search began."""
        return self._scopes[self._lens].library_group

    def refresh(self) -> None:
        known = self.snapshot.outline
        self._operations.ask(
            "snapshot",
            lambda library: _read_snapshot(library, known),
            self._take_snapshot,
            self.unreadable.emit,
        )

    def go(self, place: Place) -> None:
        if place != self.scope.place:
            self._update(replace(self.scope, place=place))

    def go_to_library(self, place: Place) -> None:
        """Leaves any search. The place may be a group that is too new to have been read yet."""
        self._lens = Lens.TOPICS
        self._scopes[Lens.TOPICS] = replace(self._scopes[Lens.TOPICS], place=place)
        self.search_left.emit()
        self.refresh()

    def go_to_inbox(self) -> None:
        self.search_left.emit()
        self.search("")
        if self._lens is Lens.CONCEPTS:
            self.look_through(Lens.TOPICS)
        self.go(Shelf.INBOX)

    def lasso(self, ids: list[int]) -> None:
        place = Shelf.LASSOED if ids else Shelf.ALL
        self._update(replace(self.scope, place=place, lassoed=tuple(ids)))

    def look_through(self, lens: Lens) -> None:
        self._lens = lens
        self._find_concepts()
        self._find_folders()
        self.moved.emit()

    def search(self, query: str, within: Group | None = None, limit: int = TOP_RESULTS) -> None:
        if not query.strip():
            self._request = None
            self._operations.forget("search", "topics")
            self._update(Scope(Lens.RESULTS))
            return
        self._request = (query, within, limit)

        def find(library: Library) -> Search:
            results = library.search(query, limit, within.id if within else None, typing=True)
            return Search(results.query.strip(), results, within)

        self._operations.ask("search", find, self._take_search)

    def list_all_results(self) -> None:
        if (search := self.scope.search) and self._request:
            self.search(self._request[0], search.within, search.results.total)

    def split_results(self) -> None:
        """Splits the selected topic of a search further."""
        search, outline, group = self.scope.search, self.scope.outline, self.scope.group
        if not (search and outline and group):
            return

        def split(library: Library) -> Outline | None:
            parts = search.topics(library, group.members())
            if len(parts.groups) < 2:
                parts = search.topics(library, group.members(), 2)
            if len(parts.groups) < 2:
                return None
            return Outline.of(grafted(outline.tree, group, parts))

        def show(outline: Outline | None) -> None:
            if outline:
                self._take_outline(Lens.RESULTS, outline)
            else:
                self.remarked.emit("These results are too alike to split.")

        self._operations.ask("topics", split, show)

    def _take_snapshot(self, snapshot: Snapshot) -> None:
        previous, self.snapshot = self.snapshot, snapshot
        self.refreshed.emit()
        if snapshot.status.documents != previous.status.documents or (
            snapshot.ontology != previous.ontology
        ):
            self._scopes[Lens.CONCEPTS] = Scope(Lens.CONCEPTS)
            self._find_concepts()
        self._take_outline(Lens.TOPICS, snapshot.outline)
        self._find_folders()
        if self._request:
            query, within, limit = self._request
            self.search(query, within and snapshot.outline.groups.get(within.id), limit)

    def _take_search(self, search: Search) -> None:
        before = self._scopes[Lens.RESULTS]
        top = search.results.ids[:TOP_RESULTS]
        if (
            before.search
            and before.search.query == search.query
            and before.search.results.ids[:TOP_RESULTS] == top
        ):
            self._update(replace(before, search=search))
            return
        self._update(Scope(Lens.RESULTS, search=search))
        self._work_out(Lens.RESULTS, "topics", lambda library: search.topics(library, top))

    def _find_concepts(self) -> None:
        if self._lens is Lens.CONCEPTS and not self._scopes[Lens.CONCEPTS].outline:
            self._work_out(Lens.CONCEPTS, "concepts", lambda library: library.concept_tree())

    def _find_folders(self) -> None:
        known = self._scopes[Lens.FOLDERS].outline

        def read(library: Library) -> Outline:
            folders = library.folders()
            if known and known.folders == folders:
                return known
            return replace(Outline.of(folders.tree), folders=folders)

        if self._lens is Lens.FOLDERS:
            self._operations.ask("folders", read, partial(self._take_outline, Lens.FOLDERS))

    def _work_out(self, lens: Lens, subject: str, tree: Callable[[Library], Tree]) -> None:
        def fail(sentence: str) -> None:
            self._take_outline(lens, Outline())
            self._operations.failed.emit(sentence)

        self._operations.ask(
            subject,
            lambda library: Outline.of(tree(library)),
            lambda outline: self._take_outline(lens, outline),
            fail,
        )

    def _take_outline(self, lens: Lens, outline: Outline) -> None:
        scope = self._scopes[lens]
        place = scope.place
        if isinstance(place, int) and place not in outline.groups:
            place = Shelf.ALL
        self._update(replace(scope, outline=outline, place=place))

    def _update(self, scope: Scope) -> None:
        shown = self.scope
        self._scopes[scope.lens] = scope
        if self.scope is not shown:
            self.moved.emit()


def _read_snapshot(library: Library, known: Outline) -> Snapshot:
    """An unchanged tree keeps its outline, which tells the panes that they need not redraw."""
    tree = library.tree()
    outline = known if tree == known.tree else Outline.of(tree)
    return Snapshot(library.status(), outline, library.ontology(), incoming=library.incoming())
