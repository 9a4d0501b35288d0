import pytest

from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.settings import METHODS, SORT_METHODS, make_recipe, sort_method, value


@pytest.mark.parametrize(
    ("key", "typed", "parsed"),
    [
        ("min_df", "3", 3),
        ("min_df", 3.0, 3),
        ("max_df", "0.5", 0.5),
        ("max_df", "1", 1),
        ("max_df", "1.0", 1.0),
        ("hypernyms", "all", "all"),
        ("hypernyms", " 2 ", 2),
        ("stemmer", "Porter", "porter"),
        ("p", "4", 4.0),
    ],
)
def test_typed_values_are_parsed(key, typed, parsed):
    found = make_recipe("kmedoids", None, {key: typed}).settings[key]
    assert (found, type(found)) == (parsed, type(parsed))


@pytest.mark.parametrize(
    ("method", "given", "named"),
    [
        ("auto", {"colour": "red"}, "colour"),
        ("auto", {"stemmer": "lancaster"}, "stemmer"),
        ("auto", {"stemmer": "3"}, "stemmer"),
        ("auto", {"min_df": "-1"}, "min_df"),
        ("auto", {"min_df": "2.5"}, "min_df"),
        ("auto", {"min_tf": "nan"}, "min_tf"),
        ("auto", {"max_tf": "inf"}, "max_tf"),
        ("auto", {"max_df": "0"}, "max_df"),
        ("auto", {"min_df": "9", "max_df": "3"}, "min_df"),
        ("auto", {"distance": "cosine"}, "distance"),
        ("auto", {"concepts": "none", "hypernyms": "2"}, "hypernyms"),
        ("kmeans", {"distance": "chebyshev"}, "distance"),
        ("average", {"distance": "cosine", "p": "4"}, "p needs distance"),
        ("average", {"p": "0.5"}, "p takes"),
        ("binary", {"weighting": "tf"}, "weighting"),
    ],
)
def test_a_setting_that_makes_no_sense_is_named(method, given, named):
    with pytest.raises(WrongCall, match=named):
        make_recipe(method, None, given)


def test_a_setting_switches_on_the_one_that_it_needs():
    settings = make_recipe("average", None, {"p": 4, "senses": "first"}).settings
    assert (settings["distance"], settings["concepts"]) == ("minkowski", "add")


def test_a_count_and_a_share_may_be_mixed():
    settings = make_recipe("auto", None, {"min_df": "5", "max_df": "0.5"}).settings
    assert settings == {"min_df": 5, "max_df": 0.5}


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_a_form_left_as_it_is_gives_the_defaults(method):
    defaults = {setting.key: setting.default for setting in method.settings}
    settings = make_recipe(method.name, 3, defaults).settings
    assert {key: value(settings, key) for key in defaults} == defaults


@pytest.mark.parametrize("method", SORT_METHODS[1:], ids=lambda method: method.name)
def test_a_sorting_method_points_to_sort(method):
    assert sort_method(method.name) == method.name
    with pytest.raises(WrongCall, match="use it with `sort`"):
        make_recipe(method.name, None, {})


def test_a_grouping_method_points_to_regroup():
    with pytest.raises(WrongCall, match="use it with `regroup`"):
        sort_method("kmeans")


def test_an_unknown_method_gets_the_list():
    with pytest.raises(WrongCall, match=r"dbscan.*kmeans"):
        make_recipe("dbscan", None, {})


def test_no_groups_is_refused():
    with pytest.raises(WrongCall, match="groups"):
        make_recipe("auto", 0, {})
