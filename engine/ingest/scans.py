"""Reads scans by OCR while the library is free for other changes, and hands them in by rounds."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing

from docgrove.engine.ingest.batches import read_all
from docgrove.engine.ingest.jobs import Batch, Job
from docgrove.engine.runtime.progress import READING_SCANS, Progress, Step
from docgrove.engine.runtime.workers import Workers

# Storing a round takes a look at all the sources, and so must stay a small share of the time.
_ROUND_SECONDS, _ROUND_TO_STORING = 10, 10


def read_in_rounds(
    waiting: Callable[[], list[Job]], pool: Workers, progress: Progress
) -> Generator[tuple[Mapping[Job, Batch], bool], None, None]:
    """Each round's scans, and whether they are the last.

    `waiting` is asked again after each round, since scans come, go and are moved meanwhile.
    """
    begun: set[Job] = set()
    queue: deque[Job] = deque()

    def line_up() -> None:
        """Those that have just arrived go first, and the small before the large."""
        queued, jobs = set(queue), [job for job in waiting() if job not in begun]
        queue.clear()
        queue.extend(sorted(jobs, key=lambda job: (job in queued, job.size, job.path)))

    def take() -> Iterator[Job]:
        while queue:
            begun.add(queue[0])
            yield queue.popleft()

    line_up()
    read: dict[Job, Batch] = {}
    done, due = 0, time.monotonic() + _ROUND_SECONDS
    while queue:
        progress.report(Step(READING_SCANS, done, done + len(queue)))
        with closing(read_all(take(), pool, progress)) as batches:
            for [job], batch in batches:
                read[job], done = batch, done + 1
                is_last = not queue and done == len(begun)
                if is_last or (time.monotonic() >= due):
                    start = time.monotonic()
                    yield read, is_last
                    read, now = {}, time.monotonic()
                    due = now + max(_ROUND_SECONDS, _ROUND_TO_STORING * (now - start))
                    line_up()
                progress.report(Step(READING_SCANS, done, len(begun) + len(queue)))
