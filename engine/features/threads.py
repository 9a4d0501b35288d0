"""Threads and sets of copies. Each is grouped as one, with its copies counted once."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from docgrove.engine.features.centroids import cluster_sums, membership, renumber
from docgrove.engine.text.corpus import BREAK, Corpus
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import Vectors, unit_rows

# A long thread counts for more than one message, but is not so many separate voices.
_THREAD_POWER = 0.7
_SENDER_PULL = 2


@dataclass(frozen=True, slots=True)
class Threads:
    of_row: NDArray[np.int64]
    # Threads by rows: 1 for each member that is no repeat.
    members: csr_array
    # The row that speaks for each family.
    firsts: NDArray[np.int64]
    # For a newsletter, receipt or other lone message from a machine, its sender. Otherwise -1.
    senders: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.firsts)

    @property
    def sizes(self) -> NDArray[np.float32]:
        return np.maximum(self.members.sum(axis=1), 1)

    @property
    def weights(self) -> NDArray[np.float32]:
        return self.sizes**_THREAD_POWER

    def points(self, row_points: Vectors) -> Vectors:
        """What one machine sends is drawn together, whatever each issue or order is about."""
        points, sent = unit_rows(self.members @ row_points), self.senders >= 0
        usual = unit_rows(cluster_sums(points[sent], self.senders[sent]))
        points[sent] = unit_rows(points[sent] + _SENDER_PULL * usual[self.senders[sent]])
        return points

    def worded(self, corpus: Corpus) -> NDArray[np.bool_]:
        """Whether each family has any word at all, even one that is no term."""
        rows = [(corpus.tokens[a:b] != BREAK).any() for a, b in pairwise(corpus.offsets.tolist())]
        return np.bincount(self.of_row, rows, len(self)) > 0


def find_threads(terms: Terms) -> Threads:
    """In an order that depends on their terms alone: a footer, say, does not change it."""
    corpus = terms.corpus
    given = renumber(corpus.threads)
    marks = terms.counts @ np.random.default_rng(0).random(len(terms.names)) % 1
    order = np.argsort(np.bincount(given, marks * ~corpus.repeats) % 1, kind="stable")
    of_row = np.argsort(order)[given]
    members = csr_array(membership(of_row).multiply(~corpus.repeats))
    members.eliminate_zeros()
    firsts = np.unique(of_row, return_index=True)[1]
    # "Name <address>" is known by the address, under whatever name.
    addresses = [d.author.rpartition("<")[2].casefold() if d.bulk else "" for d in corpus.details]
    senders = np.full(len(firsts), -1)
    np.maximum.at(senders, of_row, renumber(np.array(["", *addresses], dtype=object))[1:] - 1)
    # Once a person has answered, it is a conversation.
    personal = np.array([d.format == "email" and not d.bulk for d in corpus.details], dtype=bool)
    senders[of_row[personal]] = -1
    return Threads(of_row, members, firsts, senders)
