"""Shortens paths to what tells them apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from pathlib import PurePath


def differing_parts(paths: Iterable[str]) -> dict[str, str]:
    """Each path with its last name, and without the other names that all of them share."""
    steps = {path: PurePath(path).parts for path in paths}
    uses = Counter(name for names in steps.values() for name in set(names))
    short = {}
    for path, names in steps.items():
        kept = (name if uses[name] < len(steps) else "…" for name in names[:-1])
        shown = [name for name, _ in groupby(kept)]
        short[path] = str(PurePath(*shown[shown[:1] == ["…"] :], *names[-1:]))
    # Paths of the same names in another order or number are told apart only by all of them.
    clashes = Counter(short.values())
    return {path: path if clashes[name] > 1 else name for path, name in short.items()}


def folder_names(folders: Iterable[str]) -> dict[str, str]:
    """Each by its own name, with more only where two have the same."""
    namesakes = defaultdict(list)
    for folder in folders:
        namesakes[PurePath(folder).name].append(folder)
    return {
        path: short for same in namesakes.values() for path, short in differing_parts(same).items()
    }
