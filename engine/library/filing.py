"""The steps behind suggesting folders and planning moves. None of them moves a file."""

import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from docgrove.engine.filing import inboxes, jobs, planning
from docgrove.engine.filing.maildir import without_subfolders
from docgrove.engine.filing.records import Plan, Suggestion
from docgrove.engine.imap.accounts import local_path, mirror_at
from docgrove.engine.ingest.sources import canonical, is_within
from docgrove.engine.records import Skipped, Tree
from docgrove.engine.runtime.errors import DocgroveError, ServerUnreachable
from docgrove.engine.runtime.progress import Progress, Step
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.store.store import Store

Paths = Sequence[str | Path]


class Filer:
    def __init__(
        self, store: Store, workers: Workers, add: Callable[..., object], progress: Progress
    ) -> None:
        self._store = store
        # One of its own, which keeps the model, and does not wait for the upkeep of the tree.
        self._worker = workers.dedicated("filing")
        self._add = add
        self._progress = progress

    def mark_inbox(self, typed: str | Path, marked: bool) -> None:
        self._store.require_writable()
        path = self._path(typed)
        if marked and not (typed and os.path.isdir(path)):
            raise DocgroveError(f"There is no folder at {typed}.")
        if not (marked or path in inboxes.inboxes(self._store)):
            raise DocgroveError(f"{typed} is not an inbox.")
        try:
            if marked and self._unknown([path]):
                self._add([path], scans=False)
        finally:
            inboxes.mark(self._store, path, marked)

    def suggest(self, paths: Paths, into: str | Path) -> list[Suggestion]:
        if not (into and os.path.isdir(self._path(into))):
            raise DocgroveError(f"There is no folder at {into}.")
        self._worker.submit(jobs.load_ahead)
        *places, folder = self._read([*paths, into], with_scans=paths)
        return self._suggest(places, (), folder)

    def suggest_anywhere(self, ids: Collection[int] | None) -> list[Suggestion]:
        marked = inboxes.inboxes(self._store) if ids is None else []
        if ids or any(map(self._store.documents.under, marked)):
            return self._suggest(marked, ids or (), None)
        if marked:
            self._worker.submit(self._store.job(jobs.fit_ahead))
        return []

    def misfiled(self) -> list[Suggestion]:
        return self._worker.run(self._store.job(jobs.misfiled), self._progress)

    def plan_by_folders(self, paths: Paths, into: str | Path, everything: bool) -> Plan:
        folders, unsure = planning.by_suggestions(self.suggest(paths, into), everything)
        plan = planning.plan_moves(self._store, folders, [*map(self._path, paths)])
        return replace(plan, skipped=(*unsure, *plan.skipped, *self._unread(paths)))

    def plan_by_topics(
        self, paths: Paths, into: str | Path, everything: bool, tree: Callable[[], Tree]
    ) -> Plan:
        folder = planning.destination(self._store, str(into))
        places = without_subfolders(self._read(paths))
        ids = {id_ for path in places for id_ in self._store.documents.under(path)}
        folders = planning.by_topics(tree(), ids, folder, everything)
        plan = planning.plan_moves(self._store, folders, places)
        entries = self._store.documents.entries(sorted(ids))
        placed = {entry.path for entry in entries if entry.id in folders}
        unsorted = dict.fromkeys(entry.path for entry in entries if entry.path not in placed)
        left = (Skipped(path, "It is in no topic.") for path in unsorted)
        return replace(plan, skipped=(*left, *plan.skipped, *self._unread(paths)))

    def _suggest(
        self, paths: Sequence[str], ids: Collection[int], into: str | None
    ) -> list[Suggestion]:
        self._progress.report(Step("Finding folders"))
        job = self._store.job(jobs.suggest, paths, ids, into)
        return self._worker.run(job, self._progress)

    def _read(self, typed: Paths, with_scans: Paths = ()) -> list[str]:
        """Brings the library up to date with these paths, adding those that it does not follow.

        It waits for OCR only in what it adds, and where asked to.
        """
        paths = [self._path(path) for path in typed]
        for given, path in zip(typed, paths, strict=True):
            if not (given and os.path.exists(path)):
                raise DocgroveError(f"There is no file or folder at {given}.")
        if (unknown := self._unknown(paths)) or not self._store.db.read_only:
            accounts = {mirror.root for path in paths if (mirror := mirror_at(self._store, path))}
            # Offline, what was fetched before will do for a plan.
            with suppress(ServerUnreachable):
                self._add([*unknown, *accounts], scans={*unknown, *map(self._path, with_scans)})
        return paths

    def _path(self, typed: str | Path) -> str:
        return canonical(local_path(self._store, typed))

    def _unknown(self, paths: Collection[str]) -> list[str]:
        known = {source.path for source in self._store.sources.all()}
        unknown = []
        for path in sorted(paths):
            if not is_within(path, known):
                known.add(path)
                unknown.append(path)
        return unknown

    def _unread(self, typed: Paths) -> list[Skipped]:
        paths, store = {self._path(path) for path in typed}, self._store
        inside = (skip for skip in store.files.skipped() if is_within(skip.path, paths))
        return [skip for skip in inside if not store.documents.under(skip.path)]
