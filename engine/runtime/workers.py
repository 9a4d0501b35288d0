"""A pool of workers, for all that holds Python's lock for long or may have to be killed."""

import multiprocessing
import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple
from weakref import WeakSet

from docgrove.engine.runtime.errors import Cancelled, DocgroveError
from docgrove.engine.runtime.processes import COUNT, NICENESS, PoolContext, settle_in, uninterrupted
from docgrove.engine.runtime.progress import Progress

if TYPE_CHECKING:
    from pebble import ProcessPool

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_CANCEL_POLL_SECONDS, _COMMAND_POLL_SECONDS = 0.05, 0.01
# Such a worker's job cannot be shared out. With only its turn among the readers, the tree's worker
# would still be loading its libraries when they had finished, and a core would stand idle.
_DEDICATED_NICENESS = 1


class Workers:
    """A pool that starts on first use, and stays warm until it is closed."""

    def __init__(self, count: int = COUNT, niceness: int = NICENESS) -> None:
        self._count = count
        self._settle_in = partial(settle_in, niceness)
        self._pool: ProcessPool | None = None
        self._context = PoolContext()
        self._dedicated: dict[str, Workers] = {}
        self._jobs: WeakSet[Future[Any]] = WeakSet()
        self._spares: list[Workers] = []
        self._closed = False
        self._lock = threading.Lock()

    @property
    def lone(self) -> "Workers":
        """The worker that keeps the tree."""
        return self.dedicated("tree")

    def dedicated(self, purpose: str) -> "Workers":
        """One more worker, for jobs that are quick only in a process that has done them before."""
        with self._lock:
            if self._closed:
                raise Cancelled
            if purpose not in self._dedicated:
                self._dedicated[purpose] = Workers(1, _DEDICATED_NICENESS)
            return self._dedicated[purpose]

    @contextmanager
    def spare(self) -> Iterator["Workers"]:
        """Another pool, for slow jobs that must keep none of this one's waiting."""
        with self._lock:
            if self._closed:
                raise Cancelled
            self._spares.append(spare := Workers(self._count, 2 * NICENESS))
        try:
            with closing(spare):
                yield spare
        finally:
            with self._lock:
                self._spares.remove(spare)

    def submit(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> Future[T]:
        """If the future is cancelled, its worker is ended."""
        from pebble import CONSTS, ProcessPool

        # Closing a pool takes two of Pebble's naps, and a command's user waits for that. The
        # window's library, in a child process, is mostly idle and should sleep soundly.
        if not multiprocessing.parent_process():
            CONSTS.sleep_unit = _COMMAND_POLL_SECONDS
        with uninterrupted(), self._lock:
            if self._closed:
                raise Cancelled
            if not (self._pool and self._pool.active):
                context: Any = self._context
                self._pool = ProcessPool(self._count, initializer=self._settle_in, context=context)
            self._jobs.add(future := self._pool.schedule(job, list(arguments)))
            return future

    def rest(self) -> None:
        """Gives this pool's memory back, unless it has work. The next job starts it again."""
        with uninterrupted(), self._lock:
            if self._pool and all(job.done() for job in self._jobs):
                self._pool.stop()
                self._pool.join()
                self._pool = None

    def run(self, job: Callable[[], T], progress: Progress | None = None) -> T:
        return self.result(self.submit(job), progress or Progress())

    def result(self, future: Future[T], progress: Progress) -> T:
        from pebble import ProcessExpired

        self.wait_for_any([future], progress)
        try:
            return future.result()
        except ProcessExpired as error:
            raise DocgroveError(
                "A background process stopped unexpectedly. The computer may be short of memory."
            ) from error
        except MemoryError as error:
            raise DocgroveError("The computer ran out of memory for this library.") from error
        except OSError as error:
            raise DocgroveError(f"The library could not be saved: {error.strerror}.") from error

    def wait_for_any(
        self, futures: Collection[Future[Any]], progress: Progress, *, briefly: bool = False
    ) -> None:
        """If the wait is cancelled or interrupted, so are the futures."""
        try:
            while not wait(futures, _CANCEL_POLL_SECONDS, FIRST_COMPLETED).done:
                progress.check()
                if self._closed:
                    raise Cancelled
                if briefly:
                    return
        except BaseException:
            for future in futures:
                future.cancel()
            raise

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for spare in self._spares:
                spare.close()
            if self._pool or self._dedicated:
                self._stop()

    def _stop(self) -> None:
        with uninterrupted():
            if self._pool:
                self._pool.stop()
            for worker in self._dedicated.values():
                worker.close()
            if self._pool:
                self._pool.join()
            self._context.locks.clear()
