"""The library's folder: where it is, who may read it, and who may change it now."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.runtime.progress import Progress, Step
from docgrove.importers.clutter import MARKER

DATABASE = "library.sqlite"
INDEX, VECTORS, CONCEPTS = "index", "vectors", "concepts.json"
# The lock that a long change holds.
CHANGE = "change"
_NESTED = "Docgrove library"
_POLL_SECONDS = 0.1
_REPLACE_TRIES = 30


def prepare(folder: Path) -> Path:
    """The library's own folder, made if need be.

    A folder that already holds other things gets the library in a subfolder, so that
    Docgrove can never overwrite or hide one of the user's files.
    """
    try:
        folder = folder.expanduser().resolve()
        if (folder / DATABASE).exists():
            return folder
        names = os.listdir(folder) if folder.exists() else []
        if _NESTED in names or (names and MARKER not in names):
            return prepare(folder / _NESTED)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / MARKER).touch()
        if not hasattr(os, "geteuid") or folder.stat().st_uid == os.geteuid():
            folder.chmod(0o700)
    except OSError as error:
        raise DocgroveError(f"No library can be kept in {folder}: {error.strerror}.") from error
    return folder


def is_writable(folder: Path) -> bool:
    database = folder / DATABASE
    return os.access(folder, os.W_OK) and (os.access(database, os.W_OK) or not database.exists())


def is_changing(folder: Path) -> bool:
    """Whether a long change is under way, in this process or another."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder / f"{CHANGE}.lock", blocking=False):
            return False
    except Timeout:
        return True


@contextmanager
def turn(folder: Path, name: str, progress: Progress | None = None) -> Iterator[None]:
    """Waits until no other thread or process holds this lock. It dies with its holder."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / f"{name}.lock")
    while True:
        try:
            lock.acquire(timeout=_POLL_SECONDS)
            break
        except Timeout:
            if progress:
                progress.report(Step("Waiting for another change to this library to finish"))
    try:
        yield
    finally:
        lock.release()


def partial_name() -> str:
    """For a file among the user's, until it is whole."""
    return f"{MARKER}-{os.urandom(4).hex()}.part"


def create_private(path: str | Path) -> IO[bytes]:
    """A new file, which only the user can read."""
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))


def flush(file: IO[bytes]) -> None:
    """Returns once what was written would outlast a power cut."""
    file.flush()
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the data in the drive's cache. Some file systems have nothing more.
        with suppress(OSError):
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)
            return
    os.fsync(file.fileno())


def replace(source: Path, target: Path) -> None:
    """Windows refuses while either file is open, as it briefly is for a virus scanner."""
    for _ in range(_REPLACE_TRIES):
        with suppress(PermissionError):
            os.replace(source, target)
            return
        time.sleep(_POLL_SECONDS)
    raise DocgroveError(
        f"A file in {source.parent} is in use. Close any other Docgrove, and try again."
    )
