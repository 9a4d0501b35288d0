"""A public corpus, read and tokenised, with each document's class."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks import harness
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


@cache
def classed(name: str) -> Classed:
    """A document's class is its outermost folder. The corpus holds no file or folder names."""
    root = harness.corpus(name).resolve()
    dataset = read_dataset([root])
    dataset.store.close()
    folders = [Path(entry.path).relative_to(root).parts[0] for entry in dataset.entries]
    return Classed(dataset.corpus, np.array(folders))
