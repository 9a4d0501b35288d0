"""The only code of an export that touches the disk, and names that are safe on every system."""

import json
import os
import re
import secrets
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from pathvalidate import sanitize_filename

from docgrove.engine.runtime.errors import DocgroveError
from docgrove.importers.walk import MARKER

# Windows's limit for a whole path, and most file systems' for one name.
_LONGEST_PATH, _MOST_NAME_BYTES = 259, 255
_SHORTEST_FILE_NAME = 32
_SHORTEST_FOLDER_NAME, _LONGEST_FOLDER_NAME = 16, 80
_SUFFIX = re.compile(r"(?<=.)\.[A-Za-z0-9]{1,8}$")
# What Windows forbids, controls, bytes that were not Unicode, and marks that reverse a name.
_UNSAFE = re.compile(r'[<>:"/\\|?*\0-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]')


class Output:
    """Adds files and never replaces one. In a dry run it only notes what it would add.

    All that it makes is the user's alone, since a source may be private by any folder above it.
    """

    def __init__(self, *, dry_run: bool) -> None:
        self.dry_run = dry_run
        self.files: list[str] = []
        self._with_manifest: set[Path] = set()

    def folder(self, path: Path) -> None:
        if not self.dry_run:
            path.mkdir(0o700, parents=True, exist_ok=True)

    def marked_folder(self, path: Path, *, manifest: bool) -> None:
        """A new folder. No library reads what its manifest lists or, without one, any of it."""
        if not self.dry_run:
            path.mkdir(0o700, parents=True)
            (path / MARKER).touch(0o600)
        if manifest:
            self._with_manifest.add(path)

    def write(self, path: Path, chunks: Iterable[bytes], modified: float | None = None) -> None:
        """The file gets its name only once it is whole. With no chunks there is no file."""
        chunks = iter(chunks)
        first = next(chunks, None)
        if first is None:
            return
        if not self.dry_run:
            partial = path.with_name(f"{MARKER}-{secrets.token_hex(4)}.part")
            try:
                with open(partial, "xb", opener=_privately) as file:
                    file.write(first)
                    file.writelines(chunks)
                if modified is not None:
                    os.utime(partial, (modified, modified))
                self._list(path, partial.stat())
                _give_name(partial, path)
            finally:
                partial.unlink(missing_ok=True)
        self.files.append(str(path))

    def link(self, path: Path, target: str) -> None:
        if not self.dry_run:
            try:
                path.symlink_to(target)
            except OSError as error:
                raise DocgroveError(
                    f"A link cannot be made in {path.parent}: {error.strerror}. "
                    "Export copies instead. On Windows, links need Developer Mode."
                ) from error
            self._list(path, path.lstat())
        self.files.append(str(path))

    def _list(self, path: Path, status: os.stat_result) -> None:
        if top := next((folder for folder in path.parents if folder in self._with_manifest), None):
            inside = path.relative_to(top).as_posix()
            line = {"path": inside, "size": status.st_size, "modified": status.st_mtime_ns}
            with (top / MARKER).open("a", encoding="ascii") as manifest:
                print(json.dumps(line), file=manifest)


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _give_name(partial: Path, path: Path) -> None:
    try:
        # Unlike renaming, this fails if another program has taken the name meanwhile.
        os.link(partial, path)
    except OSError:
        if os.path.lexists(path):
            raise
        # Memory sticks and many network drives have no hard links.
        partial.rename(path)


class Names:
    """Hands out paths in one folder that clash with nothing there, nor with each other."""

    def __init__(self, folder: Path, reserved: Iterable[str] = ()) -> None:
        self.path = folder
        present = os.listdir(folder) if folder.is_dir() else []
        self._taken = {folded(name) for name in (*present, *reserved)}
        self._tries: Counter[str] = Counter()
        self._room = _LONGEST_PATH - len(str(folder)) - 1

    def file(self, name: str) -> Path:
        suffix = found[0] if (found := _SUFFIX.search(name)) else ""
        return self._free(name.removesuffix(suffix), suffix, max(self._room, _SHORTEST_FILE_NAME))

    def folder(self, name: str) -> Path:
        """Takes at most a third of what is left of the path, to leave room for what it holds."""
        room = min(max(self._room // 3, _SHORTEST_FOLDER_NAME), _LONGEST_FOLDER_NAME)
        return self._free(name, "", room)

    def _free(self, stem: str, suffix: str, room: int) -> Path:
        name = _safe(stem, suffix, room)
        wanted = folded(name)
        while folded(name) in self._taken:
            self._tries[wanted] += 1
            name = _safe(stem, f" ({self._tries[wanted] + 1}){suffix}", room)
        self._taken.add(folded(name))
        return self.path / name


def folder_name(label: str) -> str:
    return _safe(label, "", _LONGEST_FOLDER_NAME)


def _safe(stem: str, ending: str, room: int) -> str:
    stem = _UNSAFE.sub("_", " ".join(unicodedata.normalize("NFC", stem).split())).lstrip(". ")
    # One place is kept for the "_" that follows a reserved name such as CON.
    most = min(room, _MOST_NAME_BYTES) - len(ending) - 1
    stem = stem[:most].encode()[: _MOST_NAME_BYTES - len(ending) - 1].decode(errors="ignore")
    stem = stem.rstrip(". ") or "Untitled"
    # Windows reads only as far as the first dot when it looks for a device's name.
    first = stem.partition(".")[0].rstrip()
    return sanitize_filename(first, "_") + stem.removeprefix(first) + ending


def folded(name: str) -> str:
    """The same for names that a file system may take for one another."""
    return unicodedata.normalize("NFD", name.upper().casefold())
