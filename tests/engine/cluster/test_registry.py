import pytest

from docgrove.engine.ontology.own import read_ontology
from docgrove.engine.records import Recipe
from docgrove.engine.settings import METHODS, SETTINGS, make_recipe
from docgrove.engine.tree.upkeep import update_cover
from tests.writing import SUBJECTS as WORDS
from tests.writing import prose

SUBJECTS = ("astronomy", "baking", "tax")
NUMBERS = {"whole": "2", "number": "1", "amount": "0.2"}
FILES = {f"{kind}-{n}": prose(kind, n) for kind in SUBJECTS for n in range(8)}


def typed_values(setting):
    number = "300" if setting.key.startswith("max") else NUMBERS.get(setting.kind)
    return [*setting.choices, *filter(None, [number])]


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_every_value_of_every_setting_gives_the_groups_asked_for(pile, method):
    """The settings that all share are tried on a method of vectors and a method of words."""
    files, shared = pile(FILES), METHODS[0].settings
    for setting in method.settings:
        if setting not in shared or method.name in ("auto", "subspace"):
            for typed in typed_values(setting):
                recipe = make_recipe(method.name, 3, {setting.key: typed})
                tree = files.fit(method=method.name, groups=3, settings=recipe.settings).tree
                assert (len(tree.groups), tree.unsorted) == (3, ()), recipe


def test_every_declared_setting_belongs_to_a_method():
    assert {setting.key for method in METHODS for setting in method.settings} == set(SETTINGS)


@pytest.mark.parametrize("method", ["cocluster", "subspace", "binary"])
def test_a_methods_own_keywords_are_words_of_its_group(pile, method):
    files = pile(FILES)
    for group in files.fit(method=method, groups=3).tree.groups:
        text = " ".join(FILES[files.names[id_]] for id_ in group.members())
        assert files.kinds([group])[0] in SUBJECTS
        assert group.keywords
        assert all(keyword in text for keyword in group.keywords)


def test_c2icm_keeps_the_old_groups_and_founds_one_for_a_new_subject(pile):
    files = pile(FILES)
    fit = files.fit(files.starting("astronomy", "baking"), method="c3m")
    was = {id_: group.id for group in fit.tree.groups for id_ in group.members()}
    now, state = update_cover(files.load(), Recipe("c3m"), was, fit.state, None)
    assert now.items() >= was.items()
    assert all(now[id_] < 0 for id_ in files.starting("tax"))
    assert {now[seed] for seed in state["seeds"]} == set(now.values())


@pytest.mark.parametrize("fitted_with_it", [True, False])
def test_c2icm_reads_arrivals_with_the_ontology_of_the_fit(pile, tmp_path, fitted_with_it):
    (tmp_path / "own.txt").write_text(f"Kitchen\n  Zorblat: {', '.join(WORDS['baking'].split())}\n")
    own = read_ontology(tmp_path / "own.txt")
    then, now = (own, None) if fitted_with_it else (None, own)
    files = pile(FILES | {"late": "Zorblat"})
    fit = files.fit(files.starting(*SUBJECTS), then, method="c3m", groups=3)
    was = {id_: group.id for group in fit.tree.groups for id_ in group.members()}
    groups, state = update_cover(files.load(), Recipe("c3m", 3), was, fit.state, now)
    # Only through that concept does the arrival share anything with the library.
    assert (groups[files.ids["late"]] != 0) is fitted_with_it
    assert state["ontology"] == fit.state["ontology"]
