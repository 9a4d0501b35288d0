"""The library's own vectors, in the order of the index's rows."""

from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.search.index.layout import Ints


class Meaning:
    """Reads two arrays of the file that `Space` writes, since that is slow to import."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._last: tuple[Path, Ints, NDArray[np.float32]] | None = None

    def points(self, ids: Ints) -> NDArray[np.float32] | None:
        """A row for each id, at zero if it has no vector yet. None if none can be read."""
        # Another process may be replacing the file, and there may be none.
        with suppress(OSError, EOFError, KeyError, ValueError, BadZipFile):
            newest, last = max(self._folder.glob("*.npz")), self._last
            if not (last and last[0] == newest and last[1] is ids):
                with np.load(newest) as stored:
                    known, points = stored["ids"], stored["points"]
                places = np.full(max(ids.max(), known.max()) + 1, -1)
                places[known] = np.arange(len(known))
                aligned = points[places[ids]]
                aligned[places[ids] < 0] = 0
                last = self._last = newest, ids, aligned
            return last[2]
        return None
