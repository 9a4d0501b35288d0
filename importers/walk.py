"""Lists the files of a source, without opening any."""

import fnmatch
import os
import re
import stat
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from docgrove.importers.clutter import (
    PAGE_FOLDER,
    is_clutter_folder,
    is_spam_or_trash,
    is_wanted_file,
    is_wanted_maildir,
)
from docgrove.importers.document import Options

# A folder that holds a file of this name is a library or an export, and is read only by name.
MARKER = ".docgrove"

_IN_THE_CLOUD = "no text on this disk: the file is in the cloud, and was not downloaded"
# FILE_ATTRIBUTE_OFFLINE, _RECALL_ON_OPEN and _RECALL_ON_DATA_ACCESS; macOS's SF_DATALESS.
_WINDOWS_PLACEHOLDER = 0x1000 | 0x40000 | 0x400000
_MACOS_PLACEHOLDER = 0x40000000


@dataclass(frozen=True, slots=True)
class Found:
    path: str
    size: int
    # Nanoseconds since the epoch.
    modified: int


@dataclass(frozen=True, slots=True)
class Unreachable:
    """A file or folder that is there, but cannot be read now."""

    path: str
    reason: str


def walk(
    root: str, *, leave_out: Sequence[str] = (), avoid: Collection[str] = (), options: Options
) -> Iterator[Found | Unreachable]:
    """Yield the files under `root`, or `root` itself, in the order of their names.

    A pattern of `leave_out` is matched, in any letter case, against the end of each path: a name,
    or some folders and a name. Links are followed, but no folder is entered twice.
    """
    if not os.path.isdir(root):
        yield from _file(root)
        return
    unwanted = _matcher(leave_out)
    entered = {os.path.realpath(folder) for folder in avoid}
    folders, links = [root], list[str]()
    # Links come last, so that a folder which can be reached both ways keeps its own path.
    while folders or links:
        folder = (folders or links).pop()
        real = os.path.realpath(folder)
        if real in entered:
            continue
        entered.add(real)
        try:
            entries = _entries(folder, options, asked_for=folder == root)
        except OSError as error:
            yield Unreachable(folder, access_reason(error))
            continue
        below = []
        for entry in entries:
            if unwanted and unwanted.search(entry.path[len(root) :].replace(os.sep, "/")):
                continue
            if not _is_folder(entry):
                yield from _entry(entry, options)
            elif not entry.is_symlink():
                below.append(entry.path)
            elif not _leads_above(entry.path, root):
                links.append(entry.path)
        folders.extend(reversed(below))


def access_reason(error: OSError) -> str:
    return f"cannot be opened, or is damaged: {(error.strerror or str(error)).lower()}"


def _matcher(patterns: Sequence[str]) -> re.Pattern[str] | None:
    globs = [fnmatch.translate(pattern.replace("\\", "/").strip("/")) for pattern in patterns]
    return re.compile(f"(?:^|/)(?:{'|'.join(globs)})", re.IGNORECASE) if globs else None


def _leads_above(link: str, root: str) -> bool:
    target = os.path.join(os.path.realpath(link), "")
    return os.path.realpath(root).startswith(target)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link that loops.
        return False


def _entries(folder: str, options: Options, *, asked_for: bool) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    names = {entry.name.lower() for entry in entries}
    if MARKER in names and not asked_for:
        return []
    return [entry for entry in entries if not _is_folder(entry) or _wanted(entry, names, options)]


def _wanted(folder: os.DirEntry[str], siblings: set[str], options: Options) -> bool:
    name = folder.name.lower()
    if (page := PAGE_FOLDER.fullmatch(name)) and siblings & {f"{page[1]}.html", f"{page[1]}.htm"}:
        return False
    if name == "tmp" and {"cur", "new"} <= siblings:  # A Maildir's unfinished deliveries.
        return False
    if os.path.isdir(os.path.join(folder.path, "cur")):
        return is_wanted_maildir(name, options)
    if name.endswith((".sbd", ".mbox")) and is_spam_or_trash(name):
        return options.spam_and_trash
    return not is_clutter_folder(name)


def _entry(entry: os.DirEntry[str], options: Options) -> Iterator[Found | Unreachable]:
    name = entry.name
    if name.startswith(".") and name.endswith(".icloud"):
        real = os.path.join(os.path.dirname(entry.path), name[1:].removesuffix(".icloud"))
        yield Unreachable(real, _IN_THE_CLOUD)
    elif is_wanted_file(name, options):
        yield from _file(entry)


def _file(file: os.DirEntry[str] | str) -> Iterator[Found | Unreachable]:
    path = os.fspath(file)
    try:
        status = os.stat(file) if isinstance(file, str) else file.stat()
    except OSError as error:
        yield Unreachable(path, access_reason(error))
        return
    if (
        getattr(status, "st_file_attributes", 0) & _WINDOWS_PLACEHOLDER
        or getattr(status, "st_flags", 0) & _MACOS_PLACEHOLDER
    ):
        yield Unreachable(path, _IN_THE_CLOUD)
    elif stat.S_ISREG(status.st_mode):
        yield Found(path, status.st_size, status.st_mtime_ns)
