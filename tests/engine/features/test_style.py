import numpy as np

from docgrove.engine.features.space import fit_space
from docgrove.engine.text.terms import count_terms
from tests.writing import SUBJECTS, prose


def table(subject, seed):
    words = prose(subject, seed, 30).rstrip(".\n").split()[1::2]
    return "\n".join(f"{word.upper()}: {seed + n}, {3 * n}" for n, word in enumerate(words))


def test_style_tells_prose_from_tables_and_makes_neighbours_within_a_subject(pile, monkeypatch):
    kinds = {"prose": prose, "table": table}
    files = pile(
        {
            f"{k}-{s}{n}": write(s, n)
            for k, write in kinds.items()
            for s in SUBJECTS
            for n in range(12)
        }
    )
    space, threads, samples = fit_space(count_terms(files.load()), {})
    is_prose = np.isin(space.ids[threads.firsts], files.starting("prose"))
    alike = is_prose[:, None] == is_prose
    assert ((samples.styles @ samples.styles.T > 0) == alike).all()
    monkeypatch.setattr("docgrove.engine.features.samples._STYLE_WEIGHT", 0)
    plain = fit_space(count_terms(files.load()), {})[2]
    assert samples.graph.toarray()[~alike].sum() < 0.7 * plain.graph.toarray()[~alike].sum()
