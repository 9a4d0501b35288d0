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
