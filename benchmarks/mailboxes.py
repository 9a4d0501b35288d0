"""Adds public mail that lies in one mailbox, and the same with each message in two.

python -m benchmarks.mailboxes
"""

import mailbox
import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.harness import corpus, docgrove, files_of, print_table, scratch


def write_mailboxes(folder: Path, twice: bool) -> int:
    """Thunderbird's inbox, and a Maildir to which a server has added its own headers."""
    messages = [path.read_bytes() for path in files_of(corpus("mail"))]
    with closing(mailbox.mbox(folder / "Inbox")) as inbox:
        for number, raw in enumerate(messages):
            bare = raw.partition(b"\n")[2] if raw.startswith(b"From ") else raw
            inbox.add(b"X-Mozilla-Status: 000%d\n" % (0, 1, 1, 5)[number % 4] + bare)
            if twice:
                copy = folder / "Archive" / "cur" / f"{number}!2,"
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(b"Received: by archive\n" + bare.replace(b"\n", b"\r\n"))
    return len(messages)


def rows() -> Iterator[tuple[object, ...]]:
    for twice in (False, True):
        with scratch() as folder, scratch() as library:
            written = write_mailboxes(folder, twice)
            before = os.times()
            added = docgrove(library, "add", folder)["added"]
            seconds = sum(os.times()[2:4]) - sum(before[2:4])
            counts = (docgrove(library, "search", q)["total"] for q in ("type:mail", "is:unread"))
            yield "two" if twice else "one", written, added, *counts, seconds


if __name__ == "__main__":
    heads = "mailboxes", "messages", "documents", "of them mail", "unread", "CPU seconds"
    print_table(heads, rows())
