"""Reads what the preview shows of a document. Not for the UI thread."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from docgrove.engine.library.library import Library
from docgrove.engine.records import Entry
from docgrove.gui.preview.pdf import page_shapes
from docgrove.gui.preview.related import Kin, read_relatives
from docgrove.gui.preview.text_view import Passages, join_quoted_lines
from docgrove.gui.scope import Search

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reading:
    entry: Entry
    # As the library holds it.
    text: str
    passages: Passages
    kin: Kin
    # Empty unless it is a PDF whose file can be read now.
    pdf: bytes = b""
    page_shapes: Sequence[float] = ()

    def is_stale(self, library: Library) -> bool:
        """Whether it has been changed, moved or removed since, or its relatives have."""
        document = self.entry.id
        return (
            library.entries([document]) != [self.entry]
            or library.text(document) != self.text
            or read_relatives(library, self.entry) != self.kin
        )


def read_document(library: Library, document: int, search: Search | None) -> Reading | None:
    """None if the library no longer has it."""
    entries = library.entries([document])
    if not entries:
        return None
    entry, stored = entries[0], library.text(document)
    text = join_quoted_lines(stored) if entry.format == "email" else stored
    # The heading already shows the title.
    if not search:
        text = text.removeprefix(f"{entry.title}\n").lstrip("\n") or text
    hits = library.marks(search.query, text, search.results.widened) if search else []
    best = library.best_mark(search.query, text, search.results.widened) if search and hits else 0
    passages = Passages(text, hits, best)
    pages = _read_pages(library, document) if entry.format == "pdf" else (b"", [])
    return Reading(entry, stored, passages, read_relatives(library, entry), *pages)


def _read_pages(library: Library, document: int) -> tuple[bytes, list[float]]:
    try:
        _, content = library.original(document)
        return content, page_shapes(content)
    except Exception:
        # The file may be on an unplugged drive, or damaged since. The stored text stands in.
        log.info("The pages of document %d cannot be shown", document, exc_info=True)
        return b"", []
