"""The list of an index's files, as JSON: Whoosh's own table of contents is a pickle."""

import fnmatch
import json
import os
import zlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.store.folder import INDEX, flush

# Raise it when the same documents would give other bytes: every index is then written again.
_VERSION = 1
# Raise it when Whoosh's schema changes: only the table of contents is then written again.
SCHEMA_VERSION = 3
_PATTERN = "manifest-*.json"


class IndexUnusable(DocgroveError):
    """The index is missing or damaged. `update_index` will write it again."""

    def __init__(self, message: str = "The search index has to be rebuilt.") -> None:
        super().__init__(message)


def index_folder(library: Path) -> Path:
    return library / INDEX


@dataclass(frozen=True, slots=True)
class Seal:
    """Tells whether a file is as it was written, and reads it only if it has been touched."""

    name: str
    checksum: int
    stamp: tuple[int, ...]

    @classmethod
    def of(cls, path: Path) -> Self:
        stamp = _stamp(path)
        return cls(path.name, _checksum(path, stamp), stamp)

    def renewed(self, folder: Path) -> Self | None:
        """The seal of the file as it stands, or None if it is gone or has other bytes."""
        path = folder / self.name
        try:
            now = self if _stamp(path) == self.stamp else self.of(path)
        except OSError:
            return None
        return now if now.checksum == self.checksum else None


@lru_cache(maxsize=1024)
def _checksum(path: Path, stamp: tuple[int, ...]) -> int:
    """Remembered for as long as the stamp holds, so a copied library is read through only once."""
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum


def _stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass(frozen=True, slots=True)
class SegmentFile:
    """A segment: some documents in one file, which is never changed."""

    seal: Seal
    documents: int
    tokens: int
    terms: int
    wide: bool
    # The offset and size of "postings", "terms" and each column.
    parts: dict[str, list[int]]
    deleted: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Manifest:
    generation: int
    segments: tuple[SegmentFile, ...]
    # Whoosh's table of contents.
    contents: Seal
    # The `Documents.state` when the index held all of its documents. Empty while some are missing.
    state: tuple[int, ...]
    schema: int = SCHEMA_VERSION

    @property
    def name(self) -> str:
        # A new name each time, because Windows cannot replace a file that is being read.
        return _PATTERN.replace("*", f"{self.generation:010}")

    @property
    def seals(self) -> list[Seal]:
        return [self.contents, *(segment.seal for segment in self.segments)]

    def is_sound(self, folder: Path) -> bool:
        return all(seal.renewed(folder) for seal in self.seals)

    def save(self, folder: Path) -> None:
        body = json.dumps(self, default=lambda it: {key: getattr(it, key) for key in it.__slots__})
        partial = folder / "manifest.part"
        with partial.open("wb") as file:
            file.write(json.dumps({"check": _check(body), "manifest": body}).encode())
            flush(file)
        partial.replace(folder / self.name)


def read_manifest(folder: Path) -> Manifest | None:
    """The newest one. None if it is missing, damaged or of another version."""
    try:
        return _parsed((folder / max(fnmatch.filter(os.listdir(folder), _PATTERN))).read_bytes())
    except (OSError, ValueError, LookupError, TypeError):
        return None


@lru_cache(maxsize=4)
def _parsed(data: bytes) -> Manifest | None:
    wrapper = json.loads(data)
    if wrapper["check"] != _check(wrapper["manifest"]):
        return None
    body = json.loads(wrapper["manifest"])
    segments = tuple(
        SegmentFile(**each | {"seal": _seal(**each["seal"]), "deleted": tuple(each["deleted"])})
        for each in body["segments"]
    )
    contents, state = _seal(**body["contents"]), tuple(body["state"])
    return Manifest(body["generation"], segments, contents, state, body.get("schema", 1))


def discard_manifest(folder: Path) -> None:
    """Makes the next update write the whole index again."""
    for path in folder.glob(_PATTERN):
        path.unlink(missing_ok=True)


def _check(body: str) -> int:
    return zlib.crc32(f"{_VERSION}{body}".encode())


def _seal(name: str, checksum: int, stamp: list[int]) -> Seal:
    return Seal(Path(name).name, checksum, tuple(stamp))
