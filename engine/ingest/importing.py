"""Brings the store in line with the sources. It can be stopped anywhere, and run again."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from docgrove.engine.ingest.batches import read_all
from docgrove.engine.ingest.exclusions import Exclusions, lift
from docgrove.engine.ingest.identity import Reconciliation, Tally
from docgrove.engine.ingest.jobs import Batch, Job
from docgrove.engine.ingest.linking import link_documents
from docgrove.engine.ingest.scans import read_in_rounds
from docgrove.engine.ingest.sources import add_sources, is_within
from docgrove.engine.ingest.survey import Survey, survey
from docgrove.engine.ingest.writer import Mailbox, Writer
from docgrove.engine.records import Change, Entry, Skipped
from docgrove.engine.runtime.progress import Progress, Step
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.store.corpora import load_openings
from docgrove.engine.store.store import Store
from docgrove.engine.text.corpus import Corpus
from docgrove.importers import reading
from docgrove.importers.document import AWAITS_OCR


@dataclass(frozen=True, slots=True)
class Dataset:
    """Files that were read for one use, with no library."""

    store: Store
    corpus: Corpus
    # One for each row of the corpus.
    entries: list[Entry]
    skipped: tuple[Skipped, ...]


def read_dataset(paths: Sequence[str | Path], progress: Progress | None = None) -> Dataset:
    store = Store(None)
    change = import_paths(store, paths, progress)
    corpus = load_openings(store)
    return Dataset(store, corpus, store.documents.entries(corpus.ids), change.skipped)


def import_paths(
    store: Store, paths: Sequence[str | Path], progress: Progress | None = None
) -> Change:
    """Reads them into the store, and makes neither tree nor index."""
    progress = progress or Progress()
    with closing(Workers()) as pool:
        run = Import(store, pool, progress, named=add_sources(store, paths))
        run.read_changes()
        for scans, _ in read_in_rounds(run.waiting_scans, pool, progress):
            run.store_scans(scans)
        return run.change()


class Import:
    """One look at the sources, and the reading that follows. `add_sources` gives the `named`."""

    def __init__(
        self,
        store: Store,
        pool: Workers,
        progress: Progress,
        retry: bool = False,
        named: Mapping[str, bool] | None = None,
    ) -> None:
        self._store = store
        self._pool = pool
        self._progress = progress
        self._named = named or {}
        self._tally = Tally()
        self._stored: Callable[[int, int], None] | None = None
        self._survey: Survey
        self._looked_at = set(self._named)
        self._mailboxes: dict[str, Mailbox] = {}
        self._retry_skips_if_due(retry)
        self._open_places = lift(store, self._named)
        self._look()

    @property
    def has_reading(self) -> bool:
        return bool(self._survey.to_read)

    def read_changes(self, stored: Callable[[int, int], None] | None = None) -> None:
        """Everything but scans, which are slow. `stored` hears how many are done, of how many."""
        # Until all is read, a file that has moved is in the store twice, and not fit to be shown.
        self._stored = None if self._survey.gone else stored
        self._read_changed_files()
        # A removed file or folder that was named by a new name has only now been recognised.
        if lifted := lift(self._store, self._named):
            self._open_places |= lifted
            self._look()
            self._read_changed_files()

    @property
    def looked_at(self) -> Collection[str]:
        """The paths that were named, and the files that were read."""
        return self._looked_at

    def waiting_scans(self, within: Collection[str] | None = None) -> list[Job]:
        """What was put off for OCR, anywhere or under those paths."""
        present = self._survey.present
        return [
            job._replace(options=replace(job.options, ocr=True), piece=piece)
            for path, piece in self._store.files.skipped_for(AWAITS_OCR)
            if (job := present.get(path)) and (within is None or is_within(path, within))
        ]

    def store_scans(self, scans: Mapping[Job, Batch]) -> None:
        """Those that still wait, and are as they were. Other changes may have come in between."""
        self._look()
        self._stored = None
        self._read_changed_files()
        for job in self.waiting_scans():
            if job in scans:
                self._writer.write([job], scans[job])
                self._looked_at.add(job.path)
        self._survey = replace(self._survey, moved={}, gone=[])
        self._reconcile()

    def change(self) -> Change:
        """With the skips met in this run, and any older ones under the paths named."""
        files, tally = self._store.files, self._tally
        unread = {path for path in self._named if not self._store.documents.under(path)}
        left_out = files.left_out() if unread else []
        return Change(
            len(tally.added),
            len(tally.updated - tally.added),
            tally.removed,
            tuple(skip for skip in files.skipped() if is_within(skip.path, self._looked_at)),
            left_out=tuple(item for item in left_out if is_within(item.path, unread)),
        )

    def _look(self) -> None:
        self._exclusions = Exclusions(self._store, self._open_places)
        self._survey = survey(self._store, self._exclusions.paths(), self._progress)
        if self._exclusions.follow_renames(self._survey):
            self._survey = survey(self._store, self._exclusions.paths(), self._progress)
        self._looked_at.update(self._survey.to_read, self._survey.unreachable)
        self._writer = Writer(self._store, self._exclusions, self._tally)

    def _read_changed_files(self) -> None:
        found = self._survey
        with self._store.db.writing():
            self._store.files.set_unreachable(found.unreachable)
            self._store.sources.set_folder_ids(found.folder_ids)
        jobs = [found.present[path] for path in found.to_read]
        self._mailboxes = {
            job.path: Mailbox(self._store, job, found.known.get(job.path))
            for job in jobs
            if Mailbox.is_one(job)
        }
        if self._mailboxes:
            self._read_by_size(jobs)
        else:
            self._read_by_count(jobs)
        self._writer.forget_words()
        self._reconcile()

    def _retry_skips_if_due(self, asked: bool) -> None:
        programs = sorted(reading.programs())
        if asked or programs != self._store.settings.get("programs"):
            with self._store.db.writing():
                self._store.files.retry_skipped()
                self._store.settings.set("programs", programs)

    def _read_by_count(self, jobs: Sequence[Job]) -> None:
        done = 0
        self._progress.report(Step("Reading", done, len(jobs)))
        for batch in self._read(jobs):
            done += len(batch)
            self._report(done, len(jobs))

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
            self._report(done, total)
        for path, mailbox in self._mailboxes.items():
            if path not in self._writer.unfinished:
                mailbox.finish()

    def _report(self, done: int, total: int) -> None:
        self._progress.report(Step("Reading", done, total))
        if self._stored:
            self._stored(done, total)

    def _with_messages(self, jobs: Sequence[Job]) -> Iterator[Job]:
        for job in jobs:
            mailbox = self._mailboxes.get(job.path)
            yield from mailbox.jobs(self._progress) if mailbox else [job]

    def _read(self, jobs: Iterable[Job]) -> Iterator[list[Job]]:
        with closing(read_all(jobs, self._pool, self._progress)) as batches:
            for done, batch in batches:
                self._writer.write(done, batch)
                yield done

    def _reconcile(self) -> None:
        with self._store.db.writing():
            Reconciliation(self._store, self._survey, self._exclusions, self._tally).run()
        link_documents(self._store)
