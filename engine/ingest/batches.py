"""Keeps the workers busy with batches of jobs. A reader that hangs or dies costs one job."""

from collections import deque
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


def read_all(
    jobs: Iterable[Job], pool: Workers, progress: Progress
) -> Generator[tuple[list[Job], Batch], None, None]:
    """In the order of the jobs, so that ids follow it, unless one batch keeps many waiting."""
    batches = _batches(jobs)
    suspects: deque[list[Job]] = deque()
    running: dict[Future[Batch], list[Job]] = {}
    try:
        while True:
            while len(running) < _IN_FLIGHT and (
                batch := suspects.popleft() if suspects else next(batches, None)
            ):
                running[pool.submit(read_batch, batch, timeout=_time_limit(batch[0]))] = batch
            if not running:
                return
            done = _next_done(list(running), pool, progress)
            batch = running.pop(done)
            if not (error := done.exception()):
                yield batch, done.result()
            elif len(batch) > 1:
                suspects.extend([job] for job in batch)
            else:
                yield batch, failed(batch[0], _reason(error, batch[0]))
    finally:
        for future in running:
            future.cancel()


def _next_done(futures: list[Future[Batch]], pool: Workers, progress: Progress) -> Future[Batch]:
    """The oldest, unless waiting for it would leave a worker with nothing to do."""
    while True:
        busy = [future for future in futures if not future.done()]
        starving = len(futures) == _IN_FLIGHT and len(busy) < workers.COUNT
        if futures[0] not in busy or starving:
            return next(future for future in futures if future not in busy)
        pool.wait_for_any(busy, progress)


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
        return f"over the time limit: it was not read within {_time_limit(job):g} seconds"
    if isinstance(error, MemoryError):
        return "over the memory limit: it is too large for this computer to read"
    if isinstance(error, ProcessExpired):
        return "damaged: it made its reader crash"
    return f"damaged: it could not be read ({type(error).__name__})"
