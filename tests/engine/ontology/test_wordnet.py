import random
from pathlib import Path

import pytest

from docgrove.engine.ontology.related import related_words
from docgrove.engine.ontology.wordnet import wordnet

DATABASE = Path("/usr/share/wordnet")


def first(word):
    return wordnet().senses(word)[0]


@pytest.mark.parametrize(
    ("a", "b", "similarity"),
    [("dog", "cat", 6 / 7), ("car", "boat", 16 / 23), ("ship", "boat", 10 / 11), ("car", "car", 1)],
)
def test_wu_palmer_has_the_worked_values(a, b, similarity):
    assert wordnet().wu_palmer(first(a), first(b)) == pytest.approx(similarity)


@pytest.mark.skipif(not DATABASE.is_dir(), reason="Debian's wordnet-base is not installed")
def test_wu_palmer_agrees_with_nltk():
    from scripts.build_wordnet import open_wordnet

    reader, net, chance = open_wordnet(DATABASE), wordnet(), random.Random(0)
    single = [name for name in reader.all_lemma_names("n") if name.isalpha()]
    words = [word for word in chance.sample(single, 600) if len(net.senses(word)) == 1]
    assert len(words) > 300
    for a, b in zip(words, reversed(words), strict=True):
        theirs = reader.synsets(a, "n")[0].wup_similarity(reader.synsets(b, "n")[0])
        assert net.wu_palmer(first(a), first(b)) == pytest.approx(theirs), (a, b)


@pytest.mark.parametrize(
    ("word", "lemma"),
    [("mice", "mouse"), ("Taxes", "tax"), ("glass", "glass"), ("ran", "run"), ("xyzzy", "xyzzy")],
)
def test_a_word_is_looked_up_in_any_inflection(word, lemma):
    assert wordnet().lemma(word) == lemma


def test_related_words_start_with_the_users_synonyms(ontology_of):
    assert "car" in related_words("automobile")
    assert "car" not in related_words("machine")
    assert related_words("cars", ontology_of("Car: banger\n  Van"))[:2] == ["banger", "Van"]
