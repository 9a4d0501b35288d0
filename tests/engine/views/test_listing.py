import random

import pytest

from docgrove.engine.records import ListView
from docgrove.engine.views.listing import facets, listing
from docgrove.engine.views.records import Facets

ADA = "Ada Lovelace <ada@example.org>"
CHARLES = "Charles Babbage <charles@example.org>"


def rows(store, ids=None, **view):
    return list(listing(store, ids, ListView(**view)).ids)


def test_the_given_order_is_kept_and_unknown_ids_are_dropped(store_of):
    assert rows(store_of({}, {}, {}), [3, 99, 1, 2]) == [3, 1, 2]


@pytest.mark.parametrize("sort", [None, "title", "from", "date", "type"])
def test_nothing_to_list_is_no_error(store_of, sort):
    assert rows(store_of(), sort=sort) == rows(store_of({}), [], sort=sort) == []
    assert facets(store_of(), None) == Facets([], [], [])


def test_titles_sort_as_a_person_files_them(store_of):
    titles = ["apple", "“Banana”", "Éclair", "egg", "Part 9", "part 10", "Zebra", "Яблоко", "苹果"]
    store = store_of(*({"title": title} for title in titles))
    ids = list(range(1, len(titles) + 1))
    assert rows(store, ids[::-1], sort="title") == ids
    assert rows(store, ids, sort="title", descending=True) == ids[::-1]


def test_blanks_come_last_and_ties_keep_their_order_both_ways(store_of):
    store = store_of({}, {"authors": ADA}, {"authors": CHARLES}, {"authors": ADA}, {})
    assert rows(store, sort="from") == [2, 4, 3, 1, 5]
    assert rows(store, sort="from", descending=True) == [3, 2, 4, 1, 5]


def test_dates_on_one_day_sort_by_the_moment(store_of):
    dates = [None, "2024-03-01T09:00:00-05:00", "2024-03-01T12:00:00+00:00", "2023-12-31"]
    assert rows(store_of(*({"date": date} for date in dates)), sort="date") == [4, 3, 2, 1]


def test_a_date_range_includes_both_of_its_days(store_of):
    dates = ["2024-02-29T23:59:00", "2024-03-01", "2024-03-31T23:30:00-08:00", "2024-04-01", None]
    store = store_of(*({"date": date} for date in dates))
    assert rows(store, since="2024-03-01", until="2024-03-31") == [2, 3]


def test_a_thread_and_its_copies_fold_behind_their_first_row(store_of):
    store = store_of(
        {"thread": 1},
        {"thread": 1, "copy_of": 2},
        {"copy_of": 2},
        {"thread": 1, "parent": 1},
        {"copy_of": 5},
        {"copy_of": 5},
    )
    shown = listing(store, [6, 2, 4, 1, 3, 5], ListView())
    assert (shown.ids, shown.folded) == ([6, 2, 4], {6: (5,), 2: (1, 3)})
    assert rows(store, fold=False) == [1, 2, 3, 4, 5, 6]


def test_a_copy_that_passes_the_filter_shows_when_its_twin_does_not(store_of):
    store = store_of({"copy_of": 1, "format": "pdf"}, {"copy_of": 1, "format": "doc"})
    assert rows(store, formats=("doc",)) == [2]


def test_each_facet_counts_the_rows_that_its_filter_gives(store_of):
    chance = random.Random(1)
    people = [ADA, CHARLES, "ada@example.org", "Lovelace, Ada <al@example.com>", ""]
    store = store_of(
        *(
            {
                "authors": chance.choice(people),
                "recipients": "\n".join(chance.sample(people[:-1], chance.randrange(3))),
                "format": chance.choice(["pdf", "email"]),
                "date": chance.choice([None, "2020-12-31T23:00:00-05:00", "2021-01-01"]),
            }
            for _ in range(80)
        )
    )
    ids = chance.sample(range(1, 81), 50)
    offered = facets(store, ids)
    assert [name for name, _ in offered.correspondents] == ["Ada Lovelace", "Charles Babbage"]
    assert [year for year, _ in offered.years] == [2021, 2020]
    for name, count in offered.correspondents:
        assert len(rows(store, ids, correspondent=name)) == count
    for name, count in offered.formats:
        assert len(rows(store, ids, formats=(name,))) == count
    for year, count in offered.years:
        assert len(rows(store, ids, since=f"{year}-01-01", until=f"{year}-12-31")) == count


def test_a_person_has_the_same_name_in_any_part_of_the_library(store_of):
    store = store_of({"authors": ADA}, {"authors": "ada@example.org"})
    assert facets(store, [2]).correspondents == [("Ada Lovelace", 1)]
    store.documents.delete([1])
    assert facets(store, [2]).correspondents == [("ada@example.org", 1)]
