"""Moves a file or a folder so that nothing is overwritten, and no kill can lose a byte."""

import ctypes
import errno
import filecmp
import os
import shutil
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from docgrove.engine.store.folder import create_private, flush, partial_name

_AT_FDCWD, _RENAME_NOREPLACE, _RENAME_EXCL = -100, 1, 4


class Copy(NamedTuple):
    """A move between file systems that is under way."""

    source: str
    target: str
    # The name of the copy until it is known to be whole.
    partial: str


def move(source: str, target: str, announce: Callable[[Copy | None], None]) -> None:
    """`announce` must store what it is given, for `settle` to be called with after a kill."""
    _require_free(target)
    try:
        _rename(source, target)
        return
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
    if not os.access(os.path.dirname(source), os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    copy = Copy(source, target, os.path.join(os.path.dirname(target), partial_name()))
    announce(copy)
    try:
        _copy(source, copy.partial)
        if not is_same(source, copy.partial):
            raise OSError(errno.EIO, "Its copy differs from it")
        _rename(copy.partial, target)
    except OSError:
        _remove(copy.partial)
        announce(None)
        raise
    try:
        settle(copy)
    except OSError:
        # The original cannot go, or has just been written to, so the copy goes.
        if os.path.isfile(source) or is_same(source, target):
            _remove(target)
        announce(None)
        raise
    announce(None)


def settle(copy: Copy) -> None:
    """Leaves one of the two: the copy if it has its name and is whole, else the original."""
    source, target, partial = copy
    if os.path.lexists(partial):
        _remove(partial)
    elif os.path.lexists(source) and os.path.lexists(target):
        _flush_folder(os.path.dirname(target))
        _remove_copied(source, target)


def is_same(one: str, other: str) -> bool:
    """Byte for byte."""
    if os.path.islink(one) or os.path.islink(other):
        return all(map(os.path.islink, (one, other))) and os.readlink(one) == os.readlink(other)
    if os.path.isdir(one) and os.path.isdir(other):
        names = sorted(os.listdir(one))
        pairs = ((os.path.join(one, name), os.path.join(other, name)) for name in names)
        return names == sorted(os.listdir(other)) and all(is_same(*pair) for pair in pairs)
    filecmp.clear_cache()
    return filecmp.cmp(one, other, shallow=False)


def is_open_for_writing(path: str) -> bool:
    """Only Linux tells. Windows refuses to move such a file in any case."""
    if sys.platform == "linux":
        import fcntl

        try:
            with open(path, "rb") as file:
                # A writer that came during the lease would otherwise end this process.
                fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return error.errno == errno.EAGAIN and not _refuses_every_lease(path)
    return False


def _refuses_every_lease(path: str) -> bool:
    """A network drive does, unless its server has granted one."""
    with open("/proc/self/mountinfo", encoding="utf-8", errors="replace") as mounts:
        device = os.stat(path).st_dev
        mine = (line for line in mounts if f" {os.major(device)}:{os.minor(device)} " in line)
        return any(line.partition(" - ")[2].startswith(("nfs", "cifs", "smb")) for line in mine)


def _rename(source: str, target: str) -> None:
    """In one step, which fails if the name is taken. A link and an unlink would be two."""
    old, new = os.fsencode(source), os.fsencode(target)
    if sys.platform != "win32":
        failed = None
        if hasattr(_libc(), "renameat2"):
            failed = _libc().renameat2(_AT_FDCWD, old, _AT_FDCWD, new, _RENAME_NOREPLACE)
        elif hasattr(_libc(), "renamex_np"):
            failed = _libc().renamex_np(old, new, _RENAME_EXCL)
        if failed == 0:
            return
    # Windows never replaces. Elsewhere this gives the error, or serves a drive without the flag.
    _require_free(target)
    os.rename(source, target)


def _require_free(target: str) -> None:
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)


def _copy(source: str, target: str) -> None:
    if os.path.islink(source):
        os.symlink(os.readlink(source), target)
        return
    if os.path.isdir(source):
        os.mkdir(target, 0o700)
        for name in os.listdir(source):
            _copy(os.path.join(source, name), os.path.join(target, name))
        _flush_folder(target)
    else:
        with open(source, "rb") as old, create_private(target) as new:
            shutil.copyfileobj(old, new)
            flush(new)
    # A memory stick keeps no permissions.
    with suppress(OSError):
        shutil.copystat(source, target)


def _remove_copied(source: str, target: str) -> None:
    """Only what the target holds too."""
    if os.path.isdir(source) and not os.path.islink(source):
        for name in set(os.listdir(source)).intersection(os.listdir(target)):
            _remove_copied(os.path.join(source, name), os.path.join(target, name))
        os.rmdir(source)
    elif is_same(source, target):
        os.unlink(source)
    else:
        raise OSError(errno.EBUSY, "It changed while it was being copied")


def _remove(copy: str) -> None:
    if os.path.isdir(copy):
        shutil.rmtree(copy)
    elif os.path.lexists(copy):
        os.unlink(copy)


def _flush_folder(folder: str) -> None:
    """So that the names in it outlast a power cut. Windows has no way to, and no need."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
