from itertools import product

import numpy as np
import pytest

from docgrove.engine.ontology.enrich import enrich
from tests.filing import terms_of
from tests.writing import SUBJECTS, prose


def split(terms, rich, row):
    """The row's words and its concepts, each as counts by spelling."""
    counts = rich.counts.toarray()[row]
    return [
        {rich.spellings[column]: counts[column] for column in columns if counts[column]}
        for columns in (range(len(terms.names)), range(len(terms.names), len(rich.names)))
    ]


def cosine(terms, a, b):
    a, b = terms.counts.toarray()[[a, b]]
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def test_the_defaults_change_nothing():
    terms, _ = terms_of("an automobile")
    assert enrich(terms, {}) is terms


@pytest.mark.parametrize(
    ("strategy", "words"),
    [("add", {"automobile": 2, "zorblax": 1}), ("replace", {"zorblax": 1}), ("only", {})],
)
def test_concepts_stand_beside_words_in_their_place_or_alone(strategy, words):
    terms, _ = terms_of("the automobile, the automobile and a zorblax")
    assert split(terms, enrich(terms, {"concepts": strategy}), 0) == [words, {"car": 2}]


def test_a_sense_is_chosen_by_its_neighbours_in_the_document():
    terms, rows = terms_of("the java and an espresso, a cappuccino", "the java and an island")

    def concepts(senses, row):
        return split(terms, enrich(terms, {"concepts": "only", "senses": senses}), row)[1].keys()

    assert {"coffee", "Java"} & concepts("context", rows[0]) == {"coffee"}
    assert {"coffee", "Java"} & concepts("context", rows[1]) == {"Java"}
    assert {"coffee", "Java"} & concepts("first", rows[0]) == {"Java"}
    assert {"coffee", "Java"} <= concepts("all", rows[0])


def test_a_concept_gets_the_counts_of_those_below_it():
    terms, _ = terms_of("the beef and the pork")

    def concepts(levels):
        settings = {"concepts": "only", "senses": "all", "hypernyms": levels}
        return split(terms, enrich(terms, settings), 0)[1]

    assert "meat" not in concepts(0)
    assert (concepts(1)["meat"], "food" in concepts(1)) == (2, False)
    assert concepts(2)["food"] == 2
    assert "entity" in concepts("all")


def test_other_languages_keep_their_words():
    terms, _ = terms_of("Das Gift ist nicht in der Flasche, und es war auch nie da.")
    words, concepts = split(terms, enrich(terms, {"concepts": "replace"}), 0)
    assert ("Gift" in words, concepts) == (True, {})


def test_wordnet_makes_synonyms_alike():
    terms, (car, automobile, bread) = terms_of("a car", "an automobile", "some bread")
    rich = enrich(terms, {"term_similarity": "wordnet"})
    assert cosine(rich, car, automobile) > 0.5
    assert cosine(rich, car, bread) == 0


def test_the_corpus_makes_words_with_the_same_company_alike():
    texts = [prose(subject, n, 30) for subject in SUBJECTS for n in range(8)]
    pairs = [f"{word}, zork and quux {n}" for word in ("blorp", "fleem") for n in range(3)]
    terms, rows = terms_of("blorp", "fleem", "comet", *pairs, *texts)
    rich = enrich(terms, {"term_similarity": "corpus"})
    assert cosine(rich, rows[0], rows[1]) > 0.3
    assert cosine(rich, rows[0], rows[2]) == 0


def test_the_users_synonyms_bring_documents_together_by_default(ontology_of):
    ontology = ontology_of("Projects\n  Heron: bridge works, PX7\n  Otter")
    terms, rows = terms_of("the bridge works", "about PX7", "an otter", "some bread")
    rich = enrich(terms, {}, ontology)
    assert cosine(rich, rows[0], rows[1]) > cosine(rich, rows[0], rows[2]) > 0
    assert cosine(rich, rows[0], rows[3]) == 0


def test_a_concept_has_one_name_in_every_corpus(ontology_of):
    settings, ontology = {"concepts": "add"}, ontology_of("Bread\nMotoring: automobile")
    alone = enrich(terms_of("an automobile")[0], settings, ontology)
    among = enrich(terms_of("an automobile", "apples and bread")[0], settings, ontology)
    assert len(alone.names) == 3
    assert set(alone.names) < set(among.names)


@pytest.mark.parametrize("texts", [["1 2"], ["zorblax"], ["a car", "7", "the bread and a car"]])
def test_every_mix_of_settings_gives_sound_counts(texts, ontology_of):
    terms, ontology = terms_of(*texts)[0], ontology_of("Bread")
    keys = ("concepts", "senses", "hypernyms", "term_similarity")
    values = (["add", "replace", "only"], ["context", "all"], [0, "all"], ["wordnet", "corpus"])
    for chosen in product(*values):
        rich = enrich(terms, dict(zip(keys, chosen, strict=True)), ontology)
        assert rich.names == sorted(set(rich.names))
        assert rich.counts.shape == (len(texts), len(rich.spellings))
        assert (rich.counts.data > 0).all()
