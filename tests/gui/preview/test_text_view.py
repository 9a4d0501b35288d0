import random
import re

from docgrove.gui.preview.passages import PART_LENGTH, Passages
from docgrove.gui.preview.text_view import TextView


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
