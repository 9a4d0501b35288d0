"""Takes a large mailbox apart, so that only the messages that are new get read."""

from collections.abc import Iterator

from docgrove.engine.ingest.jobs import Job
from docgrove.engine.ingest.survey import reader_of
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.store.files import KnownFile
from docgrove.engine.store.store import Store
from docgrove.importers import reading
from docgrove.importers.document import Piece

# A smaller mailbox is read whole.
_LARGE = 1_000_000
# Below this, a change is met by looking at every message, which also finds those that a mail
# program has marked as deleted in place.
_HUGE = 250_000_000


class Mailbox:
    """One pass over one mailbox."""

    def __init__(self, store: Store, job: Job, before: KnownFile | None) -> None:
        self._store = store
        self._job = job
        self._before = before
        self._reader = reader_of(job.options)
        self._unseen: dict[bytes, Piece] = {}
        self._shifted: list[Piece] = []
        # Of the messages that need no reading.
        self.bytes_passed = 0
        self._seen_all = True

    @staticmethod
    def is_one(job: Job) -> bool:
        try:
            return job.size > _LARGE and reading.pieces(job.path) is not None
        except OSError:
            return False

    def jobs(self, progress: Progress) -> Iterator[Job]:
        self._begin()
        try:
            for piece in reading.pieces(self._job.path, self._resume()) or ():
                progress.check()
                if (known := self._unseen.pop(piece.key, None)) is None:
                    yield self._job._replace(piece=piece)
                    continue
                self.bytes_passed += piece.length
                if known != piece:
                    self._shifted.append(piece)
        except OSError:
            self._seen_all = False

    def finish(self) -> None:
        """Call it when all its jobs have been stored."""
        if self._seen_all:
            with self._store.db.writing():
                file = self._record(complete=True)
                self._store.files.record_pieces(file, self._shifted)
                self._store.files.drop_pieces(file, self._unseen)
                self._store.identities.mark_missing_messages(file)

    def _begin(self) -> None:
        files = self._store.files
        with self._store.db.writing():
            file = self._record(complete=False)
            files.clear_skips(file, None)
            if self._before and self._before.reader != self._reader:
                files.drop_all_pieces(file)
        self._unseen = files.pieces(file)

    def _record(self, *, complete: bool) -> int:
        return self._store.files.record(*self._job[:3], self._reader, complete)

    def _resume(self) -> int:
        """Where to start: at the last known message, if mail has only been appended."""
        before = self._before
        if not (
            before and before.complete and self._unseen and _HUGE < before.size < self._job.size
        ):
            return 0
        last = max(self._unseen.values(), key=lambda piece: piece.offset)
        there = next(iter(reading.pieces(self._job.path, last.offset) or ()), None)
        if not there or (there.key, there.offset) != (last.key, last.offset):
            return 0
        self._unseen = {last.key: last}
        self.bytes_passed = last.offset
        return last.offset
