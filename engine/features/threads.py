"""Threads, and files with their copies. Each is grouped as one, with its copies counted once."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.features.centroids import Labels, Rows, membership, renumber
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import Vectors


@dataclass(frozen=True, slots=True)
class Threads:
    of_row: Labels
    # Threads by rows: 1 for each member that is no repeat.
    members: csr_array
    # The first row of each thread, and a code for its language.
    firsts: Rows
    languages: Labels
    # For a newsletter, receipt or other lone message from a machine, its sender. Otherwise -1.
    senders: Labels

    def __len__(self) -> int:
        return len(self.firsts)

    @property
    def sizes(self) -> Vectors:
        """In documents."""
        return np.maximum(self.members.sum(axis=1), 1)


def find_threads(terms: Terms) -> Threads:
    """In an order that depends on their terms alone: a footer, say, does not change it."""
    corpus = terms.corpus
    given = renumber(corpus.threads)
    hashes = terms.counts @ np.random.default_rng(0).random(len(terms.names)) % 1
    order = np.argsort(np.bincount(given, hashes * ~corpus.repeats) % 1, kind="stable")
    of_row = np.argsort(order)[given]
    members = membership(np.where(corpus.repeats, -1, of_row), len(order))
    firsts = np.unique(of_row, return_index=True)[1]
    addresses = [details.sender if details.bulk else "" for details in corpus.details]
    senders = np.full(len(firsts), -1)
    np.maximum.at(senders, of_row, renumber(np.array(["", *addresses], dtype=object))[1:] - 1)
    # Once a person has answered, it is a conversation.
    personal = np.array([d.format == "email" and not d.bulk for d in corpus.details], dtype=bool)
    senders[of_row[personal]] = -1
    return Threads(of_row, members, firsts, renumber(np.array(terms.languages))[firsts], senders)
