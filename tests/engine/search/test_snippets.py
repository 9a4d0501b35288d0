import random

import pytest

from docgrove.engine.search import snippets
from docgrove.engine.search.query import parse, phrases_to_mark
from docgrove.engine.text.words import WORD, words_of


def marks(query, text, widened=()):
    return snippets.marks(phrases_to_mark(parse(query).root, widened), text)


def snippet(query, text):
    return snippets.snippet(phrases_to_mark(parse(query).root), text)


def marked(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [
        ("cat", "Cat, cats, concat and CAT_2.", ["Cat", "CAT"]),
        ("comp*", "Computers compute, but decompose.", ["Computers", "compute"]),
        ('"to be"', "To\n> be or to go, to. Be", ["To\n> be", "to. Be"]),
        ("muller", "Die Straße des Herrn MÜLLER, Müllers Sohn", ["MÜLLER"]),
        ("strasse final", "ﬁ ß Straße, the ﬁnal one", ["Straße", "ﬁnal"]),
        ("cafe", "e\u0301e\u0301 cafe\u0301 ok", ["cafe\u0301"]),
        ("c", "C++ and C# and C.", ["C"]),
        ("c++", "C++ and C# and C.", ["C++"]),
        ("北京 linux", "我在北京用Linux™。京北", ["北京", "Linux"]),
        ("и", "или и нет", ["и"]),
        ("cat -dog type:pdf name:bird", "cat dog pdf bird", ["cat"]),
        ('"big cat" cat', "a big cat", ["big cat"]),
        ("cat", "", []),
    ],
)
def test_marks_exactly_the_hits(query, text, expected):
    assert marked(text, marks(query, text)) == expected


def test_marks_the_words_that_a_query_was_widened_by():
    text = "A car is a motor vehicle."
    assert marked(text, marks("auto", text, ["car", "motor vehicle"])) == ["car", "motor vehicle"]


def test_marks_agree_with_the_words_of_the_index():
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices("aAsSßéÉﬁfiİσςΣ北か1²_+#  .\n", k=40))
        words = [(words_of(found.group()), found.span()) for found in WORD.finditer(text)]
        wanted, span = chance.choice(words)
        expected = [span for word, span in words if word == wanted]
        assert marks(f'"{text[slice(*span)]}"', text) == expected, text


def test_shows_the_passage_with_most_of_the_query_on_one_line():
    filler = "Nothing to see in these words.\n" * 40
    found = snippet("heron river", f"A heron. {filler} The heron\nstood in the river. {filler}")
    assert marked(found.text, found.marks) == ["heron", "river"]
    assert "The heron stood in the river." in found.text
    assert found.text.startswith("… ") and found.text.endswith(" …")
    assert len(found.text) < 260
    assert set(words_of(found.text)) <= set(words_of(filler + "heron stood the river"))


def test_repeats_the_heading_only_for_a_hit_that_is_nowhere_else():
    text = "Grey heron\n\nA heron eats fish."
    assert snippet("heron", text).text == "A heron eats fish."
    assert snippet("grey heron", text).text == "Grey heron A heron eats fish."


def test_a_fields_words_do_not_choose_the_snippet():
    text = "Dear Ana, dear Ana Lima. " + "Nothing to see here. " * 30 + "The heron is back."
    found = snippet("from:ana to:lima title:dear heron", text)
    assert marked(found.text, found.marks) == ["heron"]


def test_shows_the_opening_when_the_hit_is_not_in_the_text():
    assert snippet("from:ana", "\n" * 300 + "Short   and sweet.\n").text == "Short and sweet."


@pytest.mark.parametrize("filler", ["plain words go by ", "größere Wörter ﬁx ", "没有空格的文字"])
def test_shows_a_hit_at_the_end_of_a_huge_text(filler):
    text = filler * (20_000_000 // len(filler.encode())) + " the last Heron"
    found = snippet("heron", text)
    assert marked(found.text, found.marks) == ["Heron"]
    assert len(found.text) < 260
