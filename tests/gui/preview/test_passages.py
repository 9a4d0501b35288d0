from gui.preview.passages import join_quoted_lines


def test_wrapped_quotations_are_joined_level_by_level():
    long = "a line that the writer's mail program cut at about this length"
    message = f"> > {long}\n> > and its end.\n> {long}\n> and more.\n>\n> one\n> two\nMine."
    assert join_quoted_lines(message) == (
        f"> > {long} and its end.\n> {long} and more.\n>\n> one\n> two\nMine."
    )
