"""Names for new files and folders that are safe on every system, and clash with nothing."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from pathvalidate import sanitize_filename

# Windows's limit for a whole path, and most file systems' for one name.
_LONGEST_PATH, MOST_NAME_BYTES = 259, 255
_SHORTEST_FILE_NAME = 32
_SHORTEST_FOLDER_NAME, _LONGEST_FOLDER_NAME = 16, 80
_SUFFIX = re.compile(r"(?<=.)\.[A-Za-z0-9]{1,8}$")
# What Windows forbids, controls, bytes that were not Unicode, and marks that reverse a name.
_UNSAFE = re.compile(r'[<>:"/\\|?*\0-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]')


class Names:
    """Hands out paths in one folder that clash with nothing there, nor with each other.

    What is `reusable` is handed out once more, as a folder's name.
    """

    def __init__(
        self,
        folder: Path,
        reserved: Iterable[str] = (),
        reusable: Callable[[Path], bool] = lambda _: False,
    ) -> None:
        self.path = folder
        present = os.listdir(folder) if folder.is_dir() else []
        self._taken = {folded(name) for name in (*present, *reserved)}
        self._reusable = {folded(name): name for name in present if reusable(folder / name)}
        self._tries: Counter[str] = Counter()
        self._room = _LONGEST_PATH - len(str(folder)) - 1

    def file(self, name: str) -> Path:
        suffix = found[0] if (found := _SUFFIX.search(name)) else ""
        return self._free(
            name.removesuffix(suffix), suffix, max(self._room, _SHORTEST_FILE_NAME), {}
        )

    def folder(self, name: str) -> Path:
        """Takes at most a third of what is left of the path, to leave room for what it holds."""
        room = min(max(self._room // 3, _SHORTEST_FOLDER_NAME), _LONGEST_FOLDER_NAME)
        return self._free(name, "", room, self._reusable)

    def _free(self, stem: str, suffix: str, room: int, reusable: dict[str, str]) -> Path:
        name = _safe(stem, suffix, room)
        wanted = folded(name)
        while folded(name) in self._taken:
            if folded(name) in reusable:
                return self.path / reusable.pop(folded(name))
            self._tries[wanted] += 1
            name = _safe(stem, f" ({self._tries[wanted] + 1}){suffix}", room)
        self._taken.add(folded(name))
        return self.path / name


def folder_name(label: str) -> str:
    return _safe(label, "", _LONGEST_FOLDER_NAME)


def _safe(stem: str, ending: str, room: int) -> str:
    stem = _UNSAFE.sub("_", " ".join(unicodedata.normalize("NFC", stem).split())).lstrip(". ")
    # One place is kept for the "_" that follows a reserved name such as CON.
    most = min(room, MOST_NAME_BYTES) - len(ending) - 1
    stem = stem[:most].encode()[: MOST_NAME_BYTES - len(ending) - 1].decode(errors="ignore")
    stem = stem.rstrip(". ") or "Untitled"
    # Windows reads only as far as the first dot when it looks for a device's name.
    first = stem.partition(".")[0].rstrip()
    return sanitize_filename(first, "_") + stem.removeprefix(first) + ending


def folded(name: str) -> str:
    """The same for names that a file system may take for one another."""
    return unicodedata.normalize("NFD", name.upper().casefold())
