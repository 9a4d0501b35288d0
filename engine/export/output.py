"""The only code of an export that changes the disk."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from docgrove.engine.export.manifest import Manifest, Origin, Written
from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.store.folder import create_private, flush, partial_name
from docgrove.importers.clutter import MARKER

_CHUNK_BYTES = 1 << 20


class Output:
    """Changes only files that an earlier export wrote. In a dry run it notes what it would do.

    All that it makes is the user's alone, since a source may be private by any folder above it.
    """

    def __init__(self, *, dry_run: bool, kind: str = "", library: str = "") -> None:
        self.dry_run = dry_run
        self._kind = kind
        self._library = library
        self._manifests: dict[Path, Manifest] = {}
        self._emptied: set[Path] = set()
        # All that the manifests list, kept up to date.
        self.earlier: dict[Path, Written] = {}
        self.files: dict[str, None] = {}
        self.removed: list[str] = []
        # The number of documents that an earlier export holds as they should be.
        self.unchanged = 0

    def resume(self, folder: Path, base: Path | None = None, kind: str = "") -> bool:
        """Takes over the earlier export that has its manifest in that folder, if there is one."""
        manifest = Manifest(folder, base or folder, kind or self._kind, self._library)
        if found := manifest.load():
            self._manifests[manifest.base] = manifest
            self.earlier |= manifest.files
        return found

    def mark(self, folder: Path, base: Path | None = None, kind: str = "") -> None:
        """Starts a manifest, unless one was resumed. No library reads what it lists."""
        if (base or folder) not in self._manifests:
            manifest = Manifest(folder, base or folder, kind or self._kind, self._library)
            self._manifests[manifest.base] = manifest
            self.folder(folder)
            self.note(manifest.path, manifest.content())

    def exclude(self, folder: Path) -> None:
        """No library reads anything in it."""
        self.note(folder / MARKER, b"")

    def folder(self, path: Path) -> None:
        if not self.dry_run:
            path.mkdir(0o700, parents=True, exist_ok=True)

    def is_untouched(self, path: Path) -> bool:
        """Whether it is still as an export wrote it."""
        written = self.earlier.get(path)
        if not written or size_and_time(path) != (written.size, written.modified):
            return False
        # Through a link to a folder, it could be anyone's file.
        base = self._manifest_of(path).base
        return not any(up.is_symlink() for up in path.parents if base in up.parents)

    def is_of_this_library(self, path: Path) -> bool:
        return self._manifest_of(path).library == self._library

    def write(
        self,
        path: Path,
        chunks: Iterable[bytes],
        modified: float | None = None,
        origin: Origin | None = None,
        *,
        replacing: bool = False,
    ) -> None:
        """The file gets its name only once it is whole."""
        if not self.dry_run:
            _write(path, chunks, modified, replacing)
        self._record(path, origin)

    def link(self, path: Path, origin: Origin, *, replacing: bool) -> None:
        if not self.dry_run:
            made = path.with_name(partial_name()) if replacing else path
            try:
                made.symlink_to(origin.source)
            except OSError as error:
                raise DocgroveError(
                    f"A link cannot be made in {path.parent}: {error.strerror}. "
                    "Export copies instead. On Windows, links need Developer Mode."
                ) from error
            made.replace(path)
        self._record(path, origin)

    def note(self, path: Path, content: bytes) -> None:
        """A file that only programs need. One that is there already stays."""
        if not (self.dry_run or os.path.lexists(path)):
            _write(path, [content], None, replacing=False)

    def keep(self, path: Path, origin: Origin) -> None:
        self.earlier[path] = replace(self.earlier[path], origin=origin)
        self._manifest_of(path).files[path] = self.earlier[path]
        self.unchanged += 1

    def move(self, path: Path, target: Path) -> None:
        if not self.dry_run:
            _give_name(path, target)
            path.unlink(missing_ok=True)
        self._record(target, self.earlier[path].origin)
        self.forget(path)
        self.removed.append(str(path))

    def remove(self, path: Path) -> None:
        """With the folders that this leaves empty."""
        base = self._manifest_of(path).base
        self.forget(path)
        self.files.pop(str(path), None)
        self.removed.append(str(path))
        if not self.dry_run:
            path.unlink()
            self._emptied.update(up for up in path.parents if base in up.parents)

    def remove_if_empty(self, folder: Path) -> None:
        """Empty folders and a marker in it do not count."""
        if not self.dry_run and folder.is_dir() and not folder.is_symlink():
            inside = [path for path in folder.iterdir() if path.name != MARKER]
            if all(path.is_dir() and not os.listdir(path) for path in inside):
                shutil.rmtree(folder)

    def forget(self, path: Path) -> None:
        """It is the user's from now on."""
        del self.earlier[path], self._manifest_of(path).files[path]

    def finish(self) -> None:
        """Drops from the manifests what no longer holds."""
        if self.dry_run:
            return
        for folder in sorted(self._emptied, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        for manifest in self._manifests.values():
            if manifest.kind == self._kind or os.listdir(manifest.base) != [MARKER]:
                _write(manifest.path, [manifest.content()], None, replacing=True)
            else:
                self.remove_if_empty(manifest.base)

    def _manifest_of(self, path: Path) -> Manifest:
        return next(self._manifests[up] for up in path.parents if up in self._manifests)

    def _record(self, path: Path, origin: Origin | None) -> None:
        self.files[str(path)] = None
        if origin:
            manifest = self._manifest_of(path)
            size, modified = size_and_time(path) or (0, 0)
            self.earlier[path] = manifest.files[path] = Written(size, modified, origin)
            if not self.dry_run:
                manifest.append(path)


def size_and_time(path: Path) -> tuple[int, int] | None:
    """None if it is not there."""
    try:
        status = path.lstat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def chunks_of(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


def _write(path: Path, chunks: Iterable[bytes], modified: float | None, replacing: bool) -> None:
    partial, before = path.with_name(partial_name()), replacing and size_and_time(path)
    try:
        with create_private(partial) as file:
            file.writelines(chunks)
            if replacing:
                flush(file)
        if modified is not None:
            os.utime(partial, (modified, modified))
        if not replacing:
            _give_name(partial, path)
        elif size_and_time(path) == before:
            partial.replace(path)
        else:
            raise DocgroveError(f"Another program is changing {path}. Close it, and export again.")
    finally:
        partial.unlink(missing_ok=True)


def _give_name(partial: Path, path: Path) -> None:
    try:
        # Unlike renaming, this fails if another program has taken the name meanwhile.
        os.link(partial, path)
    except OSError:
        if os.path.lexists(path):
            raise
        # Memory sticks and many network drives have no hard links.
        partial.rename(path)
