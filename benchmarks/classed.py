"""A public corpus, read and tokenised, with each document's class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks import harness
from docgrove.engine.features.centroids import renumber
from docgrove.engine.ingest.importing import read_dataset
from docgrove.engine.text.corpus import Corpus


@dataclass(frozen=True, slots=True)
class Classed:
    corpus: Corpus
    classes: NDArray[np.str_]

    def sample(self, sizes: Mapping[str, int], seed: int) -> "Classed":
        """So many distinct documents of each class, at random."""
        rng = np.random.default_rng(seed)
        pools = {name: (self.classes == name) & ~self.corpus.repeats for name in sizes}
        drawn = [rng.permutation(np.flatnonzero(pools[name]))[: sizes[name]] for name in sizes]
        rows = np.sort(np.concatenate(drawn))
        return Classed(self.corpus.take(rows), self.classes[rows])


def mixture(sizes: Mapping[str, int], seed: int) -> Classed:
    """So many distinct documents of each collection. A document's class is its collection."""
    rng, parts = np.random.default_rng(seed), []
    for name, size in sizes.items():
        corpus = classed(name).corpus
        parts.append(corpus.take(np.sort(rng.permutation(np.flatnonzero(~corpus.repeats))[:size])))
    return Classed(_joined(parts), np.repeat(list(sizes), list(map(len, parts))))


def _joined(parts: Sequence[Corpus]) -> Corpus:
    stream = [part.words[token] for part in parts for token in part.tokens.tolist()]
    numbers = {word: number for number, word in enumerate(sorted({"", *stream}))}
    lengths = np.concatenate([np.diff(part.offsets) for part in parts])
    threads = [part.threads * len(parts) + number for number, part in enumerate(parts)]
    return Corpus(
        np.arange(len(lengths)),
        list(numbers),
        np.array([numbers[word] for word in stream], dtype=np.uint32),
        np.concatenate([part.zones for part in parts]),
        np.append(0, lengths.cumsum()),
        renumber(np.concatenate(threads)),
        np.concatenate([part.repeats for part in parts]),
        [details for part in parts for details in part.details],
    )


@cache
def classed(name: str) -> Classed:
    """A document's class is its outermost folder. The corpus holds no file or folder names."""
    root = harness.corpus(name).resolve()
    dataset = read_dataset([root])
    dataset.store.close()
    folders = [Path(entry.path).relative_to(root).parts[0] for entry in dataset.entries]
    return Classed(dataset.corpus, np.array(folders))
