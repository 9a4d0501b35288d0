"""What can be exported, and what came of it."""

from collections import Counter
from dataclasses import dataclass

from docgrove.engine.records import Skipped

KINDS = ("folders", "maildir", "mbox", "html", "csv")
_REASONS_NAMED = 5


@dataclass(frozen=True, slots=True)
class Exported:
    # Absolute paths of the files that were written or, in a dry run, would be.
    files: tuple[str, ...] = ()
    # Documents that could not be exported.
    skipped: tuple[Skipped, ...] = ()
    # In an export of the whole library, whatever else the sources hold that did not go along.
    left_behind: tuple[Skipped, ...] = ()

    def what_stays(self) -> str:
        """A sentence that counts the commonest reasons, or nothing."""
        reasons = Counter(item.reason for item in self.left_behind)
        named = [f"{count:,} × {reason}" for reason, count in reasons.most_common(_REASONS_NAMED)]
        more = "; and others" if len(reasons) > _REASONS_NAMED else ""
        return f"Left behind: {'; '.join(named)}{more}." if named else ""
