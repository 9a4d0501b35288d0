"""Puts paperwork of one kind in one group, though each sender and language words it its own way."""

import numpy as np

from docgrove.engine.features.centroids import Labels, membership, rows_by_label
from docgrove.engine.features.threads import Threads
from docgrove.engine.ontology.subjects import classify
from docgrove.engine.text.terms import Terms

# Of each group, so many threads are read.
_READ = 20
# A group is of a kind from the first share on. A kind with the second share of the whole library
# says too little: a lawyer's contracts are better apart.
_MOST, _COMMON = 0.6, 1 / 3


def gather_kinds(terms: Terms, threads: Threads, labels: Labels) -> Labels:
    """`labels` gives each thread's group, or -1. Mailing lists stay as they are."""
    unlisted = np.where(threads.lists < 0, labels, -1)
    groups = [rows for rows in rows_by_label(unlisted) if unlisted[rows[0]] >= 0]
    if len(groups) < 2:
        return labels
    read = [rows[:: len(rows) // _READ + 1] for rows in groups]
    owners = np.repeat(np.arange(len(read)), list(map(len, read)))
    shares = classify(terms, threads.firsts[np.concatenate(read)], kinds_only=True)
    shares = membership(owners, sample_weight=1 / np.bincount(owners)[owners]) @ shares
    names, gathered = labels[[rows[0] for rows in groups]], labels.copy()
    is_rare = np.array(list(map(len, groups))) @ shares < _COMMON * len(labels)
    for is_of_kind in (shares[:, is_rare] >= _MOST).T:
        gathered[np.isin(labels, names[is_of_kind])] = names[is_of_kind.argmax()]
    return gathered
