import pytest

from docgrove.engine.labels.grammar import rate_phrase


@pytest.mark.parametrize(
    ("better", "worse", "language"),
    [
        ("oil change", "raises dividend", "en"),
        ("dividend", "record April", "en"),
        ("Canada", "Canadian", "en"),
        ("encryption", "result", "en"),
        ("DNS", "mln", "en"),
        ("OS X", "Kyle K", "en"),
        ("helmet", "quickly", "en"),
        ("Regierung", "politische", "de"),
        ("Wahl", "Prozent", "de"),
    ],
)
def test_a_noun_phrase_that_names_a_subject_rates_higher(better, worse, language):
    assert rate_phrase(better.split(), language) > 1.5 * rate_phrase(worse.split(), language)
