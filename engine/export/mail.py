"""A Maildir or an mbox for each group, with every message as it is in its source."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from docgrove.engine.export.contents import Contents
from docgrove.engine.export.folders import group_folders
from docgrove.engine.export.naming import Names
from docgrove.engine.export.output import Output
from docgrove.engine.records import Entry, Group

_MAILDIR_PARTS = ("cur", "new", "tmp")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ENVELOPE = re.compile(rb"\AFrom [^:\s][^\n]*\n")
# The "mboxrd" rule, which unlike the older one can be undone exactly.
_FROM_LINE = re.compile(rb"^(?=>*From )", re.MULTILINE)


def write_maildirs(contents: Contents, destination: Path, output: Output) -> None:
    for group, folder, _ in group_folders(contents, destination, output, _MAILDIR_PARTS):
        for part in _MAILDIR_PARTS:
            output.folder(folder / part)
        for entry, message in _messages(contents, group):
            # Mail programs show a file's time as the time when its message arrived.
            sent = max(_sent(entry), _EPOCH).timestamp()
            # The usual ":2," is left off, since Windows allows no colon in a name.
            output.write(folder / "cur" / f"{sent:.0f}.{entry.id}.docgrove", [message], sent)


def write_mboxes(contents: Contents, destination: Path, output: Output) -> None:
    """All in one folder, as mail programs disagree on how mailboxes nest."""
    if destination.exists():
        destination = Names(destination).folder("Docgrove mail")
    names = Names(destination)
    output.marked_folder(destination)
    for section in contents.sections():
        path = names.file(" - ".join(section.labels) + ".mbox")
        output.write(path, (_framed(*each) for each in _messages(contents, section.group)))


def _messages(contents: Contents, group: Group) -> Iterator[tuple[Entry, bytes]]:
    for entry in contents.entries(group):
        if entry.parent in contents.ids:
            continue  # It travels inside its message.
        if entry.format != "email":
            contents.skip(entry, "It is not mail. Export as folders to include it.")
        elif found := contents.original(entry):
            yield entry, found[1]


def _framed(entry: Entry, message: bytes) -> bytes:
    body = _FROM_LINE.sub(b">", _ENVELOPE.sub(b"", message))
    ending = b"\n" if body.endswith(b"\n") else b"\n\n"
    return f"From MAILER-DAEMON {_sent(entry).ctime()}\n".encode() + body + ending


def _sent(entry: Entry) -> datetime:
    moment = datetime.fromisoformat(entry.date) if entry.date else _EPOCH
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
