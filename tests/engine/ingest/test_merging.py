import shutil

import pytest

from docgrove.engine.records import Change
from docgrove.engine.store.store import Store
from tests.writing import home_of, mailbox, message, prose

SUBJECTS = ("baking", "astronomy", "football")


def messages(numbers, more=""):
    return [message(f"Note {n}", prose(SUBJECTS[n % 3], n), f"m{n}", more=more) for n in numbers]


def by_title(library):
    return {entry.title: entry for entry in library.entries(library.tree().members())}


@pytest.fixture
def mail(tmp_path):
    """24 messages in the inbox, of which the first 12 are also in a Maildir, and read there."""
    (tmp_path / "mail" / "Old" / "cur").mkdir(parents=True)
    (tmp_path / "mail" / "Inbox").write_text(mailbox(messages(range(24))))
    for number, text in enumerate(messages(range(12), "Received: by mx\nX-Spam-Score: 0")):
        (tmp_path / "mail" / "Old" / "cur" / f"{number}!2,S").write_text(text)
    return tmp_path / "mail"


@pytest.fixture
def library(open_library, mail):
    library = open_library()
    assert library.add([mail]) == Change(added=24)
    return library


def test_a_message_counts_once_and_is_found_by_each_folder(library):
    assert library.status().documents == len(library.tree().members()) == 24
    assert library.copies() == []
    counts = {"note": 24, "in:old": 12, "in:inbox": 24, "label:old": 12, "is:unread": 12}
    assert {query: library.search(query).total for query in counts} == counts
    assert by_title(library)["Note 0"].folders == ("Inbox", "Old")


def test_flags_are_found_by_the_names_that_mail_programs_give_them(library, mail):
    (mail / "Old/cur/3!2,S").rename(mail / "Old/cur/3!2,FS")
    library.sync()
    assert [len(library.matching(f"is:{flag}")) for flag in ("read", "starred")] == [12, 1]


def test_only_what_changed_is_reported(library, mail):
    (mail / "Old/cur/3!2,S").rename(mail / "Old/cur/3!2,FS")
    assert library.sync() == Change(updated=1)
    assert library.matching("is:flagged") == [by_title(library)["Note 3"].id]
    assert library.add([mail / "Old/cur/4!2,S"]) == Change()


def test_removing_a_folder_keeps_what_another_holds(library, mail):
    before = by_title(library)["Note 0"].id
    assert library.remove([mail / "Inbox"]) == Change(removed=12)
    (mail / "Old/cur/0!2,S").rename(mail / "Old/cur/0!2,FS")
    assert library.sync() == Change(updated=1)
    assert (by_title(library)["Note 0"].id, by_title(library)["Note 0"].folders) == (
        before,
        ("Old",),
    )
    assert library.add([mail / "Inbox"]) == Change(added=12, updated=12)


def test_a_removed_message_is_listed_in_each_of_its_places(library):
    library.remove(ids=[by_title(library)["Note 0"].id])
    assert [item.rule for item in library.status().left_out] == ["removed by you"] * 2


def test_a_folder_that_holds_only_copies_teaches_also_after_it_is_renamed(library, mail):
    group = library.teach("Old", folder=str(mail / "Old")).groups[0].id
    (mail / "Old").rename(mail / "Older")
    library.sync()
    (mail / "Older/cur/13").write_text(*messages([13]))
    library.sync()
    assert home_of(library.tree(), by_title(library)["Note 13"].id) == group


def test_the_original_comes_from_a_copy_that_is_at_hand(library, mail):
    (mail / "Inbox").unlink()
    assert b"Note 0" in library.original(by_title(library)["Note 0"].id)[1]


def test_copies_that_were_documents_of_their_own_pass_on_every_edit(open_library, mail, tmp_path):
    """As in a library of format 1, which has no keys until its mail is read again."""
    shutil.move(mail / "Old", tmp_path)
    library = open_library()
    library.add([mail])
    with Store(library.folder) as store:
        store.db.run("UPDATE documents SET message_key = NULL")
        shutil.move(tmp_path / "Old", mail)
        library.sync()
        first, second, *_ = sorted(library.matching('title:"Note 0"'))
        only = max(library.matching('title:"Note 1"'))
        library.tag("First", [first])
        library.tag("Second", [second, only])
        store.db.run("UPDATE files SET reader = ''")
    library.sync()
    found = by_title(library)
    assert library.status().documents == 24
    assert (found["Note 0"].id, set(found["Note 0"].tags)) == (first, {"First", "Second"})
    assert (found["Note 1"].id, found["Note 1"].tags) == (only, ("Second",))
