"""Notices when a sync is due.

It runs in a process of its own, because setting watches on a large tree holds Python's lock.
"""

import multiprocessing
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from docgrove.engine.ingest.sources import is_offline, is_within
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.runtime.processes import Process, settle_in
from docgrove.engine.store.store import Store

_QUIET_MILLISECONDS = 300
_LOOK_MILLISECONDS = 1000
# Where the system will not watch, as when it is out of watches, a sync is due this often.
_UNWATCHED_SECONDS = 120


class Watcher:
    def __init__(self, library: Path, on_change: Callable[[], None]) -> None:
        heard, teller = multiprocessing.Pipe(duplex=False)
        self._process = Process(target=_watch, args=[library, teller], daemon=True)
        self._process.start()
        teller.close()
        threading.Thread(target=_relay, args=[heard, on_change], daemon=True).start()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


def _relay(heard: Connection, on_change: Callable[[], None]) -> None:
    with heard, suppress(EOFError, OSError):
        while heard.recv_bytes():
            on_change()


def _watch(library: Path, teller: Connection) -> None:
    settle_in()
    while True:
        try:
            _watch_until_sources_change(library, lambda: teller.send_bytes(b"!"))
        except (OSError, RuntimeError, DocgroveError):
            time.sleep(_UNWATCHED_SECONDS)
        teller.send_bytes(b"!")


def _watch_until_sources_change(library: Path, tell: Callable[[], None]) -> None:
    from watchfiles import DefaultFilter, watch

    ordinary = DefaultFilter()
    state = _state(library)
    folders = [path for path, looks in state.items() if looks == "folder"]
    while not folders and _state(library) == state:
        time.sleep(_LOOK_MILLISECONDS / 1000)
    if not folders:
        return
    for changes in watch(
        *folders,
        watch_filter=lambda change, path: (
            ordinary(change, path) and not is_within(path, {str(library)})
        ),
        step=_QUIET_MILLISECONDS,
        rust_timeout=_LOOK_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    ):
        if _state(library) != state:
            return
        if changes:
            tell()


def _state(library: Path) -> dict[str, object]:
    """How each source looks. This also catches a drive that comes back, and a single file."""
    with Store(library) as store:
        return {source.path: _looks(store, source.path) for source in store.sources.all()}


def _looks(store: Store, path: str) -> object:
    if os.path.isdir(path):
        return "offline" if is_offline(store, path) else "folder"
    with suppress(OSError):
        status = os.stat(path)
        return status.st_size, status.st_mtime_ns
    return "offline"
