"""The export as a folder for each group, with a copy of each document or a link to it."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from docgrove.engine.export.contents import Contents, Item
from docgrove.engine.export.manifest import Origin
from docgrove.engine.export.names import Names
from docgrove.engine.export.output import Output, chunks_of
from docgrove.engine.records import Entry, Group, Skipped
from docgrove.importers.mail.maildir import MESSAGE_FOLDERS

# The kind of the manifest in a group's folder, where the destination itself has none.
_GROUP = "group"
_LINK = "link"


class _Copy(NamedTuple):
    """One that is to be made."""

    names: Names
    origin: Origin
    # The earlier one that it supersedes.
    before: Path | None


def write_folders(contents: Contents, destination: Path, output: Output, links: bool) -> None:
    placed = list(_placed(contents, _Folders(destination, output)))
    earlier = _Earlier(output, {(item.path, item.part) for item, _ in placed})
    # A message in a mailbox, or an attachment, has no file of its own to copy or link to.
    parts: dict[Item, _Copy] = {}
    for item, names in contents.counted(placed):
        origin = _origin(contents, item, links)
        before = earlier.take(origin)
        if before and _serves(before, origin, names, output):
            output.keep(before, origin)
        elif _has_file(item):
            _write_file(contents, item, _Copy(names, origin, before), output)
        else:
            parts[item] = _Copy(names, origin, before)
    for item, name, data in contents.originals(parts):
        shown = name
        if isinstance(item, Entry) and item.format == "email":
            shown = f"{item.title}.eml"
        copy = parts[item]
        path, replacing = _target(copy, shown, output)
        output.write(path, [data], origin=copy.origin, replacing=replacing)
        _retire(copy.before if path != copy.before else None, output)
    if contents.is_whole_library:
        for path in earlier.left_over():
            _retire(path, output)


class _Earlier:
    """The files of the last export, each to be taken by the document that it is a copy of."""

    def __init__(self, output: Output, places: set[tuple[str, str | None]]) -> None:
        self._output = output
        for path in [path for path in output.earlier if not os.path.lexists(path)]:
            output.forget(path)
        self._untaken = {path: written.origin for path, written in output.earlier.items()}
        self._by_place = {(one.source, one.part): path for path, one in self._untaken.items()}
        self._moved = defaultdict(list)
        for path, one in self._untaken.items():
            if one.digests and (one.source, one.part) not in places:
                self._moved[one.digests[0]].append(path)

    def take(self, origin: Origin) -> Path | None:
        path = self._by_place.get((origin.source, origin.part))
        if path in self._untaken and not _continues(self._untaken[path], origin):
            path = None
        if not path and origin.digests and (moved := self._moved.get(origin.digests[0])):
            path = moved.pop()
        return path if path and self._untaken.pop(path, None) else None

    def left_over(self) -> Iterator[Path]:
        """Of documents that have left the library. What may be the last copy is not among them."""
        for path, one in self._untaken.items():
            is_spare = one.version == _LINK or (
                not one.part and _version(one.source) == one.version
            )
            if is_spare and self._output.is_of_this_library(path):
                yield path


class _Folders:
    """Makes folders in the destination, and gives the names that are free in each."""

    def __init__(self, destination: Path, output: Output) -> None:
        self._output = output
        # A folder that was there before may be a source, so only what is made in it is marked.
        self._shared = destination.exists() and not output.resume(destination)
        if self._shared:
            ours = {path for path in destination.iterdir() if output.resume(path, kind=_GROUP)}
            self.top = Names(destination, reusable=ours.__contains__)
        else:
            output.mark(destination)
            self.top = Names(destination, reusable=_is_folder)

    def new(self, above: Names, label: str) -> Names:
        path = above.folder(label)
        if above is self.top and self._shared:
            self._output.mark(path, kind=_GROUP)
        self._output.folder(path)
        return Names(path, reusable=_is_folder)

    def of(
        self, groups: Sequence[Group], above: Names | None = None
    ) -> Iterator[tuple[Group, Names]]:
        for group in groups:
            if group.size:
                names = self.new(above or self.top, group.label)
                yield from self.of(group.children, names)
                yield group, names


def _continues(was: Origin, now: Origin) -> bool:
    """A name such as "scan.pdf" is used again, and the export may hold the last of the old one."""
    return was.document == now.document or was.version == now.version


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _placed(contents: Contents, folders: _Folders) -> Iterator[tuple[Item, Names]]:
    """Documents go by their groups. The other files keep the folders that they had."""
    for group, names in folders.of(contents.groups):
        yield from ((entry, names) for entry in contents.entries(group) if contents.take(entry))

    @cache
    def folder(*labels: str) -> Names:
        return folders.new(folder(*labels[:-1]), labels[-1]) if labels else folders.top

    for item in filter(contents.take, contents.other_files()):
        path = Path(item.path)
        source = next((up for up in path.parents if str(up) in contents.sources), path.parent)
        kind = "Skipped files" if isinstance(item, Skipped) else "Pictures"
        yield item, folder(kind, *path.parent.relative_to(source).parts)


def _has_file(item: Item) -> bool:
    """One in a Maildir has a name that says nothing, and that changes with its flags."""
    is_mail = isinstance(item, Entry) and item.format == "email"
    return item.part is None and not (is_mail and Path(item.path).parent.name in MESSAGE_FOLDERS)


def _origin(contents: Contents, item: Item, links: bool) -> Origin:
    id_, digests = (item.id, contents.digests(item)) if isinstance(item, Entry) else (0, [])
    if _has_file(item):
        return Origin(item.path, None, id_, digests, _LINK if links else _version(item.path))
    return Origin(
        item.path, item.part, id_, digests, digests[0] if digests else _version(item.path)
    )


def _version(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError:
        return "gone"
    return f"{status.st_size} {status.st_mtime_ns}"


def _serves(before: Path, origin: Origin, names: Names, output: Output) -> bool:
    """A copy that the user has edited stays where it is, until the original changes too."""
    was = output.earlier[before].origin
    if was.version != origin.version:
        return False
    if not output.is_untouched(before):
        return True
    if origin.version == _LINK and was.source != origin.source:
        return False
    return before.parent == names.path and not _is_renamed(was, origin)


def _is_renamed(was: Origin, now: Origin) -> bool:
    """What is not copied as a file has its digest for a version, and is named by its content."""
    names = {os.path.basename(one.source) for one in (was, now)}
    return now.version not in now.digests and not now.part and len(names) > 1


def _target(copy: _Copy, name: str, output: Output) -> tuple[Path, bool]:
    """With whether it is the earlier copy, which is then replaced."""
    before = copy.before
    if (
        before
        and before.parent == copy.names.path
        and output.is_untouched(before)
        and not _is_renamed(output.earlier[before].origin, copy.origin)
    ):
        return before, True
    return copy.names.file(name), False


def _write_file(contents: Contents, item: Item, copy: _Copy, output: Output) -> None:
    source, before = Path(item.path), copy.before
    if not os.path.isfile(source):
        contents.skip(item, f"{source} is no longer there.")
        return
    try:
        source.open("rb").close()
    except OSError as error:
        contents.skip(item, f"{source} cannot be read: {error.strerror}.")
        return
    path, replacing = _target(copy, source.name, output)
    if copy.origin.version == _LINK:
        output.link(path, copy.origin, replacing=replacing)
    else:
        modified = source.stat().st_mtime
        output.write(path, chunks_of(source), modified, copy.origin, replacing=replacing)
    if path != before:
        _retire(before, output)


def _retire(path: Path | None, output: Output) -> None:
    if path and output.is_untouched(path):
        output.remove(path)
    elif path:
        output.forget(path)
