"""Names that the index lacks: those of folders, and of files and attachments that were not read.

They come from the store, because a file can be moved without being read again.
"""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np

from docgrove.engine.records import Skipped
from docgrove.engine.search.index.layout import Field
from docgrove.engine.search.query import AllOf, AnyOf, Filter, Node, Not, Phrase
from docgrove.engine.search.snippets import FoldedText
from docgrove.engine.store import names
from docgrove.engine.store.store import Store

# With a word in it, so that no phrase runs from one name into the next.
_BETWEEN = " ǂ "
_LETTERS = re.compile(r"[^\W\d_]{3,}")


class Names:
    def __init__(self, store: Store) -> None:
        with store.db.reading():
            self._sources = [source.path for source in store.sources.all()]
            self._unread = names.unread_files(store.db)
            folders = names.folders(store.db)
            attachments = names.unread_attachments(store.db)
        named = [(self._below_source(folder), ids) for folder, ids in folders.items()]
        named += [(name, [id_]) for name, id_ in attachments]
        self._documents = [ids for _, ids in named]
        self._of_documents = _Lines([name for name, _ in named])
        self._of_unread = _Lines([self._below_source(file.path) for file in self._unread])

    @cached_property
    def words(self) -> str:
        """One a line."""
        text = self._of_documents.text + self._of_unread.text
        return "\n".join(sorted(set(_LETTERS.findall(text))))

    def documents(self, phrase: Phrase) -> list[int]:
        """Those in a folder, or with an attachment, that has the phrase in its name."""
        return [id_ for line in self._of_documents.having(phrase) for id_ in self._documents[line]]

    def unread(self, node: Node) -> list[Skipped]:
        """The files that fit by name alone."""
        return [self._unread[line] for line in sorted(self._fitting(node))]

    def _fitting(self, node: Node) -> set[int]:
        match node:
            case Phrase(fields=fields) if Field.NAME in fields:
                return self._of_unread.having(node)
            case Phrase((extension,), (Field.FORMAT,)) | Filter("extension", extension):
                ending = f".{extension.lstrip('*.').lower()}"
                paths = (file.path.lower() for file in self._unread)
                return {line for line, path in enumerate(paths) if path.endswith(ending)}
            case AnyOf(parts):
                return set().union(*map(self._fitting, parts))
            case AllOf(parts):
                wanted = [self._fitting(part) for part in parts if not isinstance(part, Not)]
                unwanted = [self._fitting(part.part) for part in parts if isinstance(part, Not)]
                return set.intersection(*wanted).difference(*unwanted) if wanted else set()
        return set()

    def _below_source(self, path: str) -> str:
        """A source's own name counts only beside other sources: else every document has it."""
        for source in self._sources:
            if path == source:
                return os.path.basename(path)
            if path.startswith(os.path.join(source, "")):
                return path[len(os.path.dirname(source) if self._sources[1:] else source) :]
        return ""


class _Lines:
    def __init__(self, lines: Sequence[str]) -> None:
        self.text = _BETWEEN.join(lines)
        self._folded = FoldedText(self.text)
        self._ends = np.array([*accumulate(len(line) + len(_BETWEEN) for line in lines)])

    def having(self, phrase: Phrase) -> set[int]:
        starts = [start for start, _ in self._folded.hits(phrase)]
        return set(self._ends.searchsorted(starts, "right").tolist()) if starts else set()
