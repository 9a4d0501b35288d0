import errno
import os
import sys

import pytest

from benchmarks.filing_safety import Desk, kills
from docgrove.engine.runtime.errors import Cancelled
from docgrove.engine.runtime.progress import Progress, Step
from tests.importers import making
from tests.writing import files_under, home_of, ids_by_name, message, prose, write_old


def plan_for(library, folder, *names):
    ids = ids_by_name(library)
    return library.plan_moves({ids[name]: str(folder) for name in names})


def test_a_filed_document_keeps_its_id_and_edits_and_is_not_read_again(library, home):
    id_ = ids_by_name(library)["a.txt"]
    group = next(g.id for g in library.tree().groups if id_ not in g.members())
    library.move([id_], group)
    before = library._store.documents.revisions()
    library.file(plan_for(library, home / "Papers/Baking", "a.txt"))
    assert library.entries([id_])[0].path == str(home / "Papers/Baking/a.txt")
    steps = []
    change = library.sync(progress=Progress(steps.append))
    assert (change.added, change.updated, change.removed) == (0, 0, 0)
    assert not any(step.total for step in steps)
    assert library._store.documents.revisions() == before
    assert home_of(library.tree(), id_) == group


def test_a_filing_is_one_step_among_the_edits_and_outlives_the_process(library, home, open_library):
    start, group = files_under(home), library.tree().groups[0].id
    library.file(plan_for(library, home / "Papers/New/Deep", "a.txt", "b.txt"))
    filed = files_under(home)
    library.rename(group, "Mine")
    library = open_library()
    library.undo()
    assert (library.status().undo, files_under(home)) == ("filing", filed)
    library.undo()
    assert files_under(home) == start
    assert not (home / "Papers/New").exists()
    library.redo()
    assert files_under(home) == filed
    assert library.redo().find(group).label == "Mine"


def test_what_changed_or_was_taken_since_the_plan_stays(library, home):
    plan = plan_for(library, home / "Papers/Baking", "a.txt", "b.txt", "c.txt")
    write_old(home / "Downloads/a.txt", "Rewritten.")
    write_old(home / "Papers/Baking/b.txt", "Got there first.")
    (home / "Downloads/c.txt").unlink()
    before = files_under(home)
    done = library.file(plan)
    assert (done.moves, len(done.skipped), files_under(home)) == ((), 3, before)
    assert library.status().undo is None


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_a_file_that_is_open_for_writing_stays(library, home):
    plan = plan_for(library, home / "Papers/Baking", "a.txt", "b.txt")
    with (home / "Downloads/a.txt").open("a"):
        done = library.file(plan)
    assert [skip.path for skip in done.skipped] == [str(home / "Downloads/a.txt")]


def test_undo_names_what_it_cannot_restore_and_restores_the_rest(library, home):
    shelf = home / "Papers/Baking"
    library.file(plan_for(library, shelf, "a.txt", "b.txt", "c.txt"))
    write_old(shelf / "a.txt", "Edited since.")
    write_old(home / "Downloads/b.txt", "A new download.")
    stayed = library.step(undo=True)
    assert [skip.path for skip in stayed] == [str(shelf / "a.txt"), str(shelf / "b.txt")]
    assert (home / "Downloads/b.txt").read_text() == "A new download."
    assert (home / "Downloads/c.txt").exists()


def test_a_file_edited_since_it_was_read_is_read_again_in_its_new_place(library, home):
    with (home / "Downloads/a.txt").open("a") as file:
        file.write(" Pumpernickel.")
    library.file(plan_for(library, home / "Papers/Baking", "a.txt"))
    library.sync()
    assert library.search("pumpernickel").ids == (ids_by_name(library)["a.txt"],)


def test_cancel_keeps_what_was_moved_for_undo(library, home):
    start = files_under(home)
    progress = Progress(lambda step: step == Step("Filing", 1, 3) and progress.cancel())
    with pytest.raises(Cancelled):
        library.file(plan_for(library, home / "Papers/Baking", "a.txt", "b.txt", "c.txt"), progress)
    assert 0 < len(start.keys() - files_under(home).keys()) < 3
    library.undo()
    assert files_under(home) == start


def test_a_folder_outside_the_sources_is_followed_until_the_undo(library, home, far):
    ids, sources = ids_by_name(library), library.status().sources
    modified = (home / "Downloads/a.txt").stat().st_mtime_ns
    library.file(plan_for(library, far / "New", "a.txt"))
    library.sync()
    assert (ids_by_name(library), (far / "New/a.txt").stat().st_mtime_ns) == (ids, modified)
    library.undo()
    library.sync()
    assert (ids_by_name(library), library.status().sources, os.listdir(far)) == (ids, sources, [])


@pytest.mark.parametrize("fault", ["full", "corrupt"])
def test_a_copy_that_fails_leaves_the_original_and_no_trace(library, home, far, monkeypatch, fault):
    def copy(old, new):
        new.write(old.read(20))
        if fault == "full":
            raise OSError(errno.ENOSPC, "No space left on device")

    start = files_under(home)
    monkeypatch.setattr("shutil.copyfileobj", copy)
    assert len(library.file(plan_for(library, far, "a.txt")).skipped) == 1
    assert (files_under(home), os.listdir(far)) == (start, [])


def test_an_undo_that_met_a_full_disk_can_be_asked_for_again(library, home, far, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    start = files_under(home)
    library.file(plan_for(library, far, "a.txt"))
    with monkeypatch.context() as patch:
        patch.setattr("shutil.copyfileobj", full)
        assert library.step(undo=True)
    library.undo()
    assert files_under(home) == start


@pytest.mark.parametrize("across", [False, True])
def test_kills_lose_nothing_and_leave_nothing_twice(open_library, tmp_path, request, across):
    desk = Desk(tmp_path, request.getfixturevalue("far") if across else tmp_path)
    faults = +kills(desk, 12, ("file", "undo", "redo"))
    assert faults.pop("kills") >= 10
    assert not faults


def test_a_secret_that_was_taken_in_stays_in_when_it_is_filed(library, home):
    secret = home / "Downloads/logins.csv"
    write_old(secret, "name,url,username,password\nshop,https://example.org,ana,quince\n")
    library.sync()
    assert library.add([secret]).added == 1
    library.file(plan_for(library, home / "Papers/Baking", "logins.csv"))
    assert library.sync().removed == 0


def test_undo_finds_files_that_were_moved_since(library, home):
    (home / "Downloads/cat.jpg").write_bytes(b"a picture")
    library.sync()
    start, shelf = files_under(home), home / "Papers/New"
    library.file(
        library.plan_moves(dict.fromkeys(map(str, (home / "Downloads").iterdir()), str(shelf)))
    )
    shelf = shelf.rename(home / "Papers/Renamed")
    (shelf / "b.txt").rename(home / "Papers/Baking/other name.txt")
    (shelf / "c.txt").rename(home / "Downloads/c.txt")
    assert (library.step(undo=True), files_under(home)) == ((), start)
    assert library.sync().updated == 0
    library.redo()
    assert sorted(os.listdir(shelf)) == ["a.txt", "cat.jpg"]


def test_undo_leaves_the_other_copy_of_a_message_that_was_deleted(library, home):
    for folder in ("Downloads", "Papers/Hobbies"):
        write_old(home / folder / "m.eml", message("Rye", prose("baking", 70), "m"))
    library.sync()
    library.file(library.plan_moves({str(home / "Downloads/m.eml"): str(home / "Papers/Baking")}))
    (home / "Papers/Baking/m.eml").unlink()
    library.sync()
    assert len(library.step(undo=True)) == 1
    assert (home / "Papers/Hobbies/m.eml").exists()


@pytest.mark.parametrize("folder", ["Papers/Odds", "Elsewhere"])
def test_unread_files_are_filed_by_choice_alone_and_stay_unread(library, home, folder):
    texts = {
        "broken.pdf": "%PDF-1.4 and no more",
        "cat.jpg": "a picture",
        "logins.csv": "name,url,username,password\nshop,https://example.org,ana,quince\n",
    }
    for name, text in {**texts, ".DS_Store": "clutter"}.items():
        write_old(home / "Downloads" / name, text)
    library.mark_inbox(home / "Downloads")
    assert (
        len(library.plan_filing([home / "Downloads"], home / "Papers", everything=True).moves) == 3
    )
    start, sources = files_under(home), library.status().sources
    unread = [one.path for one in library.incoming().unread]
    assert [os.path.basename(path) for path in unread] == list(texts)
    library.file(library.plan_moves(dict.fromkeys(unread, str(home / folder))))
    assert (sorted(os.listdir(home / folder)), library.incoming().unread) == (list(texts), ())
    assert (library.sync().added, library.status().sources) == (0, sources)
    library.undo()
    assert files_under(home) == start


@pytest.mark.parametrize("drive", ["Papers", "Downloads"])
def test_an_undo_waits_for_an_unplugged_drive(library, home, drive):
    start = files_under(home)
    library.file(plan_for(library, home / "Papers/Baking", "a.txt"))
    (home / drive).rename(home / "away")
    [waiting] = library.step(undo=True)
    assert "cannot be reached" in waiting.reason
    (home / "away").rename(home / drive)
    library.undo()
    assert files_under(home) == start


def test_a_removed_attachment_stays_out_of_exports_after_its_message_is_filed(library, home):
    letter = making.eml("Rye", [prose("baking", 7)], {"diary.txt": prose("tax", 7).encode()})
    (home / "Downloads/rye.eml").write_bytes(letter)
    library.sync()
    entries = library.entries(library.tree().members())
    [diary] = (entry for entry in entries if entry.part)
    library.remove(ids=[diary.id])
    library.file(library.plan_moves({diary.parent: str(home / "Papers/Baking")}))
    library.sync()
    exported = library.export(home / "out", "folders")
    assert [skip.path for skip in exported.skipped] == [str(home / "Papers/Baking/rye.eml")]
    assert not any(path.endswith(".eml") for path in exported.files)
