"""Lists the files of a source, and those that a rule leaves out, without opening any."""

import json
import os
import stat
from collections.abc import Collection, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass

from docgrove.importers.clutter import MARKER, Rule, file_rule, folder_rule, matches
from docgrove.importers.document import Options

_IN_THE_CLOUD = "no text on this disk: the file is in the cloud, and was not downloaded"
# FILE_ATTRIBUTE_OFFLINE, _RECALL_ON_OPEN and _RECALL_ON_DATA_ACCESS; macOS's SF_DATALESS.
_WINDOWS_PLACEHOLDER = 0x1000 | 0x40000 | 0x400000
_MACOS_PLACEHOLDER = 0x40000000
# IO_REPARSE_TAG_MOUNT_POINT, which Python does not count as a symbolic link.
_WINDOWS_JUNCTION = 0xA0000003

# Names and sizes, so that an exported file is still known after a move.
_Exported = frozenset[tuple[str, int]]


@dataclass(frozen=True, slots=True)
class Found:
    path: str
    size: int
    stamp: int


@dataclass(frozen=True, slots=True)
class Unreachable:
    """A file or folder that cannot be read now, or that the `Rule` in `reason` leaves out."""

    path: str
    reason: str


def walk(
    root: str, *, options: Options, avoid: Collection[str] = ()
) -> Iterator[Found | Unreachable]:
    """Yield the files under `root`, or `root` itself, in the order of their names.

    No rule applies to `root`, and nothing is said of the paths in `avoid`. No link is followed:
    what it leads to either has a path of its own in a source, or was not asked for.
    """
    try:
        status = os.stat(root)
        if stat.S_ISDIR(status.st_mode):
            yield from _Walk(root, options, avoid).run()
        else:
            yield _file(root, status)
    except OSError as error:
        yield Unreachable(root, access_reason(error))


def stamp(status: os.stat_result) -> int:
    """Changes with a file, also if its time of modification is set back. Fits in 63 bits."""
    return (status.st_mtime_ns + status.st_ctime_ns) % (9 * 10**18)


def access_reason(error: OSError) -> str:
    return f"cannot be opened, or is damaged: {(error.strerror or str(error)).lower()}"


class _Walk:
    def __init__(self, root: str, options: Options, avoid: Collection[str]) -> None:
        self._root = root
        self._options = options
        self._avoid = avoid
        self._folders: list[tuple[str, list[str], _Exported]] = []

    def run(self) -> Iterator[Found | Unreachable]:
        self._folders.append((self._root, os.listdir(self._root), frozenset()))
        while self._folders:
            folder, names, exported = self._folders.pop()
            siblings, waiting = {name.lower() for name in names}, len(self._folders)
            for name in sorted(names):
                path = os.path.join(folder, name)
                try:
                    if path not in self._avoid and (item := self._visit(path, siblings, exported)):
                        yield item
                except OSError as error:
                    yield Unreachable(path, access_reason(error))
            self._folders[waiting:] = reversed(self._folders[waiting:])

    def _visit(
        self, path: str, siblings: Set[str], exported: _Exported
    ) -> Found | Unreachable | None:
        folder, name = os.path.split(path)
        # Not `DirEntry.stat`, which on Windows gives the old size of a file that is open.
        status = os.lstat(path)
        if name.startswith(".") and name.endswith(".icloud"):
            real = os.path.join(folder, name[1:].removesuffix(".icloud"))
            return Unreachable(real, _IN_THE_CLOUD)
        if name == MARKER or (name, status.st_size) in exported:
            return Unreachable(path, Rule.EXPORT)
        if matches(path[len(self._root) :], self._options.leave_out):
            return Unreachable(path, Rule.PATTERN)
        if (
            stat.S_ISLNK(status.st_mode)
            or getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION
        ):
            os.stat(path)  # A link that leads nowhere is skipped, with the reason.
            return Unreachable(path, Rule.LINK)
        if (
            getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
            or getattr(status, "st_flags", 0) & stat.UF_HIDDEN
        ):
            return Unreachable(path, Rule.HIDDEN)
        if stat.S_ISDIR(status.st_mode):
            return self._enter(path, siblings, exported)
        rule = file_rule(name, folder, siblings, self._options)
        return Unreachable(path, rule) if rule else _file(path, status)

    def _enter(self, path: str, siblings: Set[str], exported: _Exported) -> Unreachable | None:
        name = os.path.basename(path)
        try:
            names = os.listdir(path)
        except OSError:
            if rule := folder_rule(name, siblings, frozenset(), self._options):
                return Unreachable(path, rule)
            raise
        if MARKER in names and not (exported := _manifest(os.path.join(path, MARKER))):
            return Unreachable(path, Rule.EXPORT)
        if names and (rule := folder_rule(name, siblings, {*map(str.lower, names)}, self._options)):
            return Unreachable(path, rule)
        self._folders.append((path, names, exported))
        return None


def _manifest(marker: str) -> _Exported:
    files = set()
    with open(marker, "rb") as lines:
        for line in lines:
            with suppress(ValueError, LookupError, TypeError, AttributeError):  # After a kill.
                entry = json.loads(line)
                if entry.get("export") in ("maildir", "mbox"):
                    break
                files.add((entry["path"].rpartition("/")[2], entry["size"]))
    return frozenset(files)


def _file(path: str, status: os.stat_result) -> Found | Unreachable:
    if (
        getattr(status, "st_file_attributes", 0) & _WINDOWS_PLACEHOLDER
        or getattr(status, "st_flags", 0) & _MACOS_PLACEHOLDER
    ):
        return Unreachable(path, _IN_THE_CLOUD)
    if not stat.S_ISREG(status.st_mode):
        return Unreachable(path, Rule.SYSTEM)
    return Found(path, status.st_size, stamp(status))
