import json
import subprocess
import sys
from pathlib import Path

import pytest

from docgrove.cli.app import run
from tests.writing import message


@pytest.fixture
def search(open_library, tmp_path, capsys):
    (files := tmp_path / "files").mkdir()
    (files / "one.txt").write_text("Note\n\nThe plumber mended two boilers.")
    (files / "two.txt").write_text("Note\n\nThe hedge was cut.")
    (files / "Attic wiring.dwg").write_bytes(b"\0\1\2\3" * 20)
    open_library().add(files)

    def searched(*arguments):
        assert run(lambda _: 0, ["--library", str(tmp_path / "library"), "search", *arguments]) == 0
        out, error = capsys.readouterr()
        return json.loads(out) if "--json" in arguments else out + error

    return searched


def test_exact_takes_no_other_form_and_no_partial_match(search):
    assert (
        search("boiler", "--json")["total"] == search("boilers", "--exact", "--json")["total"] == 1
    )
    for query in ("boiler", "plumber hedge", "plumebr"):
        assert search(query, "--exact", "--json")["hits"] == []


def test_a_partial_match_says_what_it_lacks_and_a_correction_is_told(search):
    [hit] = search("when did the plumber mend the roof", "--json")["hits"]
    assert hit["lacks"] == ["roof"]
    assert "Lacks: roof" in search("when did the plumber mend the roof")
    answer = search("plumebr", "--json")
    assert (answer["query"], answer["corrected"]) == ("plumber", True)
    assert [answer["hits"][0]["snippet"][a:b] for a, b in answer["hits"][0]["marks"]] == ["plumber"]
    assert "Showing results for: plumber" in search("plumebr")


def test_an_unread_file_is_a_hit_with_no_id(search):
    [hit] = search("attic", "--json")["hits"]
    assert (hit["id"], Path(hit["path"]).name) == (None, "Attic wiring.dwg")
    assert hit["unread"] in search("attic")


def test_a_sentence_is_answered_without_the_slow_imports(search, tmp_path):
    program = (
        "import sys; from docgrove import Library\n"
        "assert Library(sys.argv[1]).search('when did the plumber mend the boiler').total\n"
        "assert not {'sklearn', 'scipy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "library"], check=True)


def test_a_hit_of_fields_alone_shows_the_writers_own_words(search, open_library, tmp_path):
    reply = message("Re: Hedge", "Ana wrote:\n> Is it cut?\n\nYes, on Monday.", "b", "a")
    (tmp_path / "reply.eml").write_text(reply)
    open_library().add(tmp_path / "reply.eml")
    assert [hit["snippet"] for hit in search("type:mail", "--json")["hits"]] == ["Yes, on Monday."]
