"""An account on a local Dovecot, against the same mail as a Maildir.

python -m benchmarks.imap [MESSAGES]
"""

import os
import re
import resource
import shutil
import statistics
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.harness import corpus, docgrove, files_of, print_table, scratch, seconds
from tests.dovecot import HOST, PASSWORD, Dovecot, why_not

_FOLDERS = ["", *(f".Folder{number}" for number in range(9))]
_REPEATS = 5


def write_maildir(root: Path, count: int) -> None:
    """The public mail, as often as it takes. Each time round it is made other mail."""
    originals = [path.read_bytes() for path in files_of(corpus("mail"))]
    for folder in _FOLDERS:
        for part in ("cur", "new", "tmp"):
            (root / folder / part).mkdir(parents=True)
    for number, original, folder in zip(range(count), cycle(originals), cycle(_FOLDERS)):
        turn = number // len(originals)
        content = re.sub(rb"\AFrom .*\n", b"", original)
        content = re.sub(
            rb"(?im)^(message-id|in-reply-to|references):\s*<", rb"\1: <%d." % turn, content
        )
        content = content.replace(b"\n\n", b"\n\nRound %d.\n" % turn, 1)
        # With the sizes that Dovecot itself notes in the name of what it delivers.
        sizes = len(content), len(content) + content.count(b"\n")
        name = "{}.bench,S={},W={}:2,S".format(10**9 + number, *sizes)
        (root / folder / "cur" / name).write_bytes(content)


def timed(job: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of CPU in the command and its workers."""

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = cpu()
    return seconds(job), cpu() - before


def main(count: int) -> None:
    if reason := why_not():
        sys.exit(f"{reason}.")
    with scratch() as folder, closing(Dovecot()) as server:
        os.environ["XDG_CONFIG_HOME"] = str(folder / "settings")
        write_maildir(folder / "maildir", count)
        server.hand_over(shutil.copytree(folder / "maildir", server.folder / "mail" / "ana").parent)
        (folder / "password").write_text(PASSWORD, encoding="utf-8")
        login = "--password-command", f"cat {folder / 'password'}", "--ca-file", server.ca_file
        sources = {
            "Maildir": [folder / "maildir"],
            "IMAP": [f"imaps://ana@{HOST}:{server.port}", *login],
        }
        rows = []
        for name, source in sources.items():
            run = partial(docgrove, folder / f"{name} library")
            first = timed(partial(run, "add", *source))
            again = [timed(partial(run, "sync")) for _ in range(_REPEATS)]
            medians = map(statistics.median, zip(*again, strict=True))
            rows.append((name, run("status")["documents"], *first, *medians))
        print_table(("source", "documents", "first sync, s", "CPU", "nothing new, s", "CPU"), rows)
        print(f"\nThe first sync of the account takes {rows[1][2] / rows[0][2]:.2f} times as long.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20_000)
