"""Keeps the index in line with the store.

Segments are never changed or merged as files. A document is written again from its stored
tokens and marked as deleted where it was, and a segment with nothing left in it is dropped.
"""

import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from docgrove.engine.search.index.layout import COLUMNS, FIELD_ZONES, NARROW_LIMIT, Ints
from docgrove.engine.search.index.manifest import (
    SCHEMA_VERSION,
    Manifest,
    SegmentFile,
    index_folder,
    read_manifest,
)
from docgrove.engine.search.index.reading import read_column
from docgrove.engine.store import folder as folders
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.store import Store

# Bounds the memory that writing takes.
SEGMENT_TOKENS = 4_000_000
# A new segment takes in each old one that is tiny, or at most this many times its own size. So
# the small ones differ in size by that factor, and there are never more than a handful.
_MERGE_FACTOR = 8
_TINY_TOKENS = 100_000
_MOST_DELETED = 1 / 3


def index_is_current(store: Store) -> bool:
    folder = index_folder(store.folder)
    manifest = read_manifest(folder)
    if not manifest or manifest.state != store.documents.state():
        return False
    # Only stock Whoosh reads the schema, so an old one does for a library that cannot be written.
    return (manifest.schema == SCHEMA_VERSION or store.db.read_only) and manifest.is_sound(folder)


def update_index(store: Store, *, compact: bool = False) -> None:
    """Safe to kill: each segment is committed when it is written, and the next call goes on.

    `compact` leaves nothing of deleted documents on the disk.
    """
    store.require_writable()
    with folders.turn(store.folder, folders.INDEX):
        with store.db.reading():
            state, revisions = store.documents.state(), store.documents.revisions()
        index = _Index(index_folder(store.folder), revisions)
        waiting = revisions.keys() - index.documents()
        waiting |= index.in_worn_segments(0 if compact else _MOST_DELETED)
        if waiting:
            sizes = store.documents.token_counts()
            waiting |= index.in_small_segments(sum(sizes.get(id_, 0) for id_ in waiting))
            for number, batch in enumerate(_batches(waiting, sizes)):
                if number:
                    index.commit(state=())
                index.add(store, batch)
        index.commit(state)


def _batches(ids: Collection[int], sizes: Mapping[int, int]) -> Iterator[list[int]]:
    batch: list[int] = []
    tokens = 0
    for id_ in sorted(ids):
        size = sizes.get(id_, 0)
        if batch and (tokens + size > SEGMENT_TOKENS or len(batch) == NARROW_LIMIT):
            yield batch
            batch, tokens = [], 0
        batch.append(id_)
        tokens += size
    yield batch


@dataclass(frozen=True, slots=True)
class _Held:
    """A segment's file, and the id in each of its rows."""

    file: SegmentFile
    ids: Ints

    def without(self, rows: Ints) -> "_Held":
        deleted = tuple(sorted({*self.file.deleted, *rows.tolist()}))
        return _Held(replace(self.file, deleted=deleted), self.ids)

    def documents(self) -> list[int]:
        return np.delete(self.ids, list(self.file.deleted)).tolist()


class _Index:
    """The sound segments on the disk, with what the store no longer has marked as deleted."""

    def __init__(self, folder: Path, revisions: Mapping[int, int]) -> None:
        if not folder.is_dir():
            folder.unlink(missing_ok=True)
            folder.mkdir()
        self._folder = folder
        self._revisions = revisions
        self._manifest = read_manifest(folder)
        self._sweep()
        self._segments = list(self._checked(self._manifest.segments if self._manifest else ()))

    def _checked(self, files: Sequence[SegmentFile]) -> Iterator[_Held]:
        for file in files:
            if seal := file.seal.renewed(self._folder):
                ids = read_column(self._folder, file, "id")
                current = [self._revisions.get(id_, -1) for id_ in ids.tolist()]
                stale = np.flatnonzero(read_column(self._folder, file, "revision") != current)
                yield _Held(replace(file, seal=seal), ids).without(stale)

    def documents(self) -> set[int]:
        return {id_ for held in self._segments for id_ in held.documents()}

    def in_worn_segments(self, most_deleted: float) -> set[int]:
        return {
            id_
            for held in self._segments
            if len(held.file.deleted) > most_deleted * held.file.documents
            or COLUMNS.keys() - held.file.parts.keys()
            for id_ in held.documents()
        }

    def in_small_segments(self, tokens: int) -> set[int]:
        """The documents that should join a new segment of that size."""
        joining: set[int] = set()
        for held in sorted(self._segments, key=lambda held: held.file.tokens):
            size = held.file.tokens
            if size > max(_TINY_TOKENS, _MERGE_FACTOR * tokens) or tokens + size > SEGMENT_TOKENS:
                break
            joining.update(held.documents())
            tokens += size
        return joining

    def add(self, store: Store, ids: Sequence[int]) -> None:
        # Whoosh is slow to import, and a search that only checks the index does without it.
        from docgrove.engine.search.index.writing import write_segment

        corpus = load_corpus(store, ids, sum(FIELD_ZONES.values(), ()))
        self._segments = [
            held.without(np.flatnonzero(np.isin(held.ids, ids))) for held in self._segments
        ]
        # Another process may have removed them meanwhile.
        if len(corpus):
            file = write_segment(self._folder, corpus, self._revisions)
            self._segments.append(_Held(file, corpus.ids))

    def commit(self, state: tuple[int, ...]) -> None:
        from docgrove.engine.search.index.writing import write_contents

        self._segments = [held for held in self._segments if len(held.file.deleted) < len(held.ids)]
        files = tuple(held.file for held in self._segments)
        old = self._manifest
        unchanged = old and (old.segments, old.state, old.schema) == (files, state, SCHEMA_VERSION)
        if old and unchanged and old.contents.renewed(self._folder):
            return
        generation = old.generation + 1 if old else 1
        contents = write_contents(self._folder, generation, files)
        self._manifest = Manifest(generation, files, contents, state)
        self._manifest.save(self._folder)
        self._sweep()

    def _sweep(self) -> None:
        """Deletes all that the manifest does not name."""
        manifest = self._manifest
        named = {manifest.name, *(seal.name for seal in manifest.seals)} if manifest else set()
        for path in self._folder.iterdir():
            if path.name not in named:
                # Windows keeps a file that another process is searching. A later sweep gets it.
                with suppress(PermissionError):
                    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
