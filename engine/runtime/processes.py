"""How Docgrove's own processes start, and how they end with the one that started them."""

import atexit
import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from multiprocessing import connection, context, resource_tracker, spawn
from typing import Any

from docgrove.engine.runtime.log import start_logging

# Two at least, so that the tree and the index are made side by side.
COUNT = min(max(os.cpu_count() or 2, 2), 8)
NICENESS = 5

_starting_ours = ContextVar("starting_ours", default=False)


class Process(context.SpawnProcess):
    """Does not run the parent's script again, so a script needs no `__main__` guard."""

    def start(self) -> None:
        token = _starting_ours.set(True)
        try:
            with uninterrupted():
                super().start()
        finally:
            _starting_ours.reset(token)


def _preparation(name: str, standard: Any = spawn.get_preparation_data) -> dict[str, Any]:
    """What a new process is told. multiprocessing has no option to leave the script out."""
    data = standard(name)
    if _starting_ours.get():
        data.pop("init_main_from_name", None)
        data.pop("init_main_from_path", None)
    return data


spawn.get_preparation_data = _preparation


class PoolContext(context.SpawnContext):
    """Keeps a pool's locks, which Pebble drops while a starting worker may yet look for them."""

    Process = Process

    def __init__(self) -> None:
        self.locks: list[Any] = []

    def RLock(self) -> Any:
        self.locks.append(super().RLock())
        return self.locks[-1]


def spare_a_core() -> None:
    """Before NumPy is loaded. Its threads spin as they start, and then compete with the index."""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, str(COUNT - 1))


def settle_in(niceness: int = NICENESS) -> None:
    """The first thing that a worker does."""
    # Our errors go to the log. Another package's remarks on an odd file go nowhere.
    start_logging()
    logging.root.handlers[0].addFilter(logging.Filter("docgrove"))
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    spare_a_core()
    # Jobs make very many small records and few cycles, so the collector mostly looks in vain.
    gc.set_threshold(100_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setpgrp()
        # Workers can fill every core, and the window must still get its turns.
        os.nice(niceness)
    heard, teller = socket.socketpair()
    teller.setblocking(False)
    # Python's own handler would wait for the main thread, which may be deep in C code.
    signal.set_wakeup_fd(teller.detach())
    signal.signal(signal.SIGTERM, lambda *_: None)
    threading.Thread(target=_end_with_parent, args=[heard], daemon=True).start()
    # Python would take a third of a second to unload SciPy, and the parent would wait for that.
    atexit.register(_end)


def _end_with_parent(signals: socket.socket) -> None:
    parent = multiprocessing.parent_process()
    connection.wait([signals, parent.sentinel] if parent else [signals])
    _end()


def _end() -> None:
    """Ends this worker, and any OCR or Ghostscript that it started."""
    if hasattr(os, "killpg"):
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C takes effect at the end. A process started inside leaves it to this one."""
    with _noted_for_later(), _masked():
        yield


@contextmanager
def _noted_for_later() -> Iterator[None]:
    """Whichever thread receives the signal, Python runs its handler on the main one."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    noted: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: noted.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if noted:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def _masked() -> Iterator[None]:
    """A new process inherits the mask, which covers the time before its own code runs."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # Starting this helper process lifts the mask, so it goes first.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
