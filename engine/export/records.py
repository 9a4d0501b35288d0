"""What can be exported, and what came of it."""

from dataclasses import dataclass

from docgrove.engine.records import Skipped

KINDS = ("folders", "maildir", "mbox", "html", "csv")


@dataclass(frozen=True, slots=True)
class Exported:
    # Absolute paths of the files that were written or, in a dry run, would be.
    files: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
