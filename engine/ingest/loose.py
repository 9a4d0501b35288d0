"""Reads files for one use, with no library."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from docgrove.engine.ingest.importing import import_paths
from docgrove.engine.records import Entry, Skipped
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.store import Store
from docgrove.engine.text.corpus import Corpus


@dataclass(frozen=True, slots=True)
class Loose:
    store: Store
    corpus: Corpus
    # One for each row of the corpus.
    entries: list[Entry]
    skipped: tuple[Skipped, ...]


def read_loose(paths: Sequence[str | Path], progress: Progress | None = None) -> Loose:
    store = Store(None)
    change = import_paths(store, paths, progress)
    corpus = load_corpus(store)
    return Loose(store, corpus, store.documents.entries(corpus.ids), change.skipped)
