import os
import shutil
import zipfile
from pathlib import Path

import pytest

from docgrove.engine.records import Change
from tests.writing import home_of, ids_by_name, mailbox, message, prose


@pytest.fixture
def moved(open_library, files):
    """A library, a recipe that was moved among the football, and the group that it is in."""
    library = open_library()
    library.add([files])
    ids = ids_by_name(library)
    group = home_of(library.tree(), ids["football-0.txt"])
    library.move([ids["baking-0.txt"]], group)
    return library, ids["baking-0.txt"], group


@pytest.mark.parametrize("leave", [lambda path: path.unlink(), lambda path: path.write_text("")])
@pytest.mark.parametrize(
    ("name", "more"), [("baking-0.txt", ""), ("baking-0.txt", " Add cardamom."), ("back.txt", "")]
)
def test_a_file_that_comes_back_has_its_id_and_its_edit(moved, files, leave, name, more):
    library, id_, group = moved
    text = (files / "baking-0.txt").read_text()
    for _ in range(2):
        leave(Path(library.entries([id_])[0].path))
        assert library.sync().removed == 1
        (files / name).write_text(text + more)
        change = library.sync()
        assert (change.added, change.updated, change.removed) == (1, 0, 0)
        assert ids_by_name(library)[name] == id_
        assert home_of(library.tree(), id_) == group
        assert sorted(library.search("type:txt", 100).ids) == sorted(library.tree().members())


def test_another_text_under_the_same_name_is_another_document(moved, files):
    library, id_, _ = moved
    (files / "baking-0.txt").unlink()
    library.sync()
    (files / "baking-0.txt").write_text(prose("astronomy", 77))
    assert library.sync() == Change(added=1)
    assert id_ not in library.tree().members()


def test_removing_a_source_forgets_what_had_left_it(moved, files, tmp_path):
    library, id_, _ = moved
    away = (files / "baking-0.txt").rename(tmp_path / "away.txt")
    library.sync()
    library.remove([files])
    stored = b"".join(path.read_bytes() for path in library.folder.rglob("*") if path.is_file())
    assert b"baking-0" not in stored
    library.add([away])
    assert id_ not in library.tree().members()


def test_a_message_restored_to_its_mailbox_teaches_again(open_library, files):
    mail = [message(f"Note {n}", prose("tax", n), f"m{n}") for n in range(3)]
    (files / "inbox").write_text(mailbox(mail))
    library = open_library()
    library.add([files])
    example = library.search('title:"Note 0"').ids[0]
    group = library.teach("Taxes", [example]).groups[0].id
    (files / "inbox").write_text(mailbox(mail[1:]))
    assert library.sync() == Change(removed=1)
    (files / "inbox").write_text(mailbox([*mail[1:], f"Status: RO\n{mail[0]}"]))
    assert library.sync() == Change(added=1)
    assert home_of(library.tree(), example) == group


def test_renumbered_files_keep_their_ids_even_if_one_is_edited(moved, files):
    library, id_, group = moved
    ids = ids_by_name(library)
    (files / "baking-1.txt").rename(files / "baking-9.txt")
    (files / "baking-1.txt").write_text(prose("baking", 0) + "More.")
    (files / "baking-0.txt").write_text(prose("baking", 70))
    assert library.sync() == Change(added=1, updated=2)
    now = ids_by_name(library)
    assert (now["baking-1.txt"], now["baking-9.txt"]) == (id_, ids["baking-1.txt"])
    assert home_of(library.tree(), now["baking-0.txt"]) != group


def test_an_edit_passes_to_the_copy_when_the_original_is_deleted_later(moved, files):
    library, id_, group = moved
    shutil.copy(files / "baking-0.txt", files / "copy.txt")
    library.sync()
    (files / "baking-0.txt").unlink()
    assert library.sync() == Change(removed=1)
    assert (ids_by_name(library)["copy.txt"], home_of(library.tree(), id_)) == (id_, group)


def test_a_taught_folder_still_teaches_after_it_is_renamed(open_library, files):
    (files / "Mine").mkdir()
    for number in range(3):
        (files / "Mine" / f"{number}.txt").write_text(prose("tax", number))
    library = open_library()
    library.add([files])
    group = library.teach("Mine", folder=str(files / "Mine")).groups[0].id
    ((files / "Mine").rename(files / "Ours") / "new.txt").write_text(prose("football", 60))
    library.sync()
    assert home_of(library.tree(), ids_by_name(library)["new.txt"]) == group


def test_a_copy_takes_nothing_from_an_unplugged_drive(open_library, files, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    with zipfile.ZipFile(drive / "papers.zip", "w") as archive:
        for number in range(2):
            archive.writestr(f"{number}.txt", prose("tax", number))
    library = open_library()
    library.add([files, drive])
    drive.rename(tmp_path / "unplugged")
    (files / "copy.txt").write_text(prose("tax", 0))
    assert library.sync() == Change(added=1)


def test_deleting_the_last_file_of_a_source_is_not_unplugging_it(moved, files):
    library = moved[0]
    for path in files.iterdir():
        path.unlink()
    assert library.sync() == Change(removed=24)
    assert library.status().offline == ()


@pytest.mark.parametrize("seconds", [-11_644_473_600, 10_500_000_000], ids=["1601", "2302"])
def test_a_file_with_an_odd_time_is_read_once(moved, files, seconds):
    library = moved[0]
    (files / "odd.txt").write_text(prose("tax", 1))
    os.utime(files / "odd.txt", (seconds, seconds))
    assert (library.sync(), library.sync()) == (Change(added=1), Change())
