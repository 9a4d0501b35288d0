import numpy as np
import pytest

from docgrove.engine.text.vectors import unit_rows, word_vectors

# Lengths and cosines that the wordllama package gives, which stored libraries were made with.
ORIGINAL = [
    ("huge", "enormous", 7.59, 0.597),
    ("invoice", "bread", 8.93, -0.078),
    ("sourdough starter", "baking bread", 6.12, 0.289),
    ("Steuererklärung", "Steuer", 6.38, 0.644),
    ("確定申告", "税金", 2.85, 0.302),
]


@pytest.mark.parametrize(("a", "b", "length", "cosine"), ORIGINAL)
def test_the_table_stays_near_the_original_model(a, b, length, cosine):
    vectors = word_vectors([a, b])
    assert np.linalg.norm(vectors[0]) == pytest.approx(length, rel=0.01)
    assert np.dot(*unit_rows(vectors)) == pytest.approx(cosine, abs=0.02)


def test_a_word_has_the_same_vector_in_any_company():
    words = ["", "aaaaaaa", "tax return", "😀", " ", "\ud800", "a", "unbelievably"]
    alone = np.vstack([word_vectors([word]) for word in words])
    assert word_vectors(words) == pytest.approx(alone, abs=1e-5)
    assert alone.any(axis=1).tolist() == [bool(word) for word in words]


def test_no_words_give_no_rows():
    assert word_vectors([]).shape == (0, 256)
