"""Paths as the library knows them."""

import os
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from docgrove.engine.store.store import Store
from docgrove.importers.clutter import is_left_by_the_system


def canonical(path: str | Path) -> str:
    """One spelling for each place, so that overlapping sources count once."""
    return _as_listed(os.path.realpath(os.path.expanduser(path)))


def is_within(path: str, places: Collection[str]) -> bool:
    """Whether it is one of the places, or under one."""
    while places and path not in places:
        path, name = os.path.split(path)
        if not name:
            return False
    return bool(places)


def is_offline(store: Store, source: str) -> bool:
    """Whether a source looks unplugged: it is gone, or it held files and is an empty folder.

    A single file is only deleted if its folder is still there with something else in it.
    """
    if os.path.isfile(source):
        return False
    folder = os.path.dirname(source) if store.files.has(source) else source
    try:
        with os.scandir(folder) as entries:
            empty = all(is_left_by_the_system(entry.name) for entry in entries)
            return empty and bool(store.files.under(source))
    except PermissionError:
        return False
    except OSError:
        return True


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
