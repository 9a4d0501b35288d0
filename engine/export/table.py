"""A CSV table with a row for each document."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator

from docgrove.engine.export.contents import Contents

# The byte order mark tells Excel the encoding, and the first head tells Docgrove its own export.
_HEADS = "\ufeffDocgrove group,Title,From,To,Date,Type,Path,Part,Id\r\n"


def table(contents: Contents) -> Iterator[str]:
    yield _HEADS
    for section in contents.sections():
        group = " > ".join(section.labels)
        for entry in contents.entries(section.group):
            people = "; ".join(entry.authors), "; ".join(entry.recipients)
            details = entry.date or "", entry.format, entry.path, entry.part or "", str(entry.id)
            yield _row((group, entry.title, *people, *details))


def _row(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(_as_text, cells))
    return line.getvalue()


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    first = unicodedata.normalize("NFKC", cell.lstrip()[:1])
    return f"'{cell}" if first in ("=", "+", "-", "@") else cell
