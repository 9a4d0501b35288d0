from itertools import count
from pathlib import Path

import pytest

from docgrove.engine.ingest.importing import Import
from docgrove.engine.ingest.sources import add_sources
from docgrove.engine.records import Recipe
from docgrove.engine.runtime.progress import Progress
from docgrove.engine.store.corpora import load_corpus
from docgrove.engine.store.store import Store
from docgrove.engine.tree.pipeline import organise
from tests.writing import write_library


class Pile:
    """Real files, read into a store. A file's name up to its first hyphen is its kind."""

    def __init__(self, folder, files, workers, *more):
        folder.mkdir()
        for name, text in files.items():
            (folder / (name if "." in name else f"{name}.txt")).write_text(text, encoding="utf-8")
        self.store = Store(None)
        add_sources(self.store, [folder, *more])
        Import(self.store, workers, Progress()).read_changes()
        entries = self.store.documents.entries(self.store.documents.ids())
        self.names = {entry.id: Path(entry.path).stem for entry in entries}
        self.ids = {name: id_ for id_, name in self.names.items()}

    def load(self, ids=None):
        return load_corpus(self.store, ids)

    def fit(self, ids=None, ontology=None, **recipe):
        return organise(self.load(ids), Recipe(**recipe), ontology)

    def starting(self, *starts):
        return [id_ for id_, name in self.names.items() if name.startswith(starts)]

    def kinds(self, groups):
        """For each group, the kinds that it holds, as in "baking tax"."""
        held = ({self.names[id_].split("-")[0] for id_ in group.members()} for group in groups)
        return sorted(" ".join(sorted(kinds)) for kinds in held)


@pytest.fixture
def files(tmp_path):
    return write_library(tmp_path / "files")


@pytest.fixture
def pile(tmp_path, warm_workers):
    numbers, made = count(), []

    def make(files, *more):
        made.append(Pile(tmp_path / str(next(numbers)), files, warm_workers, *more))
        return made[-1]

    yield make
    for each in made:
        each.store.close()
