"""Named arrays in a folder, replaced all at once while other processes may be reading them."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np


def write_snapshot(folder: Path, arrays: Mapping[str, Any]) -> None:
    """Under a new name each time, since Windows replaces no open file. One writer at a time."""
    earlier = _snapshots(folder)
    partial = folder / "partial"
    with partial.open("wb") as file:
        np.savez(file, **arrays)
    partial.rename(folder / f"{int(earlier[-1].stem) + 1 if earlier else 0:012}.npz")
    for path in earlier:
        # One that a reader holds open goes at the next write.
        with suppress(OSError):
            path.unlink()


def read_snapshot(folder: Path) -> dict[str, np.ndarray] | None:
    """None if there is none, or if it fails the archive's checksums."""
    tried = None
    while (found := _snapshots(folder)) and found[-1] != tried:
        tried = found[-1]
        failures = (OSError, EOFError, ValueError, RuntimeError, BadZipFile)
        with suppress(*failures), tried.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            return {name: archive[name] for name in archive.files}
    return None


def _snapshots(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]" * 12 + ".npz"))
