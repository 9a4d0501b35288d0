import math

import pytest

from docgrove.engine.records import Group, Recipe, Tree
from docgrove.engine.tree.evaluation import evaluate, score
from tests.writing import SUBJECTS, prose


def classes(files, corpus):
    return [files.names[id_].split("-")[0] for id_ in corpus.ids.tolist()]


def test_a_perfect_grouping_gets_perfect_scores(pile):
    files = pile({f"{subject}-{n}": prose(subject, n) for subject in SUBJECTS for n in range(8)})
    found = evaluate(files.load(), classes(files, files.load()), Recipe())
    figures = [found.nmi, found.ari, found.accuracy, found.f_score, found.entropy]
    assert figures == pytest.approx([1, 1, 1, 1, 0])


def test_the_unsorted_count_as_a_group_and_subgroups_count_for_the_f_score(pile):
    files = pile({"a-0": "apple", "a-1": "apple!", "b-0": "brick", "b-1": "cloud"})
    a0, a1, b0, b1 = (files.ids[name] for name in ("a-0", "a-1", "b-0", "b-1"))
    inner = Group(2, "Apples", documents=(a0, a1))
    tree = Tree((Group(1, "Things", documents=(b0,), children=(inner,)),), (b1,))
    found = score(files.load(), classes(files, files.load()), tree, "auto", 0)
    assert found.accuracy == 0.75
    assert found.entropy == pytest.approx(3 / 4 * (math.log2(3) - 2 / 3))
    assert found.f_score == pytest.approx((1 + 2 / 3) / 2)
    assert found.similarity == pytest.approx((5 / 3 + 1) / 4)
