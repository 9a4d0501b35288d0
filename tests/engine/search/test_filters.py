from datetime import date

import pytest

from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.search.query import Dated, parse


@pytest.fixture(scope="module")
def shelf(shelve, letter, attaching):
    return shelve(
        {
            "Tax papers/2023/return": "The return was sent in May.",
            "Tax papers/2024/bill": "The bills were paid in May.",
            "Büro/tax": "A bill for a desk, size:large.",
            "news.eml": "List-Id: <news.example.org>\n" + letter("Issue 4", "May's news."),
            "old.eml": "List-Id: <old.news.example.org>\n" + letter("Issue 1", "Old news."),
            "trip.eml": "X-Gmail-Labels: Travel/Oslo,Work\n" + letter("Trip", "Booked."),
            "ana.eml": letter("Hello", "Greetings.", "Ana <ana@example.org>"),
            "jo.eml": letter("Hi", "Regards.", "Jo <jo.ana@example.org.uk>"),
            "read.eml": attaching("Minutes", "minutes.txt", "We met at noon."),
            "unread.eml": attaching("Drawing", "porch.dwg", "\0\1\2\3" * 20),
        }
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("in:tax", "return bill"),
        ('path:"tax papers/2023"', "return"),
        ("in:buro", "tax"),
        ("in:pap*", "return bill"),
        ("path:2024/bill.txt", "bill"),
        ("in:oslo", "trip"),
        ("may -in:2023", "bill news"),
        ("label:work", "trip"),
        ("label:(oslo OR rome)", "trip"),
        ("list:news", "news old"),
        ('list:"news.example.org"', "news"),
        ("has:attachment", "read unread"),
        ("HAS:Attachments drawing", "unread"),
        ("from:ana@example.org", "ana jo"),
        ('from:"Ana@example.org"', "ana"),
    ],
)
def test_a_field_is_answered_from_the_store(shelf, query, expected):
    assert shelf.found(query) == set(expected.split())
    assert set(shelf.names(shelf.finder.matching(query))) == set(expected.split())


def test_a_whole_path_finds_what_is_under_it(shelf):
    assert shelf.found(f'path:"{shelf.files / "Tax papers" / "2024"}"') == {"bill"}


def test_an_unknown_field_is_searched_as_text_and_a_message_says_so(shelf):
    results = shelf.search("size:large")
    assert shelf.names(results.ids) == ["tax"]
    assert 'no field "size:"' in results.message
    for query in ("Re: trip", "https://example.org", "10:30", '"size:large"'):
        assert "field" not in (shelf.search(query).message or "")


def test_matching_is_exact_and_refuses_what_it_cannot_use(shelf):
    assert shelf.names(shelf.finder.matching("text:bill")) == ["tax"]
    assert shelf.finder.matching("bills desk") == shelf.finder.matching("retrun") == []
    for query in ("bill date:soon", "has:wings", "group:none"):
        with pytest.raises(WrongCall):
            shelf.finder.matching(query)


def test_the_folders_above_a_source_do_not_count(shelf):
    """Or `in:home` would find all that lies under /home."""
    assert not shelf.finder.matching(f'in:"{shelf.files.parent.name}"')
    assert "bill" in shelf.found(f'in:"{shelf.files.name}"')


def test_today_moves_on_while_the_program_runs(monkeypatch):
    class Later(date):
        @classmethod
        def today(cls):
            return cls(2040, 5, 6)

    parse("date:today")
    monkeypatch.setattr("docgrove.engine.search.query.date", Later)
    assert parse("date:today").root == Dated(20400506, 20400506)
