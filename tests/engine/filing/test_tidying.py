import os
import sys
from pathlib import Path

import pytest

from docgrove.engine.runtime.errors import DocgroveError
from docgrove.engine.runtime.progress import Progress
from tests.importers import making

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it would use the real trash")

TEXT = "Lease\n\n" + " ".join(
    f"Clause {n} binds tenant {n * 7} for term {n * 3}." for n in range(60)
)


@pytest.fixture
def trash(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data" / "Trash"


@pytest.fixture
def folder(tmp_path, trash):
    (folder := tmp_path / "papers").mkdir()
    contents = {
        "kept.txt": TEXT.encode(),
        "same.txt": TEXT.encode(),
        "twin.txt": TEXT.encode(),
        "draft.txt": TEXT.replace("tenant 70 ", "lodger 70 ").encode(),
        "packed.zip": making.zipped({"lease.txt": TEXT}),
        "sent.eml": making.eml("Lease", ["Here"], {"lease.txt": TEXT.encode()}),
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
        os.utime(folder / name, (1e9, 1e9))
    return folder


@pytest.fixture
def library(open_library, folder):
    library = open_library()
    library.add(folder)
    return library


def ids_of(library):
    entries = library.entries(library.tree().members())
    return {Path(e.path).stem: e.id for e in entries if e.format != "email"}


def names(folder):
    return sorted(file.stem for file in folder.iterdir())


def test_identical_and_similar_copies_are_told_apart(library):
    copies = {Path(c.entry.path).stem: c for c in library.compare_copies(ids_of(library)["twin"])}
    assert [name for name, copy in copies.items() if not copy.identical] == ["draft"]
    assert copies["draft"].difference == "It has “lodger” and lacks “tenant”."
    assert {name for name, copy in copies.items() if copy.stays} == {"packed", "sent"}


def test_only_identical_files_go_and_one_undo_brings_them_back(library, folder, trash):
    before, ids = names(folder), ids_of(library)
    plan = library.plan_tidying(ids["kept"])
    assert names(folder) == before
    library.file(plan)
    assert names(trash / "files") == ["same", "twin"]
    assert set(ids_of(library)) == set(names(folder)) == {"draft", "kept", "packed", "sent"}
    library.undo()
    assert names(folder) == sorted(ids_of(library)) == before
    assert names(trash / "files") == names(trash / "info") == []
    library.redo()
    assert names(trash / "files") == ["same", "twin"]


def test_a_similar_one_goes_only_when_named_and_a_part_never(library, folder):
    ids = ids_of(library)
    library.file(library.plan_tidying(ids["kept"], [ids["draft"], ids["packed"], ids["sent"]]))
    assert names(folder) == ["kept", "packed", "sent"]
    with pytest.raises(DocgroveError, match="file of its own"):
        library.plan_tidying(ids["packed"])
    with pytest.raises(DocgroveError, match="not another copy"):
        library.plan_tidying(ids["kept"], [ids["kept"]])


@pytest.mark.parametrize("mishap", ["deleted", "edited", "replaced by a link"])
def test_the_last_copy_stays_whatever_happened_since_the_plan(library, folder, mishap):
    plan = library.plan_tidying(ids_of(library)["kept"])
    (kept := folder / "kept.txt").unlink()
    if mishap == "edited":
        kept.write_text(TEXT.swapcase())
    elif mishap == "replaced by a link":
        kept.symlink_to(folder / "same.txt")
    library.file(plan)
    assert (folder / "same.txt").read_text() == TEXT


def test_undo_names_what_has_left_the_trash(library, folder, trash):
    library.file(library.plan_tidying(ids_of(library)["kept"]))
    (trash / "files" / "same.txt").unlink()
    [lost] = library.step(undo=True)
    assert "same.txt is no longer in the trash" in lost.reason
    assert "twin" in names(folder)


def test_a_tidying_that_was_cut_short_can_be_undone(library, folder, monkeypatch):
    def fail(self, step):
        raise KeyboardInterrupt

    before, plan = names(folder), library.plan_tidying(ids_of(library)["kept"])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Progress, "report", fail)
        library.file(plan)
    assert len(names(folder)) == len(before) - 1
    library.undo()
    assert names(folder) == before


@pytest.mark.parametrize("own", [(), ("Home",)])
def test_the_kept_file_has_its_copies_edits_until_the_tidying_is_undone(library, own):
    def edits():
        entries = library.entries([*ids_of(library).values()])
        return {Path(e.path).stem: (e.id, e.title, e.tags) for e in entries}

    ids = ids_of(library)
    for name in own:
        library.tag(name, [ids["kept"]])
    library.tag("Signed", [ids["same"]])
    library.correct([ids["twin"]], "Flat")
    before = edits()
    library.file(library.plan_tidying(ids["kept"]))
    assert edits()["kept"] == (ids["kept"], "Flat", (*own, "Signed"))
    library.undo()
    assert edits() == before


def test_the_kept_files_own_correction_holds(library):
    ids = ids_of(library)
    library.correct([ids["kept"]], "Mine")
    library.correct([ids["same"]], "Theirs")
    library.file(library.plan_tidying(ids["kept"]))
    assert library.entries([ids["kept"]])[0].title == "Mine"
