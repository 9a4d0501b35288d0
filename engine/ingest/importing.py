"""Brings the store in line with the sources. It can be stopped anywhere, and run again."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from docgrove.engine.ingest.batches import read_all
from docgrove.engine.ingest.jobs import Job
from docgrove.engine.ingest.linking import link_documents
from docgrove.engine.ingest.mailboxes import Mailbox
from docgrove.engine.ingest.places import canonical, is_within
from docgrove.engine.ingest.redrafts import reunite_redrafts
from docgrove.engine.ingest.removing import allow
from docgrove.engine.ingest.returns import readmit
from docgrove.engine.ingest.survey import Survey, survey
from docgrove.engine.ingest.writer import Writer
from docgrove.engine.records import Change, Source
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.runtime.progress import Progress, Step
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.store.arrivals import Arrivals
from docgrove.engine.store.departed import Departed
from docgrove.engine.store.store import Store
from docgrove.importers import reading
from docgrove.importers.document import AWAITS_OCR


def add_sources(store: Store, given: Sequence[str | Path | Source]) -> list[str]:
    """Remembers them, and gives their paths. A bare path keeps the options that it had."""
    known = {source.path: source for source in store.sources.all()}
    paths = []
    with store.db.writing():
        for item in given:
            typed = item.path if isinstance(item, Source) else item
            path = canonical(typed)
            if not (typed and os.path.exists(path)):
                raise DocgroveError(f"There is no file or folder at {typed}.")
            if store.db.path and is_within(path, {str(store.folder)}):
                raise DocgroveError(
                    f"{typed} is part of the library itself, so it cannot be added."
                )
            source = item if isinstance(item, Source) else known.get(path, Source(path))
            store.sources.add(replace(source, path=path))
            if path not in known or source == known[path]:
                allow(store, path)
            paths.append(path)
    return paths


def import_paths(
    store: Store, paths: Sequence[str | Path], progress: Progress | None = None
) -> Change:
    """Reads them into the store, and makes neither tree nor index."""
    add_sources(store, paths)
    with closing(Workers()) as pool:
        run = Import(store, pool, progress or Progress())
        run.read_changes()
        run.read_scans()
        return run.change([canonical(path) for path in paths])


class Import:
    """One look at the sources, and the reading that follows from it."""

    def __init__(
        self, store: Store, pool: Workers, progress: Progress, retry: bool = False
    ) -> None:
        self._store = store
        self._pool = pool
        self._progress = progress
        self._retry_skips_if_due(retry)
        self._survey: Survey = survey(store, progress)
        self._writer = Writer(store)
        self._mailboxes: dict[str, Mailbox] = {}
        self._moved = 0
        self._removed = 0

    @property
    def has_reading(self) -> bool:
        return bool(self._survey.to_read)

    def read_changes(self) -> None:
        """Everything but scans, which are slow."""
        found, files = self._survey, self._store.files
        with self._store.db.writing():
            files.relocate(found.moved)
            files.set_unreachable(found.unreachable)
        self._moved = Arrivals(self._store.db).count_in(found.moved)
        jobs = [found.present[path] for path in found.to_read]
        self._mailboxes = {
            job.path: Mailbox(self._store, job, found.known.get(job.path))
            for job in jobs
            if Mailbox.is_one(job)
        }
        if self._mailboxes:
            self._read_by_size(jobs)
        else:
            self._read_by_count("Reading", jobs)
        self._settle()

    def read_scans(self) -> bool:
        """Reads what was put off for OCR, and tells whether there was any."""
        present = self._survey.present
        jobs = [
            job._replace(options=replace(job.options, ocr=True), piece=piece)
            for path, piece in self._store.files.skipped_for(AWAITS_OCR)
            if (job := present.get(path))
        ]
        if jobs:
            self._read_by_count("Reading scans", jobs)
            self._settle()
        return bool(jobs)

    def change(self, asked_for: Sequence[str] = ()) -> Change:
        """With the skips met in this run, and any older ones under the paths asked for."""
        places = {*self._survey.to_read, *self._survey.unreachable, *asked_for}
        skipped = [skip for skip in self._store.files.skipped() if is_within(skip.path, places)]
        added, updated = self._writer.added, self._writer.updated
        unread = {path for path in asked_for if not self._store.documents.under(path)}
        left_out = self._store.files.left_out() if unread else []
        return Change(
            len(added),
            len(updated - added) + self._moved,
            self._removed,
            tuple(skipped),
            tuple(item for item in left_out if is_within(item.path, unread)),
        )

    def _retry_skips_if_due(self, asked: bool) -> None:
        programs = sorted(reading.programs())
        if asked or programs != self._store.settings.get("programs"):
            with self._store.db.writing():
                self._store.files.retry_skipped()
                self._store.settings.set("programs", programs)

    def _read_by_count(self, stage: str, jobs: Sequence[Job]) -> None:
        done = 0
        self._progress.report(Step(stage, done, len(jobs)))
        for batch in self._read(jobs):
            done += len(batch)
            self._progress.report(Step(stage, done, len(jobs)))

    def _read_by_size(self, jobs: Sequence[Job]) -> None:
        """Nobody knows how many messages a mailbox has, so the total is estimated from bytes."""
        size = sum(job.size for job in jobs)
        done = done_bytes = 0
        self._progress.report(Step("Reading"))
        for batch in self._read(self._with_messages(jobs)):
            done += len(batch)
            done_bytes += sum(job.piece.length if job.piece else job.size for job in batch)
            left = size - done_bytes - sum(box.bytes_passed for box in self._mailboxes.values())
            total = done + max(left, 0) * done // max(done_bytes, 1)
            self._progress.report(Step("Reading", done, total))
        for mailbox in self._mailboxes.values():
            mailbox.finish()

    def _with_messages(self, jobs: Sequence[Job]) -> Iterator[Job]:
        for job in jobs:
            mailbox = self._mailboxes.get(job.path)
            yield from mailbox.jobs(self._progress) if mailbox else [job]

    def _read(self, jobs: Iterable[Job]) -> Iterator[list[Job]]:
        with closing(read_all(jobs, self._pool, self._progress)) as batches:
            for done, batch in batches:
                self._writer.write(done, batch)
                for job, outcome in zip(done, batch.outcomes, strict=True):
                    if outcome.try_again and job.path in self._mailboxes:
                        self._mailboxes[job.path].whole = False
                yield done

    def _settle(self) -> None:
        """Now that all has been seen: what went missing has either moved, or is gone."""
        store, found = self._store, self._survey
        arrivals = Arrivals(store.db)
        with store.db.writing():
            arrivals.mark_missing(found.gone)
            reunited = arrivals.reunite(elsewhere=found.out_of_reach)
            reunited |= reunite_redrafts(store.db)
            named = store.edits.documents()
            Departed(store.db).note_missing(named)
            removed = arrivals.delete_missing()
            returned = readmit(store, named)
            store.files.delete(found.gone)
            store.files.delete_if_emptied(found.out_of_reach)
            if removed or reunited:
                store.settings.set("links due", True)
            if reunited or returned or found.moved:
                self._drop_abandoned_sources()
        added, updated = self._writer.added, self._writer.updated
        # A file that was moved over another one replaces that one's document.
        self._removed += removed + len(updated.intersection(reunited))
        added.difference_update(reunited)
        updated.difference_update(reunited)
        updated.update(reunited.values())
        link_documents(store)

    def _drop_abandoned_sources(self) -> None:
        """A drive that came back under another path leaves its old source with nothing."""
        for source in self._store.sources.all():
            if not (os.path.exists(source.path) or self._store.documents.under(source.path)):
                self._store.sources.drop_under(source.path)
