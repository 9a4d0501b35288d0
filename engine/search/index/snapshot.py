"""The whole index as it stood at one moment."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from docgrove.engine.search.index.fields import Field
from docgrove.engine.search.index.manifest import Manifest
from docgrove.engine.search.index.runs import Ints
from docgrove.engine.search.index.segment import Segment, read_column


class Catalogue:
    """What is kept between searches: a row for each document, one segment after another."""

    def __init__(self, folder: Path, manifest: Manifest, existing: Collection[int] | None) -> None:
        """`existing` are the store's documents, if the index may hold others as well."""

        def column(name: str) -> Ints:
            parts = [read_column(folder, file, name) for file in manifest.segments]
            return np.concatenate([np.empty(0, np.int64), *parts])

        self.ids, self.days = column("id"), column("day")
        self.live = np.ones(len(self.ids), np.bool_) if existing is None else self.among(existing)
        start = 0
        for file in manifest.segments:
            self.live[start + np.array(file.deleted, np.int64)] = False
            start += file.documents
        lengths = np.array([column(field.length_column) for field in Field], np.float32)
        filled = (lengths > 0) & self.live
        usual = (lengths * filled).sum(axis=1, dtype=float) / np.maximum(filled.sum(axis=1), 1)
        # Fields x rows: each length against the mean of those that have the field at all.
        self.relative_lengths = lengths / np.maximum(usual, 1)[:, None].astype(np.float32)

    def among(self, ids: Collection[int]) -> NDArray[np.bool_]:
        return np.isin(self.ids, np.fromiter(ids, np.int64, len(ids)))


class Snapshot:
    """Keeps its segments' files mapped for as long as it lives."""

    def __init__(self, folder: Path, manifest: Manifest, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self._segments = [Segment(folder, file) for file in manifest.segments]

    @cached_property
    def size(self) -> int:
        return int(self.catalogue.live.sum())

    def occurrences(
        self, fields: Sequence[Field], words: Sequence[str], prefix: bool
    ) -> NDArray[np.int32]:
        """How often the words stand in a row in each field of each document: Field x rows."""
        counts = np.zeros((len(Field), len(self.catalogue.ids)), np.int32)
        start = 0
        for segment in self._segments:
            if (found := _occurrences(segment, fields, words, prefix)) is not None:
                counts[:, start : start + segment.documents] = found.reshape(len(Field), -1)
            start += segment.documents
        return counts

    def vocabulary(
        self, fields: Iterable[Field], prefix: str, keep: Callable[[Segment, Ints], Ints]
    ) -> Counter[str]:
        """Words that start so, with the number of places that each is in, deleted ones too.

        `keep` narrows each segment's terms down before any is made a string.
        """
        found: Counter[str] = Counter()
        for segment in self._segments:
            terms = keep(segment, segment.find(fields, prefix, prefix=True))
            for word, count in zip(
                segment.words(terms), segment.frequencies(terms).tolist(), strict=True
            ):
                found[word] += count
        return found

    def frequency(self, fields: Sequence[Field], word: str) -> int:
        """The number of places that the word is in, as `vocabulary` counts them."""
        found = ((segment, segment.find(fields, word)) for segment in self._segments)
        return sum(int(segment.frequencies(terms).sum()) for segment, terms in found if len(terms))


def _occurrences(
    segment: Segment, fields: Sequence[Field], words: Sequence[str], prefix: bool
) -> NDArray[np.number] | None:
    places = len(Field) * segment.documents
    shared = np.ones(places, np.bool_)
    postings = []
    for number, word in enumerate(words, 1):
        terms = segment.find(fields, word, prefix and number == len(words))
        if not len(terms):
            return None
        postings.append(segment.postings(terms))
        counts = np.bincount(postings[-1].places, postings[-1].counts, places)
        if len(words) == 1:
            return counts
        shared &= counts > 0
        if not shared.any():
            return None

    # From the rarest word on, keep the starts of the phrase that each next word bears out.
    starts = None
    for offset in sorted(range(len(words)), key=lambda offset: postings[offset].counts.sum()):
        implied = segment.positions(postings[offset], shared) + (len(words) - offset)
        starts = implied if starts is None else np.intersect1d(starts, implied, assume_unique=True)
        counts = np.bincount(starts >> 32, minlength=places)
        shared = counts > 0
    return counts
