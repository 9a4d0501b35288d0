import pytest

from docgrove.engine.records import Change
from docgrove.engine.runtime.progress import Progress
from tests.writing import home_of, mailbox, message, prose

SUBJECTS = ("baking", "astronomy", "football")


@pytest.fixture(params=["whole", "by message", "from the last message"], autouse=True)
def way(request, monkeypatch):
    """Each size of mailbox is read in its own way, and all must behave alike."""
    if request.param != "whole":
        monkeypatch.setattr("docgrove.engine.ingest.writer._LARGE", 0)
    if request.param == "from the last message":
        monkeypatch.setattr("docgrove.engine.ingest.writer._HUGE", 0)
    return request.param


def messages(numbers):
    return [message(f"Note {n}", prose(SUBJECTS[n % 3], n), id_=f"m{n}") for n in numbers]


def ids_by_title(library):
    return {entry.title: entry.id for entry in library.entries(library.tree().members())}


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "mail").mkdir()
    (tmp_path / "mail" / "Inbox").write_text(mailbox(messages(range(24))))
    return tmp_path / "mail" / "Inbox"


@pytest.fixture
def library(open_library, inbox):
    library = open_library()
    assert library.add([inbox.parent]) == Change(added=24)
    return library


def test_only_appended_mail_is_read(library, inbox, way):
    steps = []
    with inbox.open("a") as file:
        file.write(mailbox(messages([24, 25])))
    assert library.sync(progress=Progress(steps.append)) == Change(added=2)
    assert max(step.done for step in steps) == (1 if way == "whole" else 2)


def test_compacting_keeps_ids_edits_and_originals(library, inbox):
    ids = ids_by_title(library)
    target = home_of(library.tree(), ids["Note 4"])
    library.move([ids["Note 21"]], target)
    inbox.write_text(mailbox(messages(range(2, 28))))
    assert library.sync() == Change(added=4, removed=2)
    assert ids_by_title(library)["Note 21"] == ids["Note 21"]
    assert home_of(library.tree(), ids["Note 21"]) == target
    assert b"Subject: Note 21" in library.original(ids["Note 21"])[1]


def test_a_message_filed_in_another_mailbox_keeps_its_id(library, inbox):
    ids = ids_by_title(library)
    inbox.write_text(mailbox(messages(range(2, 24))))
    inbox.with_name("Archive").write_text(mailbox(messages(range(2))))
    assert library.sync() == Change(updated=2)
    assert ids_by_title(library) == ids


def test_a_removed_message_does_not_come_back_until_its_mailbox_is_added(library, inbox):
    assert library.remove(ids=[ids_by_title(library)["Note 3"]]) == Change(removed=1)
    inbox.write_text(mailbox(messages(range(1, 24))))
    assert library.sync() == Change(removed=1)
    assert library.add([inbox]) == Change(added=1)
