"""Stores what the workers read, and keeps track of the messages of large mailboxes."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from docgrove.engine.ingest.batches import TIMED_OUT
from docgrove.engine.ingest.exclusions import Exclusions
from docgrove.engine.ingest.identity import Tally
from docgrove.engine.ingest.jobs import Batch, Job, Outcome, Read
from docgrove.engine.ingest.survey import reader_of
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.store.corpora import TOKEN, Numberer
from docgrove.engine.store.database import Pending
from docgrove.engine.store.files import KnownFile
from docgrove.engine.store.identities import Fingerprint, Version
from docgrove.engine.store.store import Store
from docgrove.engine.text.corpus import WORD_MASK
from docgrove.engine.text.tokens import Tokens
from docgrove.importers import reading
from docgrove.importers.document import Piece

# A smaller mailbox is read whole.
_LARGE = 1_000_000
# Below this, a change is met by looking at every message, which also finds those that a mail
# program has marked as deleted in place.
_HUGE = 250_000_000


class Writer:
    """Lasts for one import."""

    def __init__(self, store: Store, exclusions: Exclusions, tally: Tally) -> None:
        self._store = store
        self._exclusions = exclusions
        self._tally = tally
        self._numberer = Numberer(store.db)
        self._last_id = store.identities.last_id()
        self._first_new_file = store.files.last_id() + 1
        # The paths that the next import has to read again.
        self.unfinished: set[str] = set()

    def write(self, jobs: Sequence[Job], batch: Batch) -> None:
        with self._store.db.writing():
            versions: list[Version | None] = []
            for job, outcome in zip(jobs, batch.outcomes, strict=True):
                versions += self._versions(job, self._record(job, outcome), outcome.documents)
            tokens = self._stored_tokens(batch.tokens, list(map(bool, versions)))
            self._store.identities.save(list(filter(None, versions)), tokens)
            self._store.settings.set(Pending.LINKS, True)

    def forget_words(self) -> None:
        """Gives back the memory of the vocabulary, which it can look up again."""
        self._numberer = Numberer(self._store.db)

    def _stored_tokens(self, tokens: Tokens, kept: Sequence[bool]) -> Iterator[bytes]:
        """Those of the documents that are kept. No word of the others enters the vocabulary."""
        local, words = tokens.packed & np.uint32(WORD_MASK), tokens.words
        if not all(kept):
            used = np.zeros(len(words), dtype=bool)
            used[local[np.repeat(kept, np.diff(tokens.offsets))]] = True
            words = [word if is_used else "" for word, is_used in zip(words, used, strict=True)]
        numbers = self._numberer.numbers(words)
        stream = (numbers[local] | (tokens.packed ^ local)).astype(TOKEN).tobytes()
        bounds = (tokens.offsets * TOKEN.itemsize).tolist()
        return map(stream.__getitem__, compress(map(slice, bounds, bounds[1:]), kept))

    def _record(self, job: Job, outcome: Outcome) -> int:
        files, reader = self._store.files, reader_of(job.options)
        file = files.id_of(job.path) if job.piece else files.record(*job[:3], reader, True)
        earlier_skips = []
        if self._is_known(job, file) and not (job.piece and outcome.try_again):
            earlier_skips = files.clear_skips(file, job.key)
            if not (job.piece or outcome.inconclusive):
                files.drop_all_pieces(file)
                self._store.identities.mark_missing([file])
        if outcome.skips:
            files.record_skips(file, job.key, outcome.skips)
        # The computer may only have been busy, so a file gets a second chance.
        timed_out = any(skip.reason == TIMED_OUT for skip in outcome.skips)
        if outcome.try_again or (timed_out and TIMED_OUT not in earlier_skips):
            self.unfinished.add(job.path)
            files.read_again([job.path], known_messages=False)
        elif job.piece:
            files.record_pieces(file, [job.piece])
        return file

    def _is_known(self, job: Job, file: int) -> bool:
        return file < self._first_new_file or job.options.ocr

    def _versions(self, job: Job, file: int, documents: Sequence[Read]) -> list[Version | None]:
        """None for each that is kept out."""
        versions: list[Version | None] = []
        for row, parent_at, text, sketch in documents:
            parent = None if parent_at is None else versions[parent_at]
            id_ = self._store.identities.unchanged(file, row) if self._is_known(job, file) else None
            fingerprint = Fingerprint(job.path, row.part or "", row.digest, row.text_digest, sketch)
            if (parent_at is not None and not parent) or (
                self._exclusions and not id_ and self._exclusions.keeps_out(fingerprint)
            ):
                versions.append(None)
                continue
            id_ = id_ or self._new_id()
            versions.append(
                Version(id_, file, job.key, parent.id if parent else None, row, text, sketch)
            )
        return versions

    def _new_id(self) -> int:
        self._last_id += 1
        self._tally.added.add(self._last_id)
        return self._last_id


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
