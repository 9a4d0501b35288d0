"""The only code of an export that touches the disk."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from docgrove.engine.runtime.errors import DocgroveError
from docgrove.importers.walk import MARKER


class Output:
    """Adds files and never replaces one. In a dry run it only notes what it would add."""

    def __init__(self, *, dry_run: bool) -> None:
        self._dry_run = dry_run
        self.files: list[str] = []

    def folder(self, path: Path) -> None:
        if not self._dry_run:
            path.mkdir(parents=True, exist_ok=True)

    def marked_folder(self, path: Path) -> None:
        """A new folder, which no library will read as a source."""
        if not self._dry_run:
            path.mkdir(parents=True)
            (path / MARKER).touch()

    def write(self, path: Path, chunks: Iterable[bytes], modified: float | None = None) -> None:
        """The file gets its name only once it is whole. With no chunks there is no file."""
        chunks = iter(chunks)
        first = next(chunks, None)
        if first is None:
            return
        if not self._dry_run:
            partial = path.with_name(f"{MARKER}-{secrets.token_hex(4)}.part")
            try:
                with partial.open("xb") as file:
                    file.write(first)
                    file.writelines(chunks)
                if modified is not None:
                    os.utime(partial, (modified, modified))
                _give_name(partial, path)
            finally:
                partial.unlink(missing_ok=True)
        self.files.append(str(path))

    def link(self, path: Path, target: str) -> None:
        if not self._dry_run:
            try:
                path.symlink_to(target)
            except OSError as error:
                raise DocgroveError(
                    f"A link cannot be made in {path.parent}: {error.strerror}. "
                    "Export copies instead. On Windows, links need Developer Mode."
                ) from error
        self.files.append(str(path))


def _give_name(partial: Path, path: Path) -> None:
    try:
        # Unlike renaming, this fails if another program has taken the name meanwhile.
        os.link(partial, path)
    except OSError:
        if os.path.lexists(path):
            raise
        # Memory sticks and many network drives have no hard links.
        partial.rename(path)
