"""The exports that hold the documents themselves: a folder, Maildir or mbox for each group."""

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cache, partial
from itertools import chain
from pathlib import Path

from docgrove.engine.export.contents import Contents, Item
from docgrove.engine.export.output import Names, Output
from docgrove.engine.records import Entry, Group, Skipped

_CHUNK_BYTES = 1 << 20
_MAILDIR_PARTS = ("cur", "new", "tmp")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ENVELOPE = re.compile(rb"\AFrom [^:\s][^\n]*\n")
# The "mboxrd" rule, which unlike the older one can be undone exactly.
_FROM_LINE = re.compile(rb"^(?=>*From )", re.MULTILINE)


def write_folders(contents: Contents, destination: Path, output: Output, links: bool) -> None:
    folders = _Folders(destination, output, mail=False)
    # A message in a mailbox, or an attachment, has no file of its own to copy or link to.
    parts: dict[Item, Names] = {}
    for item, names in _placed(contents, folders):
        if item.part is None:
            _write_file(contents, item, names, output, links)
        else:
            parts[item] = names
    for item, name, data in contents.originals(parts):
        shown = name
        if isinstance(item, Entry) and item.format == "email":
            shown = item.title + (Path(name).suffix or ".eml")
        output.write(parts[item].file(shown), [data])


def write_maildirs(contents: Contents, destination: Path, output: Output) -> None:
    homes: dict[Entry, Path] = {}
    for group, names in _Folders(destination, output, mail=True).of(contents.groups):
        for part in _MAILDIR_PARTS:
            output.folder(names.path / part)
        homes |= dict.fromkeys(_messages(contents, group), names.path / "cur")
    for entry, _, message in contents.originals(homes):
        # Mail programs show a file's time as the time when its message arrived.
        sent = max(_sent(entry), _EPOCH).timestamp()
        # The usual ":2," is left off, since Windows allows no colon in a name.
        output.write(homes[entry] / f"{sent:.0f}.{entry.id}.docgrove", [message], sent)


def write_mboxes(contents: Contents, destination: Path, output: Output) -> None:
    """All in one folder, as mail programs disagree on how mailboxes nest."""
    if destination.exists():
        destination = Names(destination).folder("Docgrove mail")
    names = Names(destination)
    output.marked_folder(destination, manifest=False)
    homes: dict[Entry, Path] = {}
    for labels, group in contents.sections():
        homes |= dict.fromkeys(_messages(contents, group), names.file(" - ".join(labels) + ".mbox"))
    # Messages come in the order of their sources, and wait here for their mailbox's turn.
    with tempfile.TemporaryFile(dir=None if output.dry_run else destination) as spool:

        def unspool(start: int, length: int) -> bytes:
            spool.seek(start)
            return spool.read(length)

        spans = defaultdict(list)
        for entry, _, message in contents.originals(homes):
            framed = b"" if output.dry_run else _framed(entry, message)
            spans[homes[entry]].append((spool.tell(), spool.write(framed)))
        for path in dict.fromkeys(homes.values()):
            output.write(path, (unspool(*span) for span in spans[path]))


class _Folders:
    """Makes new folders in the destination, and gives the names that are free in each."""

    def __init__(self, destination: Path, output: Output, *, mail: bool) -> None:
        self._output = output
        self._reserved = _MAILDIR_PARTS if mail else ()
        # A mail program renames what it opens, so a list of the files would not hold.
        self._mark = partial(output.marked_folder, manifest=not mail)
        self.top = Names(destination, self._reserved)
        # A folder that was there before may be a source, so only what is made in it is marked.
        self._existed = destination.exists()
        if not self._existed:
            self._mark(destination)

    def new(self, above: Names, label: str) -> Names:
        path = above.folder(label)
        (self._mark if above is self.top and self._existed else self._output.folder)(path)
        return Names(path, self._reserved)

    def of(
        self, groups: Sequence[Group], above: Names | None = None
    ) -> Iterator[tuple[Group, Names]]:
        for group in groups:
            if group.size:
                names = self.new(above or self.top, group.label)
                yield from self.of(group.children, names)
                yield group, names


def _placed(contents: Contents, folders: _Folders) -> Iterator[tuple[Item, Names]]:
    """Documents go by their groups. The other files keep the folders that they had."""
    for group, names in folders.of(contents.groups):
        yield from ((entry, names) for entry in contents.entries(group) if contents.take(entry))

    @cache
    def folder(*labels: str) -> Names:
        return folders.new(folder(*labels[:-1]), labels[-1]) if labels else folders.top

    for item in filter(contents.take, contents.passengers()):
        path = Path(item.path)
        source = next((up for up in path.parents if str(up) in contents.sources), path.parent)
        kind = "Skipped files" if isinstance(item, Skipped) else "Pictures"
        yield item, folder(kind, *path.parent.relative_to(source).parts)


def _write_file(contents: Contents, item: Item, names: Names, output: Output, links: bool) -> None:
    source = Path(item.path)
    if not os.path.isfile(source):
        contents.skip(item, f"{source} is no longer there.")
        return
    if links:
        output.link(names.file(source.name), item.path)
        return
    try:
        file = source.open("rb")
    except OSError as error:
        contents.skip(item, f"{source} cannot be read: {error.strerror}.")
        return
    with file:
        chunks = chain([b""], iter(partial(file.read, _CHUNK_BYTES), b""))
        output.write(names.file(source.name), chunks, os.fstat(file.fileno()).st_mtime)


def _messages(contents: Contents, group: Group) -> Iterator[Entry]:
    for entry in contents.entries(group):
        if entry.parent in contents.ids:
            continue  # It travels inside its message.
        if entry.format != "email":
            contents.skip(entry, "It is not mail. Export as folders to include it.")
        elif contents.take(entry):
            yield entry


def _framed(entry: Entry, message: bytes) -> bytes:
    body = _FROM_LINE.sub(b">", _ENVELOPE.sub(b"", message))
    ending = b"\n" if body.endswith(b"\n") else b"\n\n"
    return f"From MAILER-DAEMON {_sent(entry).ctime()}\n".encode() + body + ending


def _sent(entry: Entry) -> datetime:
    moment = datetime.fromisoformat(entry.date) if entry.date else _EPOCH
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
