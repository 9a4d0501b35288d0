"""Threads, and files with their copies. Each is grouped as one, with its copies counted once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.features.centroids import Labels, Rows, commonest, membership, renumber
from docgrove.engine.text.corpus import Corpus, Details
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.vectors import Vectors, tfidf
from docgrove.importers.mail.addresses import person_key

# Whoever sends so many messages, is in no conversation and is never written to, is a machine.
_UNANSWERED = 20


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
    # For a discussion on a mailing list, the list. Otherwise -1.
    lists: Labels
    # Threads by the addresses that take part in them: unit rows, in which a rare one counts most.
    people: csr_array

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
    languages = renumber(np.array(terms.languages))[firsts]
    lists = commonest(of_row, _codes([discussion_list(each) for each in corpus.details]))
    senders, received = _addresses(corpus.details)
    sent = membership(senders, received.shape[1]).T
    people = tfidf(csr_array(members @ (sent + received)).sign())
    machines = _machines(corpus, of_row, senders, received)
    return Threads(of_row, members, firsts, languages, machines, lists, people)


def sent_by_machines(corpus: Corpus) -> np.ndarray:
    """For each row, whether a machine sent it."""
    of_row = renumber(corpus.threads)
    return _machines(corpus, of_row, *_addresses(corpus.details))[of_row] >= 0


def discussion_list(details: Details) -> str:
    """A newsletter may name a list too, but it is known by its sender."""
    return "" if details.bulk else details.mailing_list


def _codes(names: Sequence[str]) -> Labels:
    """-1 for an empty one."""
    return renumber(np.array(["", *names], dtype=object))[1:] - 1


def _addresses(details: Sequence[Details]) -> tuple[Labels, csr_array]:
    """Each row's sender, or -1, and rows by recipients. A post to a newsgroup has neither."""
    key = cache(person_key)
    senders = [key(each.author) if each.recipients or each.bulk else "" for each in details]
    recipients = [[*filter(None, map(key, each.recipients.splitlines()))] for each in details]
    codes = _codes([*senders, *(one for some in recipients for one in some)])
    columns, starts = codes[len(senders) :], np.cumsum([0, *map(len, recipients)])
    cells = (np.ones(len(columns), np.float32), columns, starts)
    return codes[: len(senders)], csr_array(cells, (len(senders), codes.max(initial=-1) + 1))


def _machines(corpus: Corpus, of_row: Labels, senders: Labels, received: csr_array) -> Labels:
    """For each thread, the machine that sent it, or -1."""
    details, sent = corpus.details, (senders >= 0) & ~corpus.repeats
    voices = np.bincount(np.unique(np.column_stack([of_row, senders])[sent], axis=0)[:, 0])
    listed = np.array([bool(each.mailing_list) for each in details], dtype=bool)
    talking = sent & (listed | np.isin(of_row, np.flatnonzero(voices > 1)))
    prolific = np.flatnonzero(np.bincount(senders[sent]) >= _UNANSWERED)
    silent = np.setdiff1d(prolific, np.append(received.indices, senders[talking]))
    bulk = np.array([each.bulk for each in details], dtype=bool) | np.isin(senders, silent)
    machines = commonest(of_row, np.where(bulk, senders, -1))
    # Once a person has answered, it is a conversation.
    is_mail = np.array([each.format == "email" for each in details], dtype=bool)
    machines[of_row[is_mail & ~bulk]] = -1
    return machines
