import numpy as np
import pytest

from docgrove.engine.cluster.separating import separate
from docgrove.engine.features.space import chart
from docgrove.engine.text.terms import count_terms
from tests.writing import SUBJECTS, prose


@pytest.mark.parametrize(
    ("spare", "expected"),
    [(5, ["astronomy", "baking", "football", "tax"]), (1, ["astronomy baking football", "tax"])],
)
def test_unrelated_subjects_are_taken_apart_if_there_is_room(pile, spare, expected):
    sizes = dict.fromkeys(SUBJECTS, 12) | {"tax": 90}
    files = pile({f"{kind}-{n}": prose(kind, n) for kind in sizes for n in range(sizes[kind])})
    corpus = files.load()
    _, families, cloud = chart(count_terms(corpus), {})
    kinds = np.array([files.names[id_].split("-")[0] for id_ in corpus.ids[families.firsts]])
    labels = separate(cloud, (kinds == "tax").astype(np.int64), spare, len(cloud))
    assert sorted(" ".join(np.unique(kinds[labels == n])) for n in set(labels)) == expected
