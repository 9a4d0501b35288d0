"""Keeps the workers busy with batches of jobs. A reader that hangs or dies costs one job."""

import logging
import time
from collections import defaultdict, deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future

from pebble import ProcessExpired

from docgrove.engine.ingest.jobs import Batch, Job, failed, read_batch
from docgrove.engine.runtime import workers
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.runtime.workers import Workers
from docgrove.importers import limits

# Batches start small, so that a few files still spread over the workers, and grow, because
# each one repeats the common words of the others.
_FIRST_JOBS, _MOST_JOBS = 8, 1536
_MOST_BYTES = 3_000_000
_IN_FLIGHT = 4 * workers.COUNT
# Between two looks at the workers. A longer gap means that the computer slept.
_LONGEST_TICK_SECONDS = 0.5

TIMED_OUT = "over the time limit: it took too long to read"

_log = logging.getLogger(__name__)


def read_all(
    jobs: Iterable[Job], pool: Workers, progress: Progress
) -> Generator[tuple[list[Job], Batch], None, None]:
    """In the order of the jobs, so that ids follow it, unless one batch keeps many waiting."""
    batches = _batches(jobs)
    suspects: deque[list[Job]] = deque()
    running: dict[Future[Batch], list[Job]] = {}
    spent: dict[Future[Batch], float] = defaultdict(float)
    try:
        while True:
            while len(running) < _IN_FLIGHT and (
                batch := suspects.popleft() if suspects else next(batches, None)
            ):
                running[pool.submit(read_batch, batch)] = batch
            if not running:
                return
            done = _next_done(running, spent, pool, progress)
            batch = running.pop(done)
            spent.pop(done, None)
            if not (error := TimeoutError() if done.cancelled() else done.exception()):
                yield batch, done.result()
            elif len(batch) > 1:
                suspects.extend([job] for job in batch)
            else:
                yield batch, failed(batch[0], _reason(error, batch[0]))
    finally:
        for future in running:
            future.cancel()


def _next_done(
    running: dict[Future[Batch], list[Job]],
    spent: dict[Future[Batch], float],
    pool: Workers,
    progress: Progress,
) -> Future[Batch]:
    """The oldest, unless waiting for it would leave a worker with nothing to do.

    One that has `spent` its time is cancelled. Pebble's own limit would count a laptop's sleep.
    """
    futures = list(running)
    while True:
        busy = [future for future in futures if not future.done()]
        starving = len(futures) == _IN_FLIGHT and len(busy) < workers.COUNT
        if futures[0] not in busy or starving:
            return next(future for future in futures if future not in busy)
        start = time.monotonic()
        pool.wait_for_any(busy, progress, briefly=True)
        tick = min(time.monotonic() - start, _LONGEST_TICK_SECONDS)
        for future in filter(Future.running, busy):
            spent[future] += tick
            if spent[future] > _time_limit(running[future][0]):
                future.cancel()


def _batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch: list[Job] = []
    size, most = 0, _FIRST_JOBS
    for job in jobs:
        batch.append(job)
        size += job.piece.length if job.piece else job.size
        if len(batch) >= most or size >= _MOST_BYTES or job.options.ocr:
            yield batch
            batch, size, most = [], 0, min(most * 3 // 2, _MOST_JOBS)
    if batch:
        yield batch


def _time_limit(job: Job) -> float:
    return limits.SECONDS_PER_SCAN if job.options.ocr else limits.SECONDS_PER_FILE


def _reason(error: BaseException, job: Job) -> str:
    if isinstance(error, TimeoutError):
        return TIMED_OUT
    if isinstance(error, MemoryError):
        return "over the memory limit: it is too large for this computer to read"
    _log.error("Reading %s failed", job.path, exc_info=error)
    if isinstance(error, ProcessExpired):
        return "unsupported, or over the memory limit: its reader stopped unexpectedly"
    return "unsupported: Docgrove failed on it, and its log has the details"
