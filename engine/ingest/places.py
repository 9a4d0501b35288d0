"""Paths as the library knows them."""

import os
from collections.abc import Collection
from pathlib import Path

from docgrove.engine.store.store import Store
from docgrove.importers.clutter import is_left_by_the_system


def canonical(path: str | Path) -> str:
    """One spelling for each place, so that overlapping sources count once."""
    return os.path.realpath(os.path.expanduser(path))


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
