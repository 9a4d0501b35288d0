"""Worker processes, for all that holds Python's lock for long or may have to be killed."""

import gc
import logging
import multiprocessing
import os
import pkgutil
import signal
import socket
import sys
import threading
import warnings
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from multiprocessing import connection
from multiprocessing.context import SpawnContext
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from docgrove.engine.runtime import interrupts
from docgrove.engine.runtime.errors import Cancelled, DocgroveError
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.store.store import Store

if TYPE_CHECKING:
    from pebble import ProcessPool

T = TypeVar("T")

# Two at least, so that the tree and the index are made side by side.
COUNT = min(max(os.cpu_count() or 2, 2), 8)
_CANCEL_POLL_SECONDS = 0.05
_NICENESS = 5


class _Spawning(SpawnContext):
    """Keeps a pool's locks, which Pebble drops while a starting worker may yet look for them."""

    def __init__(self) -> None:
        self.locks: list[Any] = []

    def RLock(self) -> Any:
        self.locks.append(super().RLock())
        return self.locks[-1]


class Workers:
    """A pool that starts on first use, and stays warm until it is closed."""

    def __init__(self, count: int = COUNT) -> None:
        self._count = count
        self._pool: ProcessPool | None = None
        self._spawning = _Spawning()
        self._lone: Workers | None = None
        self._closed = False
        self._lock = threading.Lock()

    @property
    def lone(self) -> "Workers":
        """One more worker, for jobs that are quick only in a process that has done them before."""
        with self._lock:
            if self._closed:
                raise Cancelled
            self._lone = self._lone or Workers(1)
            return self._lone

    def submit(self, job: Callable[..., T], *arguments: Any, timeout: float = 0) -> Future[T]:
        """Past `timeout` seconds of running, or if the future is cancelled, its worker is ended."""
        from pebble import ProcessPool

        with interrupts.postponed(), self._lock:
            if self._closed:
                raise Cancelled
            if not (self._pool and self._pool.active):
                context: Any = self._spawning
                self._pool = ProcessPool(self._count, initializer=settle_in, context=context)
            return self._pool.schedule(job, list(arguments), timeout=timeout)

    def submit_on(self, store: Store, job: str, *arguments: Any, **named: Any) -> Future[Any]:
        """Calls `job(store, *arguments)` in a worker, with a connection of its own."""
        return self.submit(_with_store, store.folder, job, arguments, named)

    def run_on(self, store: Store, progress: Progress, job: str, *arguments: Any) -> Any:
        return self.result(self.submit_on(store, job, *arguments), progress)

    def result(self, future: Future[T], progress: Progress) -> T:
        from pebble import ProcessExpired

        self.wait_for_any([future], progress)
        try:
            return future.result()
        except ProcessExpired as error:
            raise DocgroveError(
                "A background process stopped unexpectedly. The computer may be short of memory."
            ) from error
        except OSError as error:
            raise DocgroveError(f"The library could not be saved: {error.strerror}.") from error

    def wait_for_any(self, futures: Collection[Future[Any]], progress: Progress) -> None:
        """If the wait is cancelled or interrupted, so are the futures."""
        try:
            while not wait(futures, _CANCEL_POLL_SECONDS, FIRST_COMPLETED).done:
                progress.check()
                if self._closed:
                    raise Cancelled
        except BaseException:
            for future in futures:
                future.cancel()
            raise

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._pool or self._lone:
                self._stop()

    def _stop(self) -> None:
        with interrupts.postponed():
            if self._pool:
                self._pool.stop()
            if self._lone:
                self._lone.close()
            if self._pool:
                self._pool.join()
            self._spawning.locks.clear()


def call(job: str, *arguments: Any, **named: Any) -> Any:
    """A job can go by name, as "module:function", so that only the worker pays to import it."""
    return pkgutil.resolve_name(job)(*arguments, **named)


def _with_store(folder: Path, job: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
    with Store(folder) as store:
        return call(job, store, *arguments, **named)


def settle_in() -> None:
    """The first thing that a worker does."""
    # A library's remarks on an odd file are not for the user's terminal.
    logging.disable()
    warnings.simplefilter("ignore")
    # The index is written beside the fit, and a maths library that takes every core slows both.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, str(COUNT - 1))
    # Jobs make very many small records and few cycles, so the collector mostly looks in vain.
    gc.set_threshold(100_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setpgrp()
        # Workers can fill every core, and the window must still get its turns.
        os.nice(_NICENESS)
    heard, teller = socket.socketpair()
    teller.setblocking(False)
    # Python's own handler would wait for the main thread, which may be deep in C code.
    signal.set_wakeup_fd(teller.detach())
    signal.signal(signal.SIGTERM, lambda *_: None)
    threading.Thread(target=_end_with_parent, args=[heard], daemon=True).start()


def _end_with_parent(signals: socket.socket) -> None:
    """Ends this worker, and any OCR or Ghostscript that it started, once it is not wanted."""
    parent = multiprocessing.parent_process()
    connection.wait([signals, parent.sentinel] if parent else [signals])
    if hasattr(os, "killpg"):
        os.killpg(0, signal.SIGKILL)
    os._exit(1)
