import os
import shutil
import sys
import threading

import pytest

from docgrove.engine.records import Change, Source
from docgrove.engine.runtime.errors import Cancelled, DocgroveError
from docgrove.engine.runtime.progress import Progress
from tests.writing import home_of, ids_by_name, prose


@pytest.fixture
def library(open_library, files):
    library = open_library()
    assert library.add([files]) == Change(added=24)
    return library


def test_nothing_is_read_when_nothing_has_changed(library, files):
    tree, steps = library.tree(), []
    assert library.sync(progress=Progress(steps.append)) == Change()
    assert library.add([files]) == Change()
    assert library.tree() == tree
    assert not any(step.total for step in steps)


@pytest.mark.parametrize("to", ["renamed.txt", "deeper/baking-0.txt", "deeper/other.txt"])
def test_a_moved_file_keeps_its_id_and_its_place(library, files, to):
    id_, tree = ids_by_name(library)["baking-0.txt"], library.tree()
    (files / "deeper").mkdir()
    (files / "baking-0.txt").rename(files / to)
    assert library.sync() == Change(updated=1)
    assert library.entries([id_])[0].path == str(files / to)
    assert library.tree() == tree


def test_a_renamed_file_is_found_by_its_new_name_only(library, files):
    (files / "baking-0.txt").rename(files / "zeppelin.txt")
    library.sync()
    assert library.search("zeppelin").ids == (ids_by_name(library)["zeppelin.txt"],)
    (files / "zeppelin.txt").rename(files / "airship.txt")
    library.sync()
    assert library.search('"zeppelin"').total == 0


def test_a_save_by_renaming_updates_the_one_document(library, files):
    id_ = ids_by_name(library)["baking-0.txt"]
    home = home_of(library.tree(), id_)
    (files / "new.tmp").write_text(prose("baking", 0) + "A pinch of cardamom.")
    os.replace(files / "new.tmp", files / "baking-0.txt")
    assert library.sync() == Change(updated=1)
    assert library.search("cardamom").ids == (id_,)
    assert home_of(library.tree(), id_) == home


def test_a_file_rewritten_on_another_subject_moves_there(library, files):
    ids = ids_by_name(library)
    (files / "baking-0.txt").write_text(prose("football", 99))
    library.sync()
    tree = library.tree()
    assert home_of(tree, ids["baking-0.txt"]) == home_of(tree, ids["football-0.txt"])


def test_a_deleted_files_id_is_never_given_again(library, files):
    name, last = max(ids_by_name(library).items(), key=lambda item: item[1])
    (files / name).unlink()
    assert library.sync() == Change(removed=1)
    (files / "fresh.txt").write_text(prose("baking", 50))
    library.sync()
    assert ids_by_name(library)["fresh.txt"] > last


def test_overlapping_sources_count_once(library, files):
    assert library.add([files / "baking-0.txt", files / ".." / "files"]) == Change()
    assert library.status().documents == 24


def test_the_library_is_not_read_as_part_of_a_source(library, tmp_path):
    assert library.add([tmp_path]) == Change()
    with pytest.raises(DocgroveError, match="library itself"):
        library.add([library.folder])


@pytest.mark.parametrize("mount_point_stays", [False, True])
@pytest.mark.parametrize("times_kept", [False, True])
def test_an_unplugged_drive_keeps_its_documents_and_may_come_back_elsewhere(
    library, files, tmp_path, mount_point_stays, times_kept
):
    ids = ids_by_name(library)
    tree = library.move([ids["baking-0.txt"]], home_of(library.tree(), ids["football-0.txt"]))
    copy = shutil.copy2 if times_kept else shutil.copy
    shutil.copytree(files, tmp_path / "elsewhere", copy_function=copy)
    shutil.rmtree(files)
    if mount_point_stays:
        files.mkdir()
    assert library.sync() == Change()
    assert library.status().offline == (str(files),)
    assert library.add([tmp_path / "elsewhere"]) == Change(updated=24)
    assert (ids_by_name(library), library.tree()) == (ids, tree)


def test_a_mount_point_that_a_file_manager_has_shown_is_still_empty(library, files):
    shutil.rmtree(files)
    files.mkdir()
    (files / ".DS_Store").touch()
    assert library.sync() == Change()


def test_a_file_that_is_both_renamed_and_edited_keeps_its_id_and_its_edit(library, files):
    ids = ids_by_name(library)
    football = home_of(library.tree(), ids["football-0.txt"])
    library.move([ids["baking-0.txt"]], football)
    (files / "baking-0.txt").unlink()
    (files / "baking-1.txt").unlink()
    (files / "draft 2.txt").write_text(prose("baking", 0) + "A quokka came.")
    (files / "unrelated.txt").write_text(prose("baking", 50))
    assert library.sync() == Change(added=1, updated=1, removed=1)
    assert list(library.search("quokka").ids) == [ids["baking-0.txt"]]
    assert home_of(library.tree(), ids["baking-0.txt"]) == football


def test_a_single_file_that_is_deleted_is_removed(open_library, files):
    library = open_library()
    library.add([files / "baking-0.txt"])
    (files / "baking-0.txt").unlink()
    assert library.sync() == Change(removed=1)


def test_a_pattern_leaves_files_out_until_it_is_dropped(library, files):
    assert library.add([Source(str(files), leave_out=("baking-*",))]) == Change(removed=8)
    assert library.add([files]) == Change()
    assert library.add([Source(str(files))]) == Change(added=8)


def test_a_bad_file_is_listed_and_read_once_it_is_mended(library, files):
    (files / "report.pdf").write_bytes(b"%PDF-1.4\n" + bytes(range(256)))
    (skip,) = library.sync().skipped
    assert (skip.path, "damaged" in skip.reason) == (str(files / "report.pdf"), True)
    assert library.status().skipped == library.sync(retry=True).skipped == (skip,)
    (files / "report.pdf").write_text(prose("tax", 1))
    assert library.sync() == Change(added=1)
    assert library.status().skipped == ()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_name_that_is_not_utf8_is_read(library, files):
    path = files / os.fsdecode(b"caf\xe9.txt")
    path.write_text("Quinces keep until spring.")
    assert library.sync() == Change(added=1)
    assert library.entries(library.search("quinces").ids)[0].path == str(path)


def test_a_file_that_changes_after_the_look_is_read_again_by_the_next_sync(library, files):
    (files / "late.txt").write_text("First draft.")

    def rewrite(step):
        if step.stage == "Reading" and step.done:
            (files / "late.txt").write_text("Second draft, with marzipan.")

    library.sync(progress=Progress(rewrite))
    assert library.sync() == Change(updated=1)
    assert library.search("marzipan").total == 1


def test_a_cancelled_import_keeps_what_it_read_and_resumes(open_library, files):
    library = open_library()
    progress = Progress(lambda step: step.done and progress.cancel())
    with pytest.raises(Cancelled):
        library.add([files], progress)
    status = library.status()
    assert status.unfinished
    assert 0 < status.documents == len(library.tree().unsorted)
    assert library.sync() == Change(added=24 - status.documents)
    assert not library.status().unfinished
    assert len(library.tree().groups) == 3


def test_a_newer_reader_reads_everything_again_and_keeps_the_ids(library, monkeypatch):
    tree, steps = library.tree(), []
    monkeypatch.setattr("docgrove.importers.reading.version", lambda: "next")
    assert library.sync(progress=Progress(steps.append)) == Change()
    assert max(step.done for step in steps) == 24
    assert library.tree() == tree


def test_the_watcher_tells_of_a_new_file(library, files):
    told = threading.Event()
    stop = library.watch(told.set)
    try:
        for number in range(60):
            (files / "new.txt").write_text(prose("tax", number))
            if told.wait(1):
                break
    finally:
        stop()
    assert told.is_set()


def test_the_words_of_a_file_name_without_spaces_are_found(open_library, tmp_path):
    (tmp_path / "HMRCTaxReturn2021.txt").write_text(prose("baking", 1))
    library = open_library()
    library.add([tmp_path / "HMRCTaxReturn2021.txt"])
    for query in ("hmrc", '"tax return"', "2021", "hmrctaxreturn2021"):
        assert library.search(query, typing=False).total == 1, query
