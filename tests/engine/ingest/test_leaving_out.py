import os
import sys
from pathlib import Path

import pytest

from docgrove.engine.ingest import sources
from docgrove.engine.records import LeftOut, Source
from docgrove.importers.clutter import Rule
from tests.importers import making

LOGINS = "url,username,password\nhttps://a.example,jo,quince\n"


def found(library, word):
    return library.search(f'"{word}"').total


def test_every_file_is_a_document_or_skipped_or_left_out(open_library, files):
    others = {"a.pdf": "%PDF-1.7", "b.png": "", "c.csv": LOGINS, ".git/HEAD": "", "Drafts": ""}
    for name, text in others.items():
        (files / name).parent.mkdir(exist_ok=True)
        (files / name).write_text(text)
    library = open_library()
    library.add([files])
    library.remove([files / "baking-0.txt"])
    status = library.status()
    listed = [*library.entries(library.tree().members()), *status.skipped, *status.left_out]
    assert sorted(Path(item.path) for item in listed) == sorted(files.iterdir())
    rules = [Rule.HIDDEN, Rule.EMPTY, Rule.PICTURE, Rule.REMOVED, Rule.SECRET]
    assert [item.rule for item in status.left_out] == rules


def test_a_secret_comes_in_only_when_it_is_listed_and_then_named_alone(open_library, files):
    secret = files / "logins.csv"
    secret.write_text(LOGINS)
    library = open_library()
    for _ in range(2):
        change = library.add(sorted(files.iterdir()))
        assert change.left_out == (LeftOut(str(secret), Rule.SECRET),)
    assert library.add([secret]).added == 1
    library.sync(retry=True)
    assert found(library, "quince") and not library.status().left_out


def test_patterns_hold_in_archives_and_other_sources_until_a_file_is_named(open_library, files):
    (files / "inner").mkdir()
    (files / "inner" / "diary.txt").write_text("medlar")
    archive = files / "inner" / "old.zip"
    archive.write_bytes(making.zipped({"Diary/a.txt": "quince", "b.txt": "damson"}))
    library = open_library()
    library.add([files])
    library.add([Source(str(files), ("diary*",)), files / "inner"])
    assert [found(library, word) for word in ("medlar", "quince", "damson")] == [0, 0, 1]
    library.add([archive / "Diary" / "a.txt"])
    library.add([files / "inner" / "diary.txt"])
    assert [found(library, word) for word in ("medlar", "quince", "damson")] == [1, 1, 1]


def test_a_pattern_holds_for_the_files_that_are_named_with_it(open_library, files):
    library = open_library()
    change = library.add([Source(str(path), ("baking-*",)) for path in files.iterdir()])
    assert (change.added, len(change.left_out)) == (16, 8)
    assert library.add([files / "baking-0.txt"]).added == 1


def test_a_trash_mailbox_is_read_when_it_is_named(open_library, files):
    (files / "Trash.mbox").write_bytes(making.mbox("Note", ["quince"]))
    library = open_library()
    library.add([files])
    assert not found(library, "quince")
    assert library.add([files / "Trash.mbox"]).added == 1


@pytest.mark.skipif(sys.platform == "win32", reason="it needs links")
def test_a_link_neither_leaves_the_sources_nor_repeats_a_file(open_library, files, tmp_path):
    (tmp_path / "away").mkdir()
    (tmp_path / "away" / "a.txt").write_text("quince")
    (files / "out").symlink_to(tmp_path / "away")
    (files / "twice.txt").symlink_to(files / "baking-0.txt")
    library = open_library()
    assert library.add([files]).added == 24
    assert [item.rule for item in library.status().left_out] == [Rule.LINK_OUTSIDE, Rule.LINK]
    assert library.add([files / "out"]).added == 1


def test_a_path_has_one_spelling_where_case_is_ignored(tmp_path, monkeypatch):
    (tmp_path / "Büro").mkdir()
    monkeypatch.setattr(os.path, "lexists", lambda _: True)
    assert sources.canonical(tmp_path / "bu\u0308RO") == str(tmp_path / "Büro")
