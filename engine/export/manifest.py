"""The list of what an export wrote, by which the next one to that place brings it up to date.

It is a file of JSON lines: a heading, and then a line for each file as it is written, so that it
holds after a kill. Of two lines for one path, the later counts.
"""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from docgrove.importers.clutter import MARKER


@dataclass(frozen=True, slots=True)
class Origin:
    """What a file is a copy of."""

    source: str = ""
    part: str | None = None
    document: int = 0
    # Of the document's content, by which it is known again after a move.
    digests: list[str] = field(default_factory=list)
    # Differs if the copy would.
    version: str = ""
    # In an mbox, the length and the digests of each message. A length of 0 is no longer known.
    messages: list[tuple[int, list[str]]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Written:
    size: int
    modified: int
    origin: Origin


class Manifest:
    """Lies in `folder`, and lists paths under `base`."""

    def __init__(self, folder: Path, base: Path, kind: str, library: str) -> None:
        self.path = folder / MARKER
        self.base = base
        self.kind = kind
        # The one that made the first export.
        self.library = library
        self.files: dict[Path, Written] = {}

    def load(self) -> bool:
        """False if there is none of that kind."""
        try:
            heading, *lines = self.path.read_bytes().splitlines()
            if (told := json.loads(heading))["export"] != self.kind:
                return False
            self.library = told["library"]
        except (OSError, ValueError, LookupError, TypeError):
            return False
        for line in lines:
            with suppress(ValueError, LookupError, TypeError):  # An export may have been killed.
                told = json.loads(line)
                path = Path(os.path.normpath(self.base / told.pop("path")))
                written = Written(told.pop("size"), told.pop("modified"), Origin(**told))
                if self.base in path.parents:
                    self.files.pop(path, None)
                    self.files[path] = written
        return True

    def append(self, path: Path) -> None:
        with self.path.open("ab") as file:
            file.write(self._line(path))

    def content(self) -> bytes:
        heading = json.dumps({"export": self.kind, "library": self.library}).encode()
        return b"".join([heading, b"\n", *map(self._line, self.files)])

    def _line(self, path: Path) -> bytes:
        written, inside = self.files[path], path.relative_to(self.base).as_posix()
        line = {"path": inside, "size": written.size, "modified": written.modified}
        line |= {name: value for name, value in asdict(written.origin).items() if value}
        return json.dumps(line).encode() + b"\n"
