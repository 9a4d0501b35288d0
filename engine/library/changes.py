"""The long changes to a library, each as a short list of stages. One runs at a time.

Every stage finds its own work by looking at the store, so after a crash or Cancel the next
change simply completes it.
"""

import shutil
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from docgrove.engine.filing import journal, trash
from docgrove.engine.filing.inboxes import follow_renames, forget_removed, mark, noting_arrivals
from docgrove.engine.filing.records import Plan
from docgrove.engine.imap import accounts
from docgrove.engine.ingest import corrections
from docgrove.engine.ingest.importing import Import
from docgrove.engine.ingest.linking import link_documents
from docgrove.engine.ingest.purging import purge
from docgrove.engine.ingest.scans import read_in_rounds
from docgrove.engine.ingest.sources import add_sources
from docgrove.engine.ingest.survey import take_in
from docgrove.engine.library.early import EarlyViews
from docgrove.engine.records import Change, Recipe, Source
from docgrove.engine.runtime.errors import DocgroveError, LibraryDamaged
from docgrove.engine.runtime.memory import release_memory
from docgrove.engine.runtime.progress import Progress, Step
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.search.indexing import index_is_current, update_index
from docgrove.engine.store import backup
from docgrove.engine.store.database import Pending
from docgrove.engine.store.folder import CHANGE, CONCEPTS, INDEX, VECTORS, turn
from docgrove.engine.store.store import Store
from docgrove.engine.tree import jobs
from docgrove.engine.tree.editing import Editor
from docgrove.engine.tree.overlay import visible_tree
from docgrove.engine.tree.state import VERY_LARGE, read_fit_state, save_fit_state, tree_is_current

_GROUPING, _INDEXING = Step("Finding groups"), Step("Preparing search", news=True)


class Changes:
    def __init__(self, store: Store, workers: Workers, editor: Editor, progress: Progress) -> None:
        self._store = store
        self._workers = workers
        self._editor = editor
        self._progress = progress

    def bring_in(
        self,
        sources: Sequence[str | Path | Source] = (),
        retry: bool = False,
        fetch: bool = False,
        scans: bool | Collection[str] = True,
        early: bool = False,
    ) -> Change:
        """Adds any new sources, then follows the changes in all of them.

        Then it reads the `scans` under those paths. True stands for all of them or, if sources
        are given, for theirs and those that it came across. `early` is as in `Library.add`.
        """
        store = self._store
        with self._turn():
            try:
                with backup.suspecting_damage(store.db):
                    store.require_sound()
                    backup.check_if_due(store.db, store.folder)
                    run, mail = self._import(sources, retry, fetch, early)
            except LibraryDamaged:
                self._repair()
                run, mail = self._import(sources, retry, fetch, early)
        if scans is True:
            self._read_scans(run, run.looked_at if sources else None, early)
        elif scans:
            self._read_scans(run, scans, early)
        mail.raise_failures()
        repair = backup.take_report(store.db)
        return replace(run.change(), notices=tuple(mail.notices), repair=repair)

    def remove(self, paths: Sequence[str | Path], ids: Collection[int], erase: bool) -> Change:
        store = self._store
        store.require_sound()
        with self._turn():
            erase = erase or bool(paths) or not index_is_current(store)
            removed = accounts.remove(store, paths, ids)
            forget_removed(store)
            # They are gone from every list now. Erasing their words takes far longer.
            self._progress.announce()
            if erase:
                self._catch_up()
            else:
                update_index(store)
        return Change(removed=removed)

    def erase_removed(self) -> None:
        if self._store.settings.get(Pending.SCRUB):
            with self._turn():
                self._catch_up()

    def file(self, plan: Plan) -> Plan:
        self._store.require_sound()
        with self._turn():
            return self._follow_trash(journal.carry_out(self._store, plan, self._progress))

    def step_filing(self, *, undo: bool) -> Plan | None:
        with self._turn():
            if journal.lacks_files(self._store, undo=undo):
                self._import((), retry=False, fetch=False, early=False)
            done = journal.step(self._store, undo=undo, progress=self._progress)
            return done and self._follow_trash(done)

    def correct(self, ids: Collection[int], title: str | None, date: str | None) -> None:
        self._store.require_sound()
        with self._turn():
            corrections.correct(self._store, ids, title, date)
            self._back_up(places=False)
            self._apply_corrections()

    def step_correction(self, *, undo: bool) -> None:
        with self._turn():
            self._editor.step(undo=undo)
            self._apply_corrections()

    def recover_filing(self) -> None:
        with self._turn():
            journal.recover(self._store)

    def finish_upgrade(self) -> None:
        with self._turn():
            if self._store.settings.get(Pending.PURGE):
                purge(self._store)
                self._catch_up()
                self._store.settings.set(Pending.PURGE, False)

    def regroup(self, recipe: Recipe, group_id: int | None) -> None:
        self._store.require_sound()
        with self._turn():
            link_documents(self._store)
            self._progress.report(_GROUPING)
            if group_id is None:
                self._run(self._store.job(jobs.fit_library, recipe))
            else:
                above = visible_tree(self._store).labels_to(self._editor.topic(group_id).id)
                self._editor.adopt(group_id)
                self._run(self._store.job(jobs.fit_branch, recipe, group_id, above))
            self._back_up(places=True)

    def set_ontology(self, path: Path | None) -> None:
        from docgrove.engine.ontology.own import read_ontology

        store = self._store
        store.require_sound()
        with self._turn():
            with store.db.writing():
                store.settings.set("ontology", path and read_ontology(path).to_json())
                store.settings.set("ontology file", path and str(path.absolute()))
            if store.documents.count():
                self._progress.report(Step("Naming groups"))
                self._run(self._store.job(jobs.relabel))
            self._back_up(places=False)

    def _follow_trash(self, done: Plan) -> Plan:
        if any(move.kind == trash.KIND for move in done.moves):
            self._import((), retry=False, fetch=False, early=False)
        self._editor.apply_rules()
        return done

    def _import(
        self, sources: Sequence[str | Path | Source], retry: bool, fetch: bool, early: bool
    ) -> tuple[Import, accounts.Accounts]:
        store = self._store
        journal.recover(store)
        mail = accounts.Accounts(store, self._progress)
        named = add_sources(store, take_in(store, mail.add(sources)))
        follow_renames(store)
        for inbox in mail.new_inboxes:
            mark(store, inbox, True)
        if sources:
            self._back_up(places=False)
        store.settings.set(Pending.IMPORT, True)
        mail.fetch(everything=fetch)
        views = EarlyViews(store, self._workers, self._progress) if early else None
        run = Import(store, self._workers, self._progress, retry, named)
        if run.has_reading:
            # The worker that keeps the tree loads its libraries while the files are read.
            self._workers.lone.submit(partial(jobs.load_ahead, fitting=not store.documents.count()))
        try:
            with noting_arrivals(store):
                run.read_changes(views.stored if views else None)
                self._catch_up()
        finally:
            if views:
                views.cancel()
        store.settings.set(Pending.IMPORT, False)
        return run, mail

    def _read_scans(self, run: Import, within: Collection[str] | None, early: bool) -> None:
        """OCR can take hours, so it has workers of its own, and takes a turn only to store."""
        store, waiting = self._store, partial(run.waiting_scans, within)
        with (
            self._workers.spare() as pool,
            closing(read_in_rounds(waiting, pool, self._progress)) as rounds,
        ):
            for scans, is_last in rounds:
                with self._turn(), noting_arrivals(store, scans=True):
                    journal.recover(store)
                    run.store_scans(scans)
                    # If nobody is watching, the tree is spared from depending on the timing.
                    if early or is_last or not waiting():
                        self._catch_up()

    def _apply_corrections(self) -> None:
        """They change no group and few postings, so an up-to-date library needs no worker."""
        store = self._store
        is_current = tree_is_current(store) and index_is_current(store)
        if store.settings.get(Pending.LINKS) or not is_current:
            self._catch_up()
            return
        with store.db.writing():
            corrections.apply_corrections(store)
            revision = store.documents.last_revision()
            save_fit_state(store, replace(read_fit_state(store), revision=revision))
        self._progress.announce()
        update_index(store)
        self._editor.apply_rules()

    def _catch_up(self) -> None:
        """Brings all that is derived from the documents up to date: tree and index side by side."""
        store, workers, progress = self._store, self._workers, self._progress
        accounts.erase_removed(store)
        link_documents(store)
        corrections.apply_corrections(store)
        scrub = bool(store.settings.get(Pending.SCRUB))
        regroup = not tree_is_current(store)
        # After a very large import, each stage has the memory to itself.
        apart = store.documents.count() - read_fit_state(store).size > VERY_LARGE
        if apart:
            workers.rest()
            # This closes only idle connections, whose caches are full.
            store.db.close()
            release_memory()
        tree = workers.lone.submit(store.job(jobs.keep_up)) if regroup else None
        stale = scrub or not index_is_current(store)
        indexing = store.job(update_index, compact=scrub)
        index = workers.submit(indexing) if stale and not apart else None
        try:
            if tree:
                progress.report(_GROUPING)
                workers.result(tree, progress)
            if apart:
                workers.lone.rest()
                index = workers.submit(indexing)
            self._editor.finish_sorting(progress)
            if tree or index:
                progress.report(_INDEXING)
            if tree and not scrub:
                self._back_up(places=True)
            if index:
                workers.result(index, progress)
        finally:
            for job in filter(None, (tree, index)):
                job.cancel()
        self._editor.apply_rules()
        if scrub:
            self._scrub()

    def _scrub(self) -> None:
        store = self._store
        self._progress.report(Step("Erasing what was removed"))
        self._run(self._store.job(jobs.scrub))
        store.edits.forget_titles()
        (store.folder / CONCEPTS).unlink(missing_ok=True)
        backup.discard_old_databases(store.folder)
        self._back_up(places=True)
        store.db.erase_deleted()
        store.settings.set(Pending.SCRUB, False)

    def _repair(self) -> None:
        store = self._store
        self._progress.report(Step("Repairing the library"))
        for derived in (INDEX, VECTORS):
            shutil.rmtree(store.folder / derived, ignore_errors=True)
        backup.repair(store.db, store.folder)

    def _back_up(self, *, places: bool) -> None:
        backup.save(self._store.db, self._store.folder, places=places)

    def _run(self, job: Callable[[], None]) -> None:
        self._workers.lone.run(job, self._progress)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        self._store.require_writable()
        try:
            with turn(self._store.folder, CHANGE, self._progress):
                yield
        except OSError as error:
            raise DocgroveError(f"The library could not be saved: {error.strerror}.") from error
