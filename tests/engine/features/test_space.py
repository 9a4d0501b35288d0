import numpy as np
import pytest

from docgrove.engine.features.space import Space
from docgrove.engine.ontology.own import read_ontology
from tests.writing import SUBJECTS, prose


@pytest.fixture
def files(pile):
    return pile({f"{subject}-{n}": prose(subject, n) for subject in SUBJECTS for n in range(8)})


def test_similar_documents_share_the_subject_and_leave_out_the_one_asked_about(files):
    found = files.fit().space.similar(files.ids["tax-0"], 7)
    assert sorted(files.names[id_] for id_ in found) == [f"tax-{n}" for n in range(1, 8)]


def test_nothing_is_similar_to_a_document_that_the_space_lacks(files):
    assert files.fit().space.similar(10**9, 5) == []


def test_keywords_land_among_their_subject_in_any_form(files):
    space = files.fit().space
    nearest = space.ids[np.argsort(-space.vectors @ space.of_words(["Telescopes", "comet"]))[:8]]
    assert set(nearest.tolist()) == set(files.starting("astronomy"))
    assert not space.of_words(["zzyzx", "the"]).any()


def test_shared_words_are_those_of_the_group(pile):
    texts = {f"{subject}-{n}": prose(subject, n) for subject in SUBJECTS for n in range(8)}
    files = pile(texts | {"odd": "An invoice and an audit for the pension. Also a telescope."})
    fit = files.fit()
    tax = next(group for group in fit.tree.groups if files.ids["tax-0"] in group.members())
    words = fit.space.shared_words(files.load([files.ids["odd"]]), tax)
    assert sorted(words) == ["audit", "invoice", "pension"]


@pytest.mark.parametrize("settings", [{}, {"stemmer": "none", "weighting": "tf", "max_tf": 22}])
def test_a_document_read_again_gets_the_point_that_the_fit_gave_it(files, tmp_path, settings):
    space, id_ = files.fit(settings=settings).space, files.ids["baking-3"]
    space.save(tmp_path)
    again = Space.load(tmp_path).updated(files.load([id_]), files.names)
    assert again.points[again.rows([id_])] == pytest.approx(
        space.points[space.rows([id_])], abs=2e-3
    )
    assert not again.late.any()


def test_an_update_adds_and_drops_documents_and_moves_no_other(files):
    new, gone = files.ids["tax-0"], files.ids["baking-0"]
    before = files.fit(files.names.keys() - {new}).space
    after = before.updated(files.load([new]), files.names.keys() - {gone})
    others = files.names.keys() - {new, gone}
    assert set(after.ids.tolist()) == {new, *others}
    assert (after.vectors[after.rows(others)] == before.vectors[before.rows(others)]).all()
    assert set(after.similar(new, 7)) < set(files.starting("tax"))


def test_an_empty_space_can_be_stored_and_added_to(files, tmp_path):
    files.fit([]).space.save(tmp_path)
    assert len(Space.load(tmp_path).updated(files.load(), files.names).ids) == len(files.names)


def test_the_latest_save_is_loaded_and_earlier_ones_are_cleared_away(files, tmp_path):
    files.fit().space.save(tmp_path)
    files.fit(files.starting("tax")).space.save(tmp_path)
    assert len(Space.load(tmp_path).ids) == 8
    assert len(list(tmp_path.glob("*.npz"))) == 1


def test_a_missing_or_damaged_space_is_not_loaded(files, tmp_path):
    assert Space.load(tmp_path / "nowhere") is None
    files.fit().space.save(tmp_path)
    (path,) = tmp_path.glob("*.npz")
    whole = path.read_bytes()
    middle = len(whole) // 2
    for damaged in (b"", whole[:middle], whole[:middle] + b"\xff" * 999 + whole[middle + 999 :]):
        path.write_bytes(damaged)
        assert Space.load(tmp_path) is None


def test_the_users_own_concepts_draw_documents_together(pile, tmp_path):
    texts = {f"{subject}-{n}": prose(subject, n) for subject in SUBJECTS for n in range(4)}
    files = pile(texts | {"one": "Zorblat progress", "other": "Quenxy schedule"})
    (tmp_path / "own.txt").write_text("Projects\n  Zorblat: Quenxy\n")
    cosines = []
    for ontology in (None, read_ontology(tmp_path / "own.txt")):
        space = files.fit(ontology=ontology).space
        one, other = space.points[space.rows([files.ids["one"], files.ids["other"]])]
        cosines.append(one @ other)
    assert cosines[1] > cosines[0] + 0.3


def test_a_dominant_subject_does_not_make_all_the_others_look_alike(pile):
    sizes = {"tax": 120, "baking": 6, "astronomy": 6}
    files = pile({f"{kind}-{n}": prose(kind, n) for kind in sizes for n in range(sizes[kind])})
    space = files.fit().space
    baking, stars = (space.points[space.rows(files.starting(kind))] for kind in ("bak", "astro"))
    assert (baking @ stars.T).mean() < 0.2
