import shutil
import zlib

import pytest

from docgrove.engine.records import Change, Source
from docgrove.engine.runtime.errors import DocgroveError
from tests.writing import ids_by_name, mailbox, message, prose, write_library


@pytest.fixture
def files(tmp_path):
    write_library(tmp_path / "files" / "inner", subjects=["tax"])
    return write_library(tmp_path / "files")


@pytest.fixture
def library(open_library, files):
    library = open_library()
    library.add([files])
    return library


def test_a_removed_folder_stays_out_until_it_is_added_again(library, files):
    assert library.remove([files / "inner"]) == Change(removed=8)
    (files / "inner" / "more.txt").write_text(prose("tax", 50))
    assert library.sync() == Change()
    assert library.search("invoice").total == 0
    assert library.add([files / "inner"]) == Change(added=9)


def test_a_deleting_sync_rewrites_a_large_database_too(library, files):
    """Only that drops the stale copies of rows that SQLite leaves inside its pages."""
    database = library._store.db
    database.script("CREATE TABLE ballast AS SELECT zeroblob(40000000); DROP TABLE ballast")
    (files / "baking-0.txt").unlink()
    library.sync()
    assert database.value("PRAGMA freelist_count") == 0


def test_a_removed_file_stays_out_even_under_a_new_name(library, files):
    library.remove([files / "baking-0.txt"])
    (files / "baking-0.txt").rename(files / "again.txt")
    assert library.sync() == Change()


def test_a_removed_folder_stays_out_under_a_new_name_until_that_is_added(library, files):
    library.remove([files / "inner"])
    (files / "inner").rename(files / "renamed")
    assert library.sync() == Change()
    assert library.add([files / "renamed"]) == Change(added=8)


def test_a_removed_folder_that_trades_names_hides_only_itself(library, files):
    write_library(files / "open", each=2, subjects=["baking"])
    library.sync()
    library.remove([files / "inner"])
    (files / "inner" / "more.txt").write_text(prose("tax", 50))
    for old, new in (("inner", "spare"), ("open", "inner"), ("spare", "open")):
        (files / old).rename(files / new)
    assert library.sync() == Change(updated=2)
    assert library.add([files / "open"]) == Change(added=9)


def test_a_removed_file_can_be_added_from_where_it_has_gone(library, files, tmp_path):
    library.remove([files / "baking-0.txt"])
    assert library.add([(files / "baking-0.txt").rename(tmp_path / "it.txt")]) == Change(added=1)


def test_a_removed_message_stays_out_when_its_mailbox_is_renamed(library, files):
    letters = [message(name, prose("tax", name), name) for name in ("plain", "quokka")]
    (files / "Inbox").write_text(mailbox(letters))
    library.sync()
    library.remove(ids=library.search("quokka").ids)
    (files / "Inbox").rename(files / "Archive")
    assert library.sync() == Change(updated=1)
    assert library.add([files / "Archive"]) == Change(added=1)


def test_removing_one_copy_never_hides_the_other(library, files):
    (files / "copy.txt").write_bytes((files / "baking-0.txt").read_bytes())
    library.sync()
    library.remove([files / "copy.txt"])
    (files / "copy.txt").unlink()
    (files / "baking-0.txt").rename(files / "kept.txt")
    library.sync()
    assert "kept.txt" in ids_by_name(library)


def test_removing_the_source_empties_the_library_and_leaves_the_files(library, files):
    assert library.remove([files]) == Change(removed=32)
    assert (library.status().sources, library.tree().members()) == ((), [])
    assert library.sync() == Change()
    assert len(list(files.rglob("*.txt"))) == 32


def test_an_unknown_path_is_refused(library, tmp_path):
    with pytest.raises(DocgroveError, match="nothing from"):
        library.remove([tmp_path / "elsewhere"])


def test_a_removed_message_stays_out_of_another_mailbox_until_it_is_named(library, files):
    plain, private = (message(name, prose("tax", name), name) for name in ("plain", "quokka"))
    (files / "Inbox").write_text(mailbox([plain, private]))
    library.sync()
    library.remove(ids=library.search("quokka").ids)
    (files / "Inbox").write_text(mailbox([plain]))
    (files / "Archive").write_text(mailbox([f"X-Filed: yes\n{private}"]))
    assert library.add([files]) == Change()
    (item,) = (item for item in library.status().left_out if item.path.endswith("Archive"))
    assert library.add([f"{item.path}/{item.part}"]) == Change(added=1)


@pytest.mark.parametrize(("name", "count"), [("inner", 8), ("baking-0.txt", 1)])
def test_what_a_pattern_left_out_stays_out_under_new_names(open_library, files, name, count):
    library, path = open_library(), files / name
    library.add([Source(str(files), leave_out=(name,))])
    for new_name in ("second.txt", "third.txt"):
        path = path.rename(files / new_name)
        assert library.sync() == Change()
    assert library.add([path]) == Change(added=count)


@pytest.mark.parametrize("deleted", [False, True])
def test_nothing_of_a_removed_text_is_left_in_the_library_folder(library, files, deleted):
    (files / "private").mkdir()
    for number in range(8):
        secret = "xylocarp wombatry quokkafest"
        text = " ".join(
            secret.split()[len(word) % 2] if len(word) > 6 else word
            for word in prose("tax", number + 20).split()
        )
        (files / "private" / f"{number}.txt").write_text(f"{text} {secret}")
    library.sync()
    tree = library.regroup()
    library.rename(tree.groups[0].id, "Mine")
    assert "xylocarp" in str(tree).lower()
    if deleted:
        shutil.rmtree(files / "private")
        library.sync()
    else:
        library.remove([files / "private"])
    for path in library.folder.rglob("*"):
        stored = path.read_bytes() if path.is_file() else b""
        for content in (stored, *inflated(stored)):
            for encoding in ("utf-8", "utf-32-le"):
                for word in ("ylocarp", "ombatr", "uokkafest"):
                    assert word.encode(encoding) not in content, path


def inflated(stored):
    """Whatever in these bytes is a zlib stream."""
    start = -1
    while (start := stored.find(b"\x78", start + 1)) >= 0:
        if int.from_bytes(stored[start : start + 2]) % 31 == 0:
            try:
                yield zlib.decompressobj().decompress(stored[start : start + 100_000])
            except zlib.error:
                continue


def holds(library, word):
    return any(word in path.read_bytes() for path in library.folder.rglob("*") if path.is_file())


def test_a_typed_title_leaves_with_the_last_document_that_had_it(library):
    first, second = (ids_by_name(library)[f"baking-{number}.txt"] for number in (0, 1))
    library.correct([first, second], title="Quokkafest")
    library.remove(ids=[first])
    assert library.entries([second])[0].title == "Quokkafest"
    library.remove(ids=[second])
    assert not holds(library, b"uokkafest")
    assert library.undo() == library.redo()


@pytest.mark.parametrize("finish", ["erase_removed", "sync"])
def test_erasing_can_wait_while_the_document_is_gone_at_once(library, files, finish):
    (files / "private.txt").write_text(f"{prose('tax', 40)} quokkafest")
    library.sync()
    [private] = library.search("quokkafest").ids
    assert private in library.concept_tree().members()
    library.remove(ids=[private], erase=False)
    assert private not in {*library.tree().members(), *library.concept_tree().members()}
    assert not library.search("quokkafest").ids
    assert library.teach("Bread", [ids_by_name(library)["baking-0.txt"]]).groups[0].size == 8
    assert holds(library, b"uokkafest")
    getattr(library, finish)()
    assert not (holds(library, b"uokkafest") or library.status().unfinished)
