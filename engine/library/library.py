"""The one door to a library, for the window and the command line alike.

Every method may be called from any thread, may block, and raises `DocgroveError` with a plain
sentence. Heavy parts are imported on first use, so that opening a library stays quick.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar, cast

import platformdirs

from docgrove.engine.export.history import LastExport, last_export
from docgrove.engine.library.insight import Insight
from docgrove.engine.library.status import status_of
from docgrove.engine.library.warm_up import warm_up
from docgrove.engine.records import (
    Breadth,
    Change,
    Entry,
    Explanation,
    Exported,
    Group,
    ListView,
    Login,
    Recipe,
    Relatives,
    Results,
    Scores,
    Skipped,
    Snippet,
    Source,
    Span,
    Status,
    Tree,
)
from docgrove.engine.runtime.errors import DocgroveError, LibraryDamaged
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.store.database import Pending
from docgrove.engine.store.edits import Correction, Filing
from docgrove.engine.store.folder import is_changing, prepare
from docgrove.engine.store.format import stand_in
from docgrove.engine.store.store import Store
from docgrove.engine.tree import overlay
from docgrove.engine.tree.editing import Editor
from docgrove.engine.tree.moved import what_moved
from docgrove.engine.tree.overlay import CachedTree

if TYPE_CHECKING:
    from docgrove.engine.filing.records import Copy, Folders, Incoming, Plan, Suggestion
    from docgrove.engine.library.changes import Changes
    from docgrove.engine.library.filing import Filer
    from docgrove.engine.library.searching import Searching
    from docgrove.engine.views.records import Facets, Listing, MapPoints, Timeline

Paths = str | Path | Sequence[str | Path]
Place = TypeVar("Place", bound=str | Path | Source)


def default_folder() -> Path:
    chosen = os.environ.get("DOCGROVE_LIBRARY")
    return Path(chosen) if chosen else platformdirs.user_data_path("docgrove", False) / "library"


def open_remotely(folder: Path) -> Library:
    """In a process of its own. Returns at once; if it cannot be opened, each call says why."""
    from docgrove.engine.runtime.rpc import Proxy

    return cast(Library, Proxy(_open_for_window, folder.expanduser().resolve()))


def _open_for_window(folder: Path) -> Library:
    library = Library(folder)
    # The window is still loading Qt, and will ask for the tree first.
    with suppress(Exception):
        library.tree()
    return library


def _several(given: Place | Sequence[Place]) -> Sequence[Place]:
    """A string is a sequence too, of letters."""
    return [given] if isinstance(given, str | Path | Source) else given


class Library:
    """The library in that folder, which is made if need be. With none, the window's default."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = prepare(Path(folder or default_folder()))
        self._stand_in = stand_in(self.folder)
        self._opened = Store(Path(self._stand_in.name) if self._stand_in else self.folder)
        self._workers = Workers()
        self._visible = CachedTree(self._opened)
        self._editor = Editor(self._opened, self._workers, self._visible.tree, self.matching)
        self._insight = Insight(self._opened, self._workers, self._visible.tree)
        # A damaged library still opens, so that it can be repaired.
        with suppress(LibraryDamaged):
            if not self._opened.db.read_only and self._store.settings.get(Pending.PURGE):
                self._changes(None).finish_upgrade()
        if self._stand_in:
            self._opened.close()
            self._opened.db.read_only = True
        # A filing that was cut short. If this fails too, the next change sees to it.
        with suppress(DocgroveError, OSError):
            if self._store.settings.get(Pending.MOVES) and not is_changing(self.folder):
                self._changes(None).recover_filing()

    def close(self) -> None:
        self._workers.close()
        if "_searching" in vars(self):
            self._searching.close()
        self._opened.close()
        if self._stand_in:
            self._stand_in.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Sources

    def add(
        self,
        sources: str | Path | Source | Sequence[str | Path | Source],
        progress: Progress | None = None,
        *,
        scans: bool = True,
        early: bool = False,
    ) -> Change:
        """Returns when tree and index are complete. Adding a `Source` again changes its options.

        Scans are read after that, and hold up no other call; without `scans`, a later `sync` reads
        them. With `early`, a long import stores a first tree, and `progress` tells of such news.
        """
        self.prepare_import()
        return self._changes(progress).bring_in(_several(sources), scans=scans, early=early)

    def prepare_import(self) -> None:
        """Starts the workers, so that an `add` that follows has its first documents sooner."""
        warm_up(self._workers)

    def sign_in(self, url: str, login: Login) -> None:
        """Tries the login on that mail account and, if it works, remembers it for `add`."""
        from docgrove.engine.imap.accounts import sign_in

        self._opened.require_writable()
        sign_in(self._opened, url, login)

    def sync(
        self,
        retry: bool = False,
        progress: Progress | None = None,
        fetch: bool = True,
        *,
        scans: bool = True,
        early: bool = False,
    ) -> Change:
        """`retry` reads skipped files again. Without `fetch`, no mail server is asked.

        An account that fails raises its error only when all else is up to date.
        """
        return self._changes(progress).bring_in((), retry, fetch, scans, early)

    def remove(
        self,
        paths: Paths = (),
        ids: Collection[int] = (),
        progress: Progress | None = None,
        *,
        erase: bool = True,
    ) -> Change:
        """Without `erase`, the text of `ids` may stay on disk until `erase_removed` or a sync."""
        return self._changes(progress).remove(_several(paths), ids, erase)

    def erase_removed(self, progress: Progress | None = None) -> None:
        self._changes(progress).erase_removed()

    def watch(self, on_change: Callable[[], None]) -> Callable[[], None]:
        """Calls back, from another thread, when a sync is due. Gives the way to stop."""
        from docgrove.engine.ingest.watching import Watcher

        return Watcher(self.folder, on_change).stop

    def status(self) -> Status:
        return status_of(self._store)

    # The tree

    def tree(self) -> Tree:
        return self._visible.tree()

    def regroup(
        self,
        recipe: Recipe | None = None,
        group_id: int | None = None,
        progress: Progress | None = None,
    ) -> Tree:
        from docgrove.engine.settings import make_recipe

        recipe = make_recipe(recipe.method, recipe.groups, recipe.settings) if recipe else Recipe()
        self._changes(progress).regroup(recipe, group_id)
        return self.tree()

    def breadth(self) -> Breadth:
        return overlay.breadth(self._store)

    def set_breadth(self, notch: int) -> Tree:
        overlay.set_breadth(self._store, notch)
        return self.tree()

    def ontology(self) -> str | None:
        """The file that the user's own ontology was read from."""
        return self._store.settings.get("ontology file")

    def set_ontology(self, path: Path | None, progress: Progress | None = None) -> Tree:
        self._changes(progress).set_ontology(path)
        return self.tree()

    # Edits

    def teach(
        self,
        name: str,
        examples: Collection[int] = (),
        keywords: Sequence[str] = (),
        folder: str | None = None,
        label: str | None = None,
        progress: Progress | None = None,
        *,
        parent: int | None = None,
        rule: str | None = None,
    ) -> Tree:
        """Makes or extends a group of the user's own, and fills it."""
        before = self.tree()
        lesson = examples, keywords, folder, label, parent, rule
        self._editor.teach(name, *lesson, progress or Progress())
        return self._since(before, examples)

    def prepare_split(self) -> None:
        """Returns at once, and makes a first `split` that follows in a moment quicker."""
        self._editor.prepare_split()

    def prepare_teaching(self) -> None:
        """Returns at once, and makes a `teach` that follows in a moment quicker."""
        self._editor.prepare_teaching()

    def nest(self, group_id: int, parent: int | None) -> Tree:
        """Puts one of the user's groups inside another, or with None at the top level."""
        self._editor.nest(group_id, parent)
        return self.tree()

    def rule(self, group_id: int, query: str, remove: bool = False) -> Tree:
        """Whatever matches the query exactly is in that group or topic, now and later."""
        before = self.tree()
        self._editor.rule(group_id, query, remove)
        return self._since(before)

    def sort(
        self, everything: bool = False, method: str = "auto", progress: Progress | None = None
    ) -> Tree:
        before = self.tree()
        self._editor.sort(everything, method, progress or Progress())
        return self._since(before)

    def reject(self, ids: Collection[int], group_id: int) -> Tree:
        before = self.tree()
        self._editor.reject(ids, group_id)
        return self._since(before, ids)

    def delete_group(self, group_id: int) -> Tree:
        before = self.tree()
        self._editor.delete_group(group_id)
        return self._since(before)

    def tag(self, name: str, ids: Collection[int], remove: bool = False) -> list[Entry]:
        self._editor.tag(name, ids, remove)
        return self.entries(list(dict.fromkeys(ids)))

    def save_search(self, name: str, query: str | None) -> None:
        """None deletes it. `status` lists the saved searches and the tags."""
        self._editor.save_search(name, query)

    def tagged(self, name: str) -> Tree:
        """That tag, or else that saved search, as a tree of one group, which can be exported."""
        edits, documents = self._store.edits, self._store.documents
        for tag, ids in edits.tags().items():
            if tag.casefold() == name.casefold():
                return Tree((Group(1, tag, documents=tuple(sorted(documents.existing(ids)))),))
        for saved, query in edits.searches().items():
            if saved.casefold() == name.casefold():
                hits = self.search(query, documents.count(), typing=False).ids
                return Tree((Group(1, saved, documents=hits),))
        raise DocgroveError(f"There is no tag or saved search called “{name}”.")

    def rename(self, group_id: int, name: str) -> Tree:
        self._editor.rename(group_id, name)
        return self.tree()

    def move(self, ids: Collection[int], group_id: int | None) -> Tree:
        """Threads, attachments and copies come along. None is Unsorted."""
        before = self.tree()
        self._editor.move(ids, group_id)
        return self._since(before, ids)

    def merge(self, group_ids: Collection[int], into: int) -> Tree:
        self._editor.merge(group_ids, into)
        return self.tree()

    def split(self, group_id: int, progress: Progress | None = None) -> Tree:
        self._editor.split(group_id, progress or Progress())
        return self.tree()

    def correct(
        self,
        ids: Collection[int],
        title: str | None = None,
        date: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Gives those documents that title or date, or both. Their files are not changed."""
        self._changes(progress).correct(ids, title, date)

    def undo(self) -> Tree:
        self.step(undo=True)
        return self.tree()

    def redo(self) -> Tree:
        self.step(undo=False)
        return self.tree()

    def step(self, undo: bool, progress: Progress | None = None) -> tuple[Skipped, ...]:
        """Undoes or redoes. For a filing, gives the files that had to stay where they are."""
        found = self._store.edits.next_to(undo=undo)
        is_filing = found and isinstance(found[1], Filing)
        if is_filing and (done := self._changes(progress).step_filing(undo=undo)):
            return done.skipped
        if found and isinstance(found[1], Correction):
            self._changes(progress).step_correction(undo=undo)
        else:
            self._editor.step(undo=undo)
        return ()

    # Filing

    def folders(self) -> Folders:
        from docgrove.engine.filing.folders import Layout, folder_tree

        return folder_tree(Layout(self._store))

    def incoming(self) -> Incoming:
        from docgrove.engine.filing.inboxes import incoming

        return incoming(self._store)

    def mark_inbox(
        self, folder: str | Path, marked: bool = True, progress: Progress | None = None
    ) -> None:
        """Adds it too, if the library does not follow it yet."""
        self._filer(progress).mark_inbox(folder, marked)

    def suggest(
        self, paths: Paths, into: str | Path, progress: Progress | None = None
    ) -> list[Suggestion]:
        """Folders under `into` for the documents under `paths`. Both are added or synced first."""
        return self._filer(progress).suggest(_several(paths), into)

    def suggest_anywhere(self, ids: Collection[int] | None = None) -> list[Suggestion]:
        """Folders in any source for those documents, or else for all in the inboxes."""
        return self._filer(None).suggest_anywhere(ids)

    def misfiled(self) -> list[Suggestion]:
        return self._filer(None).misfiled()

    def confirm_folders(self, ids: Collection[int]) -> None:
        """These documents are right where they are, and `misfiled` lists them no more."""
        self._editor.confirm_folders(ids)

    def plan_filing(
        self,
        paths: Paths,
        into: str | Path,
        by_topics: bool = False,
        everything: bool = False,
        progress: Progress | None = None,
    ) -> Plan:
        """The sure suggestions, or `everything`; or else a folder for each group of the tree."""
        paths = _several(paths)
        if by_topics:
            return self._filer(progress).plan_by_topics(paths, into, everything, self.tree)
        return self._filer(progress).plan_by_folders(paths, into, everything)

    def plan_moves(self, folders: Mapping[int, str] | Mapping[int | str, str]) -> Plan:
        """Each document, or each file named by its path, to the folder given for it."""
        from docgrove.engine.filing.planning import plan_moves

        return plan_moves(self._store, folders)

    def compare_copies(self, keep: int) -> list[Copy]:
        """That document, then its identical copies, then those that are only like it."""
        from docgrove.engine.filing.tidying import compare_copies

        return compare_copies(self._store, keep)

    def plan_tidying(self, keep: int, also: Collection[int] = ()) -> Plan:
        """Its identical copies, and the similar ones in `also`, to the system's trash."""
        from docgrove.engine.filing.tidying import plan_tidying

        return plan_tidying(self._store, keep, also)

    def plan_discarding(self, suggestions: Sequence[Suggestion]) -> Plan:
        """Those of them that are filed already, byte for byte, to the system's trash."""
        from docgrove.engine.filing.tidying import plan_discarding

        return plan_discarding(self._store, suggestions)

    def file(self, plan: Plan, progress: Progress | None = None) -> Plan:
        """Makes the moves, as one edit. Gives those that were made, and what stayed."""
        return self._changes(progress).file(plan)

    # Documents

    def entries(self, ids: Sequence[int]) -> list[Entry]:
        """In that order, less any that the library no longer has."""
        return self._store.edits.with_tags(self._store.documents.entries(ids))

    def text(self, id_: int) -> str:
        return self._store.documents.text(id_)

    def original(self, id_: int) -> tuple[str, bytes]:
        """A file name, and the unchanged bytes."""
        from docgrove.importers import reading

        entry = self._store.documents.entry(id_)
        try:
            path, part = self._store.locations.at_hand(entry)
            return reading.original(path, part, self._store.files.piece_of(id_))
        except OSError as error:
            raise DocgroveError(
                f"{entry.path} cannot be read: {error.strerror or error}."
            ) from error
        except LookupError as error:
            raise DocgroveError(f"“{entry.title}” is no longer in {entry.path}.") from error

    def relatives(self, id_: int) -> Relatives:
        return self._store.documents.relatives(id_)

    def copies(self) -> list[tuple[int, ...]]:
        return self._store.documents.copies()

    def mail_labels(self) -> list[str]:
        return self._store.documents.mail_labels()

    def explain(self, id_: int) -> Explanation:
        return self._insight.explain(id_)

    def similar(self, id_: int, limit: int = 10) -> list[int]:
        return self._insight.similar(id_, limit)

    def other_names(self, group_id: int) -> list[str]:
        """Up to five, the best first."""
        return self._insight.other_names(self._editor.group(group_id))

    def uncertain(self, group_id: int, limit: int = 20) -> list[int]:
        """The members of a taught group that most need a yes or no."""
        return self._insight.uncertain(self._editor.taught(group_id), limit)

    # Search

    def search(
        self,
        query: str,
        limit: int = 20,
        group_id: int | None = None,
        typing: bool = True,
        exact: bool = False,
    ) -> Results:
        """While a person is `typing`, a last word that finds little may be half of another."""
        within = None if group_id is None else self._editor.group(group_id).members()
        return self._searching.search(query, limit, within, typing, exact)

    def matching(self, query: str) -> list[int]:
        """Every document that has just what the query says: no other word forms, and no guesses."""
        return self._searching.matching(query)

    def snippets(
        self, query: str, ids: Sequence[int], widened: Sequence[str] = ()
    ) -> list[Snippet]:
        return self._searching.snippets(query, ids, widened)

    def marks(self, query: str, text: str, widened: Sequence[str] = ()) -> list[Span]:
        return self._searching.marks(query, text, widened)

    def best_mark(self, query: str, text: str, widened: Sequence[str] = ()) -> int:
        """Where the text's best passage starts."""
        return self._searching.best_mark(query, text, widened)

    def cluster_results(
        self, query: str, ids: Sequence[int], groups: int | None = None, widened: Sequence[str] = ()
    ) -> Tree:
        """The topics of those hits. Its group ids mean nothing outside that tree."""
        return self._searching.cluster(query, ids, groups, widened)

    # Other views

    def concept_tree(self) -> Tree:
        return self._insight.concept_tree()

    def listing(self, ids: Sequence[int] | None, view: ListView) -> Listing:
        from docgrove.engine.views.listing import listing

        return listing(self._store, ids, view)

    def facets(self, ids: Sequence[int] | None = None) -> Facets:
        from docgrove.engine.views.listing import facets

        return facets(self._store, ids)

    def map_points(self) -> MapPoints:
        return self._insight.map_points()

    def timeline(self, tree: Tree) -> Timeline:
        from docgrove.engine.views.timeline import timeline

        return timeline(self._store, tree)

    def export(
        self,
        destination: str | Path,
        kind: str,
        links: bool = False,
        dry_run: bool = False,
        tree: Tree | None = None,
        progress: Progress | None = None,
        depth: int | None = None,
    ) -> Exported:
        """Brings an earlier export there up to date. `depth` is the most levels of groups."""
        from docgrove.engine.export.exporting import export

        tree, progress = tree or self.tree(), progress or Progress()
        return export(self._store, tree, Path(destination), kind, links, dry_run, progress, depth)

    def last_export(self) -> LastExport | None:
        return last_export(self._store)

    def evaluate(
        self, folder: Path, recipes: Sequence[Recipe], progress: Progress | None = None
    ) -> list[Scores]:
        from docgrove.engine.library.trials import evaluate_folder

        return evaluate_folder(folder, recipes, progress or Progress())

    @property
    def _store(self) -> Store:
        self._opened.require_sound()
        return self._opened

    def _since(self, before: Tree, named: Collection[int] = ()) -> Tree:
        after = self.tree()
        return replace(after, moved=what_moved(before, after, named))

    def _changes(self, progress: Progress | None) -> Changes:
        from docgrove.engine.library.changes import Changes

        return Changes(self._opened, self._workers, self._editor, progress or Progress())

    def _filer(self, progress: Progress | None) -> Filer:
        from docgrove.engine.library.filing import Filer

        add = self._changes(progress).bring_in
        return Filer(self._store, self._workers, add, progress or Progress())

    @cached_property
    def _searching(self) -> Searching:
        from docgrove.engine.library.searching import Searching

        return Searching(self._opened, self._workers, self._visible.tree)
