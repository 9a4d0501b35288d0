import math

import numpy as np
import pytest
from scipy.sparse import csr_array

from docgrove.engine.features.lsa import extract_terms
from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.text.vectors import weigh

FRUIT = ["All\n\napple pear plum plum plum", "Both\n\napple pear", "Some\n\napple fig"]


@pytest.fixture
def terms(pile):
    def count(texts, **settings):
        corpus = pile({f"f{n}": text for n, text in enumerate(texts)}).load()
        return extract_terms(corpus, settings)[0]

    return count


@pytest.mark.parametrize(
    ("stemmer", "names"),
    [
        ("snowball", ["fair", "gees", "poni"]),
        ("porter", ["fair", "gees", "poni"]),
        ("wordnet", ["fair", "goose", "pony"]),
        ("none", ["fair", "geese", "ponies", "pony"]),
    ],
)
def test_the_stemmer_decides_which_forms_are_one_term(terms, stemmer, names):
    found = terms(["the ponies and a pony, geese at the fair"], stemmer=stemmer).names
    assert found == names


def test_an_acronym_stays_whole_but_shouting_is_stemmed(terms):
    assert terms(["a SOCKS proxy", "wool socks", "RED HATS"]).names == [
        *("hat", "proxi", "red", "sock", "socks", "wool")
    ]


@pytest.mark.parametrize(
    ("settings", "kept"),
    [
        ({"min_df": 2}, ["apple", "pear"]),
        ({"max_df": 0.7}, ["fig", "pear", "plum"]),
        ({"min_tf": 3}, ["apple", "plum"]),
        ({"max_tf": 2}, ["fig", "pear"]),
    ],
)
def test_terms_are_pruned_by_frequency(terms, settings, kept):
    assert terms(FRUIT, **settings).spellings == kept


def test_a_limit_that_leaves_nothing_is_named(terms):
    with pytest.raises(WrongCall, match="min_df of 9"):
        terms(FRUIT, min_df=9)


def test_each_document_is_read_in_its_own_language(terms):
    found = terms(
        ["The houses are in the street", "Die Häuser und das Haus sind nicht in der Stadt"]
    )
    assert sorted(found.languages) == ["de", "en"]
    assert found.names == ["haus", "hous", "stadt", "street"]


def test_a_form_with_few_sentences_is_read_in_its_own_language(terms):
    prose = ["The houses are in the street", "It was the best of all that we had"]
    entries = "Depot Kurswert Provision Valuta Lagerstelle\n" * 12
    form = f"Ihr Auftrag vom Montag wird zum Kurs oder nach Limit gebucht\n{entries}"
    code = "import os\n" + "os.stat(name).size, os.curdir\n" * 3 + "width height depth\n" * 25
    found = terms([*prose, form, code])
    assert sorted(found.languages) == ["de", "en", "en", "en"]
    assert not {"ihr", "vom"} & {*found.names}


@pytest.mark.parametrize(
    ("weighting", "weight"),
    [
        ("binary", 1),
        ("tf", 3),
        ("tfidf", 3 * math.log(2)),
        ("sublinear", (1 + math.log(3)) * math.log(3)),
    ],
)
def test_the_weight_of_a_term_used_thrice_in_one_of_two_documents(weighting, weight):
    assert weigh(csr_array(np.array([[3.0], [0.0]])), weighting)[0, 0] == pytest.approx(weight)
