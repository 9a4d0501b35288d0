"""Dates from a file's own time, and the user's corrections."""

import datetime
import os

import pytest

from docgrove.engine.runtime.errors import WrongCall
from docgrove.engine.store.folder import DATABASE


def touch(file, year):
    moment = datetime.datetime(year, 6, 15, 12).timestamp()
    os.utime(file, (moment, moment))


@pytest.fixture
def bill(files):
    (file := files / "bill.txt").write_text(
        "Gas meter reading\n\nThe boiler used less this winter."
    )
    touch(file, 2015)
    return file


@pytest.fixture
def library(open_library, bill):
    library = open_library()
    library.add(bill.parent)
    return library


def found(library, query="boiler"):
    return library.entries(library.matching(query))


def test_a_files_time_follows_the_file_and_disturbs_nothing(library, bill):
    [before], tree = found(library, "date:2015"), library.tree()
    assert (before.date, before.date_from, before.size) == (
        "2015-06-15",
        "file",
        bill.stat().st_size,
    )
    touch(bill, 2018)
    library.sync()
    bill.rename(bill.with_name("moved.txt"))
    library.sync()
    assert [entry.id for entry in found(library, "date:2018")] == [before.id]
    assert (found(library, "date:2015"), library.tree()) == ([], tree)


def test_a_correction_is_searched_and_can_be_undone(library):
    [before], tree = found(library), library.tree()
    library.correct([before.id], title="Quarterly  furnace")
    library.correct([before.id], date="9 March 2001")
    [entry] = found(library, "title:furnace date:2001-03-09")
    assert (entry.title, entry.date_from) == ("Quarterly furnace", "user")
    assert (found(library, "title:meter"), library.tree()) == ([], tree)
    library.undo()
    library.undo()
    assert (found(library, "title:meter date:2015"), found(library, "furnace")) == ([before], [])
    library.redo()
    assert found(library, "furnace")[0].date == before.date


def test_a_correction_outlives_edits_moves_and_repair(library, open_library, bill):
    [before] = found(library)
    library.correct([before.id], "Furnace", "2001-03-09")
    bill.write_text(f"{bill.read_text()} So it goes.")
    library.sync()
    bill.rename(bill.with_name("moved.txt"))
    library.sync()
    assert [entry.id for entry in found(library, "furnace date:2001")] == [before.id]
    library.close()
    (library.folder / DATABASE).unlink()
    library = open_library()
    assert library.sync().repair
    assert [entry.id for entry in found(library, "furnace date:2001")] == [before.id]
    library.undo()
    assert found(library)[0].title == before.title


def test_many_documents_are_corrected_in_one_step(library):
    ids = library.tree().members()[:5]
    library.correct(ids, date="1999-01-02")
    assert sorted(library.matching("date:1999")) == sorted(ids)
    library.undo()
    assert not library.matching("date:1999")


def test_an_unclear_correction_is_refused_with_its_cause(library):
    refusals = {"03/04/2021": "could be", "2021-02-30": "not a date", "": "not a date"}
    for date, cause in refusals.items():
        with pytest.raises(WrongCall, match=cause):
            library.correct([1], date=date)
    with pytest.raises(WrongCall, match="title needs"):
        library.correct([1], title=" ")
    assert library.status().undo is None
