import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Hamming, Levenshtein

from docgrove.engine.views.people import join_spellings, monge_elkan, shared_run


def people(*spellings):
    return set(join_spellings(dict.fromkeys(spellings, 1)).values())


def test_worked_values_of_the_string_measures():
    assert Levenshtein.distance("kitten", "sitting") == 3
    assert Hamming.distance("toned", "roses") == 3
    assert shared_run("ABABC", "BABCA") == 4


def test_monge_elkan_is_the_mean_of_each_words_best_match():
    # Jaro-Winkler gives 0.961 for this pair in Winkler's own table.
    assert monge_elkan(["martha", "a"], ["a", "marhta", "z"]) == pytest.approx(1.961 / 2, abs=1e-3)


@pytest.mark.parametrize(
    "other",
    [
        "rh@example.org",
        "RH@Example.ORG <rh@example.org>",
        "Bob Hooke <rh@example.org>",
        "Robret Hoke <rh@example.org>",
        "R. Hooke <rh@example.org>",
        "Hooke Robert <rh@example.org>",
        "Dad <rh@example.org>",
        '"Hooke, Robert" <work@example.com>',
        "Dr. Róbert HOOKE (Royal Society) <work@example.com>",
        "Mr Robert J. Hooke <rh@example.com>",
        "robert.hooke@example.com",
        "'Robert Hooke' via Optics <optics@example.com>",
        "Robert Hooke",
    ],
)
def test_spellings_of_one_person_are_joined(other):
    names = join_spellings({"Robert Hooke <rh@example.org>": 2, other: 1})
    assert set(names.values()) == {"Robert Hooke"}


def test_authors_are_joined_across_initials_and_umlauts():
    assert len(people("Kurt Gödel", "Kurt Goedel", "Gödel, K.")) == 1


@pytest.mark.parametrize(
    "spellings",
    [
        ["Daniel Bernoulli <a@example.org>", "Daniela Bernoulli <b@example.org>"],
        ["Marie Curie <home@example.org>", "Pierre Curie <home@example.org>"],
        ["Mr Curie <a@example.org>", "Mrs Curie <b@example.org>"],
        ["Ada <a@example.org>", "Ada <b@example.com>"],
        ["Customer Service <cs@example.org>", "Customer Service <cs@example.com>"],
        ["no.reply@example.org", "no.reply@example.com"],
        ["ada <notifications@example.org>", "charles <notifications@example.org>"],
        ["Ada Lovelace <all@example.org>", "Alan Turing <all@example.org>", "all@example.org"],
        ["Ada <all@example.org>", "Alan <all@example.org>", "Kurt <all@example.org>"],
        ["J. Bernoulli", "Jacob Bernoulli", "Johann Bernoulli"],
        ["John Adams <a@example.org>", "John Q. Adams <b@example.org>"],
        ["J. Watt <a@example.org>", "James Watt <b@example.org>"],
        ["William Bragg", "William H. Bragg", "William L. Bragg"],
        ["Alexandre Dumas Jr.", "Alexandre Dumas Sr."],
        ["李白 <a@example.org>", "李贺 <b@example.org>"],
        ["(none)", "???", "..."],
    ],
)
def test_different_people_stay_apart(spellings):
    assert len(people(*spellings)) == len(spellings)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("ab .,@<>()'é", min_size=1, max_size=14), unique=True))
def test_any_spelling_gets_a_name_whatever_the_order(spellings):
    names = join_spellings(dict.fromkeys(spellings, 1))
    assert names == join_spellings(dict.fromkeys(reversed(spellings), 1))
    assert all(names[spelling] for spelling in spellings)


def test_the_bare_address_of_a_list_goes_with_its_usual_name():
    names = ["Hikers", "hikers!", "walkies", "Ada Byron", "Tom Hardy"]
    counts = {f"{name} <list@example.org>": 9 - rank for rank, name in enumerate(names)}
    joined = join_spellings({**counts, "list@example.org": 50})
    assert joined["list@example.org"] == "Hikers"
    assert joined["Ada Byron <list@example.org>"] == "Ada Byron"
