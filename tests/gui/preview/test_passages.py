from docgrove.gui.preview.passages import Passages, join_quoted_lines


def test_wrapped_quotations_are_joined_level_by_level():
    long = "a line that the writer's mail program cut at about this length"
    message = f"> > {long}\n> > and its end.\n> {long}\n> and more.\n>\n> one\n> two\nMine."
    assert join_quoted_lines(message) == (
        f"> > {long} and its end.\n> {long} and more.\n>\n> one\n> two\nMine."
    )


def test_a_sentence_is_joined_before_a_number_but_a_list_or_a_log_is_not():
    long = "a line that the writer's mail program cut at about this length"
    assert Passages(f"{long}\n512 megabytes").part(0).text == f"{long} 512 megabytes"
    for apart in ("2. the next step", "2024-01-05 started"):
        assert Passages(f"{long}\n{apart}").part(0).text == f"{long}\n{apart}"
