import os
from contextlib import ExitStack, closing
from email.message import EmailMessage
from itertools import count
from pathlib import Path

import pytest

from docgrove.engine.ingest.importing import Import
from docgrove.engine.ingest.sources import add_sources
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.runtime.workers import Workers
from docgrove.engine.search.finder import Finder
from docgrove.engine.search.indexing import update_index
from docgrove.engine.store.store import Store


class Shelf:
    """A folder of real files with its store and index, whose documents go by their file names."""

    def __init__(self, root, workers):
        self.files = root / "files"
        self.files.mkdir()
        self.store = Store(root / "library")
        self.index = self.store.folder / "index"
        self.finder = Finder(self.store)
        self._workers = workers
        self._clock = count(1_600_000_000, 10)
        add_sources(self.store, [self.files])

    def put(self, files, index=True):
        """Writes the files, deletes those that are None, and reads the changes."""
        for name, text in files.items():
            path = self.files / (name if "." in name else f"{name}.txt")
            if text is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
                os.utime(path, (next(self._clock),) * 2)
        Import(self.store, self._workers, Progress()).read_changes()
        if index:
            update_index(self.store)
        return self

    def ids(self):
        entries = self.store.documents.entries(self.store.documents.ids())
        return {Path(entry.path).stem: entry.id for entry in entries}

    def names(self, ids):
        return [Path(entry.path).stem for entry in self.store.documents.entries(ids)]

    def search(self, query, **options):
        return self.finder.search(query, 1000, **options)

    def ranked(self, query, **options):
        return self.names(self.search(query, **options).ids)

    def found(self, query, **options):
        return set(self.ranked(query, **options))


@pytest.fixture(scope="session")
def shelve(tmp_path_factory):
    """Makes a `Shelf` of the given files."""
    with ExitStack() as stack:
        workers = stack.enter_context(closing(Workers()))

        def made(files, index=True):
            shelf = Shelf(tmp_path_factory.mktemp("shelf"), workers)
            stack.enter_context(shelf.store)
            return shelf.put(files, index)

        yield made


@pytest.fixture(scope="session")
def letter():
    """Gives the text of a message."""

    def written(subject, body, sender="Bo <bo@example.com>", to="cy@example.net", day="1 Jan 2020"):
        heads = f"From: {sender}\nTo: {to}\nSubject: {subject}\nDate: {day} 10:00:00 +0000\n"
        return f"{heads}Content-Type: text/plain; charset=utf-8\n\n{body}\n"

    return written


@pytest.fixture(scope="session")
def attaching():
    """Gives the text of a message with one attachment."""

    def written(subject, name, content):
        message = EmailMessage()
        message["From"], message["Subject"] = "bo@example.com", subject
        message.set_content("See the enclosed.")
        message.add_attachment(content.encode(), "application", "octet-stream", filename=name)
        return message.as_string()

    return written
