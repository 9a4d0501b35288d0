"""Reads texts from real files, already sorted into groups, as labelling gets them."""

import atexit
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np

from docgrove.engine.ingest.importing import Import
from docgrove.engine.ingest.sources import add_sources
from docgrove.engine.labels.naming import Node, name_groups
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.store import Store
from docgrove.engine.text.terms import Terms, count_terms
from tests.writing import message


@dataclass(frozen=True)
class Filed:
    terms: Terms
    # For each row, its group's path, such as "sport/hockey", and its text.
    homes: list[str]
    texts: list[str]

    def nodes(self):
        """By path, parents first."""
        steps = [home.split("/") for home in self.homes]
        paths = sorted({"/".join(each[: n + 1]) for each in steps for n in range(len(each))})
        index = {path: place for place, path in enumerate(paths)}
        return {
            path: Node(
                index.get(path.rpartition("/")[0]),
                np.flatnonzero([f"{home}/".startswith(f"{path}/") for home in self.homes]),
            )
            for path in paths
        }

    def labels(self, **options):
        nodes = self.nodes()
        return dict(zip(nodes, name_groups(self.terms, [*nodes.values()], **options), strict=True))

    def names(self, **options):
        return {path: label.text for path, label in self.labels(**options).items()}


def file_away(groups):
    """`groups` gives the texts under each path."""
    filed = [(home, text) for home, texts in groups.items() for text in texts]
    with tempfile.TemporaryDirectory() as folder, Store(None) as store:
        for number, (_, text) in enumerate(filed):
            mail = text if text.startswith("From:") else _as_mail(text)
            Path(folder, f"{number}.eml").write_text(mail, encoding="utf-8")
        add_sources(store, [folder])
        Import(store, _workers(), Progress()).read_changes()
        corpus = load_corpus(store)
        rows = [filed[int(Path(entry.path).stem)] for entry in store.documents.entries(corpus.ids)]
    return Filed(count_terms(corpus), [row[0] for row in rows], [row[1] for row in rows])


def terms_of(*texts):
    """The terms of some texts, and the row of each."""
    filed = file_away({"all": texts})
    return filed.terms, [filed.texts.index(text) for text in texts]


def _as_mail(text):
    """With no subject, since the first line of a plain file would count as its heading."""
    sender = f"{crc32(text.encode())}@example.org"
    return message("", text, sender=sender, more="Content-Type: text/plain; charset=utf-8")


@cache
def _workers():
    workers = Workers()
    atexit.register(workers.close)
    return workers
