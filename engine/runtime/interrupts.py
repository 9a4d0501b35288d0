"""Keeps Ctrl-C out of the steps that must not be left half done."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker


@contextmanager
def postponed() -> Iterator[None]:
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
