import random
import textwrap

import pytest

from tests.importers.making import pdf_of, typeset
from tests.writing import SUBJECTS, home_of, ids_by_name, message, prose, write_library


@pytest.fixture
def linked(open_library, tmp_path):
    """Adds files by name and text, and gives the sets of names that share the link."""

    def add(texts, link):
        (tmp_path / "files").mkdir()
        for name, text in texts.items():
            (tmp_path / "files" / name).write_bytes(text if type(text) is bytes else text.encode())
        library = open_library()
        library.add([tmp_path / "files"])
        sets = {}
        for name, id_ in ids_by_name(library).items():
            sets.setdefault(getattr(library.entries([id_])[0], link), set()).add(name[0])
        return sorted("".join(sorted(names)) for key, names in sets.items() if key)

    return add


def test_replies_join_by_their_headers_even_if_the_first_message_is_absent(linked):
    texts = {
        "a.eml": message("Plans", "One.", "a"),
        "b.eml": message("Something else", "Two.", "b", replies_to="a"),
        "c.eml": message("Re: Lost", "Three.", "c", replies_to="absent"),
        "d.eml": message("Re: Lost", "Four.", "d", replies_to="absent"),
        "e.eml": message("Plans", "Five.", "e"),
    }
    assert linked(texts, "thread") == ["ab", "cd"]


def test_a_reply_that_names_no_message_joins_its_subject_if_that_is_recent(linked):
    texts = {
        "a.eml": message("Budget", "One.", day=1),
        "b.eml": message("RE: budget", "Two.", day=3),
        "c.eml": message("Re: Budget", "Three.", day=3).replace("2021", "2024"),
        "d.eml": message("Re: Help", "Four.", day=None),
        "e.eml": message("Re: Help", "Five.", day=None),
    }
    assert linked(texts, "thread") == ["ab"]


def test_a_copy_in_another_format_is_one_but_a_draft_is_not(linked):
    text = prose("baking", 1, words=400)
    texts = {
        "a.txt": text,
        "b.html": f"<html><body><p>{text}</p></body></html>",
        "c.txt": text + prose("tax", 1, words=30),
        "d.txt": prose("baking", 2, words=400),
    }
    assert linked(texts, "copy_of") == ["ab"]


def test_page_numbers_and_running_heads_do_not_hide_a_copy(linked):
    text = prose("baking", 1, words=600)
    lines = textwrap.wrap(text, 70)
    pages = [
        ["Village cookbook", *lines[start : start + 25], f"Page {start // 25 + 1} of 3"]
        for start in range(0, len(lines), 25)
    ]
    texts = {
        "a.txt": text,
        "b.pdf": pdf_of(list(map(typeset, pages))),
        "c.html": f"<p>{text} 7</p>",
    }
    assert linked(texts, "copy_of") == ["ab"]


def test_one_number_sign_name_or_tick_tells_records_apart(linked):
    terms = prose("tax", 1, words=400)
    entries = ["12.50", "-12.50", "1250", "12.51", "$12.50", "€12.50", "Ann ☐", "Ann ☒", "Bo ☒"]
    texts = {f"{n}.txt": f"Bill\n\nDue: {entry}\n\n{terms}" for n, entry in enumerate(entries)}
    texts["x.txt"] = texts["0.txt"].replace("\n", "\r\n")
    texts["y.html"] = f"<p>Bill<p>Due: 12.52<p>{terms}"
    assert linked(texts, "copy_of") == ["0x"]


def test_an_edited_copy_stops_being_one_and_the_others_stay(open_library, tmp_path):
    files, library = write_library(tmp_path / "files"), open_library()
    for name in "abc":
        (files / f"{name}.txt").write_text("The rent is 900 a month.")
    library.add([files])
    (files / "a.txt").write_text("The rent is 1900 a month.")
    library.sync()
    ids = ids_by_name(library)
    assert library.copies() == [(ids["b.txt"], ids["c.txt"])]


def test_a_shared_disclaimer_or_the_same_thanks_makes_no_copies(linked):
    disclaimer = prose("tax", 0, words=300)
    texts = {f"{n}.txt": prose("baking", n, words=30) + disclaimer for n in range(8)}
    texts["x.eml"] = message("Hello", "Thanks!", sender="one@example.org")
    texts["y.eml"] = message("Hello", "Thanks!", sender="two@example.org")
    assert linked(texts, "copy_of") == []


def test_threads_stay_whole_in_whatever_order_their_messages_arrive(open_library, tmp_path):
    rng, files, library = random.Random(3), write_library(tmp_path / "files", 30), open_library()
    library.add([files])
    for number in rng.sample(range(6), 6):
        body = prose(rng.choice(list(SUBJECTS)), number + 100)
        text = message(f"Topic {number}", body, f"m{number}", replies_to=f"m{number - 1}")
        (files / f"{number}.eml").write_text(text)
        library.sync()
    tree, ids = library.tree(), ids_by_name(library)
    assert len({home_of(tree, ids[f"{number}.eml"]) for number in range(6)}) == 1
