"""Two names are equal but for one thing, and the one that must lose is listed first."""

import numpy as np
import pytest

from docgrove.engine.labels.candidates import Candidate
from docgrove.engine.labels.keywords import Keywords
from docgrove.engine.labels.ranking import GroupContext, rank
from docgrove.engine.text.vectors import unit_rows

# Each name is one keyword, along an axis of its own.
AXES = np.eye(2, 3, dtype=np.float32)
EVERYWHERE = [[1, 1]] * 4


def best(
    names=("kayak", "canoe"),
    language="en",
    uses=EVERYWHERE,
    centroid=(1, 1, 0),
    sibling=(0, 0, 1),
    outside=(0, 0),
    subgroups=(0, 0, 0, 0),
    breadth=1,
    subject=None,
):
    uses = np.array(uses, np.float32)
    keywords = Keywords([], uses.mean(axis=0), np.array(outside), np.ones(2), uses)
    centroids = unit_rows(np.array([centroid, sibling], np.float32))
    parts = (np.unique(subgroups)[:, None] == subgroups) / len(uses)
    group = GroupContext(keywords, AXES, centroids[0], centroids[1:], parts, breadth)
    candidates = [Candidate(name, language, 1, spells=[n]) for n, name in enumerate(names)]
    if subject is not None:
        candidates[subject].covers = np.eye(2)[subject]
    return rank(candidates, AXES, group)[0].text


def test_of_two_equal_names_the_first_wins():
    assert best() == "kayak"


@pytest.mark.parametrize(
    "difference",
    [
        pytest.param({"centroid": (1, 1.2, 0)}, id="is nearer the centroid"),
        pytest.param({"sibling": (1, 0, 0)}, id="is further from a sibling"),
        pytest.param({"uses": [[1, 1], [1, 1], [1, 1], [0, 1]]}, id="covers more"),
        pytest.param({"names": ("Kayak", "canoe"), "subject": 1}, id="is an everyday subject"),
        pytest.param({"outside": (0.5, 0)}, id="is rarer outside"),
        pytest.param(
            {"uses": [[1, 0.4], [1, 0.4], [0, 0.4], [0, 0.4]], "subgroups": (0, 0, 1, 1)},
            id="speaks for every subgroup",
        ),
    ],
)
def test_a_name_wins_if_it(difference):
    assert best(**difference) == "canoe"


@pytest.mark.parametrize(
    ("names", "language", "breadth"),
    [
        (("doorknob", "chemistry"), "en", 1),
        (("chemistry", "oil change"), "en", 0),
        (("Sieg", "Fußball"), "de", 1),
    ],
)
def test_a_broad_group_favours_a_field_and_a_narrow_one_a_phrase(names, language, breadth):
    assert best(names, language, breadth=breadth) == names[1]
