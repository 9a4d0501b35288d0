"""Sources, and paths as the library knows them."""

import os
import sys
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from docgrove.engine.records import Source
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.store.store import Store
from docgrove.importers.clutter import is_left_by_the_system

_FS_IOC_GETVERSION = 0x80087601


def add_sources(store: Store, given: Sequence[str | Path | Source]) -> dict[str, bool]:
    """Gives their paths, each with whether it is new. A bare path keeps the options that it had."""
    known = {source.path: source for source in store.sources.all()}
    removed = [one.fingerprint for one in store.sources.exclusions()] if given else []
    removed_parts = {one.name for one in removed if one.part}
    added = {}
    with store.db.writing():
        for item in given:
            typed = item.path if isinstance(item, Source) else item
            path = canonical(typed)
            if path in removed_parts:
                added[path] = False
                continue
            if not (typed and os.path.exists(path)):
                raise DocgroveError(f"There is no file or folder at {typed}.")
            if store.db.path and is_within(path, {str(store.folder)}):
                raise DocgroveError(
                    f"{typed} is part of the library itself, so it cannot be added."
                )
            source = item if isinstance(item, Source) else known.get(path, Source(path))
            store.sources.add(replace(source, path=path))
            added[path] = path not in known
        store.files.read_again(added, known_messages=False)
    return added


def canonical(path: str | Path) -> str:
    """One spelling for each place, so that overlapping sources count once."""
    return _as_listed(os.path.realpath(os.path.expanduser(path)))


def enclosing(path: str, places: Collection[str]) -> str | None:
    """The nearest of the places that it is, or is under."""
    while places and path not in places:
        # It is asked of every file, and `os.path.split` takes several times as long.
        above, separator, name = path.rpartition(os.sep)
        if not (separator and name):
            return None
        # A root, such as "/" or "C:\", ends in its separator.
        path = root if (root := above + separator) in places else above
    return path if places else None


def is_within(path: str, places: Collection[str]) -> bool:
    return enclosing(path, places) is not None


def renamed_path(path: str, renames: Mapping[str, str]) -> str:
    """Where it is once those files and folders have their new paths."""
    old = enclosing(path, renames)
    return renames[old] + path.removeprefix(old) if old else path


def renamed_folder(folder: str, moves: Sequence[tuple[str, str | None]]) -> str | None:
    """Where at least half of it has gone, by the old and the new path of each of its documents."""
    votes = Counter[str]()
    for old, new in moves:
        if new:
            for _ in Path(old).relative_to(folder).parts:
                new = os.path.dirname(new)
            votes[new] += 1
    for target, count in votes.most_common(1):
        is_apart = not (is_within(folder, {target}) or is_within(target, {folder}))
        if is_apart and 2 * count >= len(moves):
            return target
    return None


def is_offline(store: Store, source: str) -> bool:
    """Whether a source looks unplugged: its folder is gone, or an empty one stands in its place."""
    if os.path.isfile(source):
        return False
    folder = os.path.dirname(source) if store.files.has(source) else source
    try:
        with os.scandir(folder) as entries:
            empty = all(is_left_by_the_system(entry.name) for entry in entries)
        is_another = empty and folder_id(folder) != store.sources.folder_id(source)
        return is_another and bool(store.files.under(source))
    except PermissionError:
        return False
    except OSError:
        return True


def folder_id(path: str) -> str:
    """Tells a folder, or a file's folder, from the mount point that shows when its drive is out."""
    return file_id(path if os.path.isdir(path) else os.path.dirname(path))


def file_id(path: str) -> str:
    """What the system knows a file or folder by, under any name. Empty if it is not there."""
    id_ = ""
    with suppress(OSError):
        status = os.stat(path)
        id_ = f"{status.st_dev} {status.st_ino}"
        if sys.platform == "linux" and (os.path.isfile(path) or os.path.isdir(path)):
            import fcntl

            # Linux gives a new file the number of a deleted one, but another generation.
            descriptor = os.open(path, os.O_RDONLY)
            try:
                id_ += fcntl.ioctl(descriptor, _FS_IOC_GETVERSION, bytes(8)).hex()
            finally:
                os.close(descriptor)
    return id_


def _as_listed(path: str) -> str:
    """On macOS and memory sticks, other case or other forms of accents find the same file."""
    folder, name = os.path.split(path)
    if not name:
        return path
    folder = _as_listed(folder)
    with suppress(OSError):
        spellings = _spellings(folder, os.stat(folder).st_mtime_ns).get(_folded(name), [name])
        if name not in spellings and os.path.lexists(path):
            name = spellings[0]
    return os.path.join(folder, name)


@lru_cache(maxsize=32)
def _spellings(folder: str, _modified: int) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name in os.listdir(folder):
        names.setdefault(_folded(name), []).append(name)
    return names


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name.casefold())
