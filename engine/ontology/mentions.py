"""Finds an ontology's concepts in documents, under any of their names."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from docgrove.engine.ontology.own import Ontology
from docgrove.engine.text.corpus import Corpus, Zone, openings
from docgrove.engine.text.footers import find_footers
from docgrove.engine.text.languages import stemmer
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.words import WORD

Indexes = NDArray[np.int64]

_HEADING_WEIGHT = 2
_LONGEST_ACRONYM = 4
_ROOT = 0
_ROWS_AT_ONCE = 10_000


def count_mentions(terms: Terms, ontology: Ontology, only: Indexes | None = None) -> csr_array:
    """Rows by concepts: how often each is named. A name inside a longer one does not count."""
    rows = np.arange(len(terms.corpus)) if only is None else only
    spoken = np.array(terms.languages)[rows]
    parts = [csr_array((0, len(ontology.concepts)), dtype=np.float32)]
    for language in np.unique(spoken).tolist():
        names, own = _trie(ontology, language), rows[spoken == language]
        for start in range(0, len(own), _ROWS_AT_ONCE):
            corpus = terms.corpus.take(own[start : start + _ROWS_AT_ONCE])
            parts.append(_count(corpus, names, terms.footers))
    return vstack(parts, format="csr")[np.argsort(np.argsort(spoken, kind="stable"))]


def count_in_openings(
    corpus: Corpus, ontology: Ontology, language: str, rows: Indexes, length: int
) -> csr_array:
    """The same for the first tokens of some rows. A letterhead counts, however often it recurs."""
    places, owners = openings(corpus, rows, length)
    names = _trie(ontology, language)
    keys = names.keys_of(corpus.words, corpus.tokens[places])
    keys[np.diff(owners, append=-1) != 0] = -1
    starts, _, nodes = names.find(keys)
    cells = (np.ones(len(starts), np.float32), (owners[starts], nodes))
    return csr_array(cells, (len(rows), names.concepts.shape[0])) @ names.concepts


def _count(corpus: Corpus, names: "_Trie", footers: NDArray[np.uint64]) -> csr_array:
    keys = names.keys_of(corpus.words, corpus.tokens)
    starts, ends, nodes = names.find(keys)
    order = np.lexsort((-ends, starts))
    starts, ends, nodes = starts[order], ends[order], nodes[order]
    outermost = ends > np.maximum.accumulate(np.append(0, ends))[:-1]
    kept = outermost & ~find_footers(corpus, footers).covered[starts]
    starts, nodes = starts[kept], nodes[kept]
    rows = np.searchsorted(corpus.offsets, starts, side="right") - 1
    weights = np.where(corpus.zones[starts] == Zone.HEADING, _HEADING_WEIGHT, 1)
    shape = (len(corpus), names.concepts.shape[0])
    return csr_array((weights.astype(np.float32), (rows, nodes)), shape) @ names.concepts


def with_broader(mentions: csr_array, ontology: Ontology) -> csr_array:
    """Each mention counts for all the concepts above the one that it names, too."""
    size = len(ontology.concepts)
    return mentions @ links([ontology.path(index) for index in range(size)], size)


def links(rows: Sequence[Sequence[int]], width: int) -> csr_array:
    """1 in each row's listed columns, which stay in their order."""
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), width))


@lru_cache(maxsize=32)
def _trie(ontology: Ontology, language: str) -> "_Trie":
    return _Trie(ontology, language)


class _Trie:
    """A trie of the names' stems, which all of a corpus's tokens walk at once."""

    def __init__(self, ontology: Ontology, language: str) -> None:
        self._language, stem = language, stemmer(language)
        self._keys: dict[str, int] = {}
        steps: dict[int, int] = {}
        ends = set()
        for index, concept in enumerate(ontology.concepts):
            for name in (concept.name, *concept.synonyms):
                node = _ROOT
                for word in WORD.findall(name):
                    # "IT" and "AIDS" match only in capitals.
                    exact = word == name and word.isupper() and len(word) <= _LONGEST_ACRONYM
                    key = self._keys.setdefault(word if exact else stem(word), len(self._keys))
                    node = steps.setdefault(node << 32 | key, len(steps) + 1)
                ends.add((node, index))
        self._steps = np.array(sorted(steps), dtype=np.int64)
        self._arrivals = np.array([steps[step] for step in sorted(steps)], dtype=np.int64)
        shape = (len(steps) + 1, len(ontology.concepts))
        # Trie nodes by concepts: 1 where the node ends one of the concept's names.
        self.concepts = csr_array((np.ones(len(ends), np.float32), np.array(sorted(ends)).T), shape)

    def keys_of(self, words: Sequence[str], tokens: NDArray[np.uint32]) -> NDArray[np.int32]:
        """For each token, or -1 for a word that is in no name."""
        keys, stem = self._keys, stemmer(self._language)
        table = np.full(len(words), -1, dtype=np.int32)
        table[tokens] = 0
        used = np.flatnonzero(table == 0).tolist()
        spellings = (words[index] for index in used)
        table[used] = [keys.get(word, keys.get(stem(word), -1)) for word in spellings]
        return table[tokens]

    def find(self, keys: NDArray[np.int32]) -> tuple[Indexes, Indexes, Indexes]:
        """Where each name starts and ends, and its node."""
        is_name = np.diff(self.concepts.indptr) > 0
        starts = ends = np.flatnonzero(keys >= 0)
        nodes = np.full(len(starts), _ROOT)
        found = [(starts[:0], ends[:0], nodes[:0])]
        while len(starts):
            # Every document ends in a BREAK, which is in no name, so no walk runs off the end.
            wanted = nodes << 32 | keys[ends]
            at = np.searchsorted(self._steps, wanted) % len(self._steps)
            goes_on = self._steps[at] == wanted
            starts, ends, nodes = starts[goes_on], ends[goes_on] + 1, self._arrivals[at[goes_on]]
            found.append((starts[is_name[nodes]], ends[is_name[nodes]], nodes[is_name[nodes]]))
        starts, ends, nodes = map(np.concatenate, zip(*found, strict=True))
        return starts, ends, nodes
