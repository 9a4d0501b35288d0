import pytest

from docgrove.engine.labels.fitness import rate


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
def test_a_noun_phrase_that_names_a_subject_is_fitter(better, worse, language):
    assert rate(better.split(), language) > 1.5 * rate(worse.split(), language)
