import numpy as np
import pytest

from docgrove.engine.records import Recipe
from docgrove.engine.store.store import Store
from docgrove.engine.tree import fitting, sampled
from tests.writing import ids_by_name, message, prose, top_of, write_library


@pytest.fixture
def library(open_library, tmp_path, monkeypatch):
    """Of 122 documents, fitted on about 60."""
    files = write_library(tmp_path / "many", each=40)
    (files / "a.eml").write_text(message("Oven", prose("baking", 77), "a"))
    (files / "b.eml").write_text(message("Re: Oven", prose("football", 77), "b", "a"))
    library = open_library()
    library.add(files)
    monkeypatch.setattr(fitting, "VERY_LARGE", 100)
    monkeypatch.setattr(sampled, "_SAMPLE", 60)
    monkeypatch.setattr(sampled, "_BLOCK", 25)
    return library


def test_the_rest_join_the_groups_of_the_sample(library, monkeypatch):
    sizes, organise = [], sampled.organise
    monkeypatch.setattr(
        sampled,
        "organise",
        lambda corpus, *more: sizes.append(len(corpus)) or organise(corpus, *more),
    )
    with Store(library.folder) as store:
        fitting.fit_library(store, Recipe(), keep_labels=False)
        space = fitting.Sorter(store)._space
    tree, ids = library.tree(), ids_by_name(library)
    assert 58 <= sizes[0] <= 62
    homes = {(name.split("-")[0], top_of(tree, i).id) for name, i in ids.items() if "-" in name}
    assert len(homes) == len({home for _, home in homes}) == 3
    assert top_of(tree, ids["a.eml"]) == top_of(tree, ids["b.eml"])
    assert sorted(space.ids.tolist()) == sorted(ids.values())
    assert np.allclose(np.linalg.norm(space.vectors, axis=1), 1, atol=1e-3)
    assert not library.status().unfinished
