import pytest

from docgrove.engine.records import Moved, Tree


@pytest.mark.parametrize(
    ("second", "sentence"),
    [
        ("Tax", "Also moved to “Tax”: 2 from “Mail”, 1 from “Bank”."),
        ("Car", "Also moved: 2 from “Mail” to “Tax”, 1 from “Bank” to “Car”."),
    ],
)
def test_a_group_that_took_all_that_moved_is_named_once(second, sentence):
    moved = Moved("Mail", "Tax", (1, 2)), Moved("Bank", second, (3,))
    assert Tree(moved=moved).what_else_moved() == sentence
