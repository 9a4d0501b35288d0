"""Stores batches as they come from the workers, one transaction each."""

import os
from collections.abc import Iterator, Sequence

import numpy as np

from docgrove.engine.ingest.jobs import Batch, Job, Outcome, Read
from docgrove.engine.ingest.survey import reader_of
from docgrove.engine.store.arrivals import Arrival, Arrivals, Earlier
from docgrove.engine.store.store import Store
from docgrove.engine.store.words import TOKEN, Numberer
from docgrove.engine.text import fingerprints
from docgrove.engine.text.corpus import WORD_MASK
from docgrove.engine.text.tokens import Tokens


class Writer:
    """Lasts for one import, and counts what it added and updated."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._arrivals = Arrivals(store.db)
        self._numberer = Numberer(store.db)
        self._last_id = self._arrivals.last_id()
        self._first_new_file = store.files.last_id() + 1
        forgotten = store.sources.forgotten()
        self._removed_parts = {(item.path, item.part) for item in forgotten if item.part}
        self._removed_and_moved = {
            item.digest for item in forgotten if item.digest and not os.path.lexists(item.path)
        }
        self.added: set[int] = set()
        self.updated: set[int] = set()

    def write(self, jobs: Sequence[Job], batch: Batch) -> None:
        with self._store.db.writing():
            tokens = self._stored_tokens(batch.tokens)
            arrivals: list[Arrival] = []
            for job, outcome in zip(jobs, batch.outcomes, strict=True):
                file = self._record(job, outcome)
                arrivals.extend(self._identify(job, file, outcome.documents, tokens))
            self._arrivals.save(arrivals)
            self._store.settings.set("links due", True)

    def _stored_tokens(self, tokens: Tokens) -> Iterator[bytes]:
        local = tokens.packed & np.uint32(WORD_MASK)
        numbers = self._numberer.numbers(tokens.words)
        stream = (numbers[local] | (tokens.packed ^ local)).astype(TOKEN).tobytes()
        bounds = (tokens.offsets * TOKEN.itemsize).tolist()
        return map(stream.__getitem__, map(slice, bounds, bounds[1:]))

    def _record(self, job: Job, outcome: Outcome) -> int:
        files = self._store.files
        if job.piece:
            file = files.id_of(job.path)
            if outcome.try_again:
                return file
            files.record_pieces(file, [job.piece])
        else:
            file = files.record(*job[:3], reader_of(job.options), not outcome.try_again)
        if file < self._first_new_file or job.options.ocr:
            files.clear_skips(file, job.key)
            if not (job.piece or outcome.inconclusive):
                files.drop_pieces(file, files.pieces(file))
                self._arrivals.mark_missing([file])
        if outcome.skips:
            files.record_skips(file, job.key, outcome.skips)
        return file

    def _identify(
        self, job: Job, file: int, documents: Sequence[Read], tokens: Iterator[bytes]
    ) -> Iterator[Arrival]:
        """Gives each the id that its place in the file had, or else a new one."""
        ids: list[int | None] = []
        seen_before = file < self._first_new_file or job.options.ocr
        for document, its_tokens in zip(documents, tokens, strict=False):
            row = document.row
            earlier = self._arrivals.earlier(file, row.part) if seen_before else None
            parent = None if document.parent is None else ids[document.parent]
            if (
                (job.path, row.part) in self._removed_parts
                or (not earlier and row.digest in self._removed_and_moved)
                or (document.parent is not None and parent is None)
            ):
                ids.append(None)
                continue
            id_ = self._renew(earlier, document) if earlier else self._new_id()
            ids.append(id_)
            yield Arrival(
                id_, file, job.key, parent, row, document.text, document.sketch, its_tokens
            )

    def _new_id(self) -> int:
        self._last_id += 1
        self.added.add(self._last_id)
        return self._last_id

    def _renew(self, earlier: Earlier, now: Read) -> int:
        if (earlier.digest, earlier.text_digest) != (now.row.digest, now.row.text_digest):
            self.updated.add(earlier.id)
            if (
                earlier.sketch is not None
                and now.sketch
                and not fingerprints.is_still(earlier.sketch, now.sketch)
            ):
                self._store.topics.unplace([earlier.id])
        return earlier.id
