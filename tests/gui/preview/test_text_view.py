import random
import re

from docgrove.gui.preview.text_view import PART_LENGTH, Passages, TextView, join_quoted_lines


def test_every_hit_is_marked_exactly_whatever_stands_before_it(qtbot):
    rng = random.Random(0)
    pieces = [
        "word",
        "😀",
        "漢字",
        "\n",
        "\n\n",
        "\r\n",
        "\t",
        "\u2028",
        "<b>",
        "\n> quoted",
        "needle",
    ]
    text = " ".join(rng.choices(pieces, [200, *[5] * 9, 1], k=PART_LENGTH // 2))
    passages = Passages(text, [match.span() for match in re.finditer("needle", text)])
    assert len(passages) > 1
    qtbot.addWidget(view := TextView())
    view.show_passages(passages)
    for hit in range(view.hit_count):
        view.show_hit(hit)
        assert {mark.cursor.selectedText() for mark in view.editor.extraSelections()} == {"needle"}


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
