import os
import sys

import pytest
from PySide6.QtCore import Qt

from benchmarks.driving import dialog, drop_files, search, settle
from tests.gui.looking import confirm, follow, select, titles
from tests.importers import making


def columns(window):
    header = window.workspace.centre.documents.header
    shown = (at for at in range(header.count()) if not header.isSectionHidden(at))
    return [header.model().headerData(at, Qt.Horizontal) for at in shown]


def test_a_title_and_a_date_are_corrected_and_undone(window):
    select(window, 0)
    before = titles(window)
    window.commands.correct.trigger()
    asked = dialog(window)
    asked.title.setText("Zebra crossing")
    asked.date.setText("3/4/2021")
    asked.proceed.click()
    assert "could be" in asked.problem.text()
    asked.date.setText("3 April 2021")
    confirm(window)
    entry = window.workspace.preview.entry
    assert (entry.title, entry.date) == ("Zebra crossing", "2021-04-03")
    assert "Zebra crossing" in titles(window)
    follow(window, "Undo")
    assert titles(window) == before


def test_the_columns_suit_what_is_listed(window, papers):
    window.resize(1400, 800)
    (papers / "a.eml").write_bytes(making.eml("Otter", ["An otter"]))
    (papers / "b.html").write_text('<link rel=canonical href="https://example.org/"><p>A heron')
    window.commands.sync.trigger()
    settle(window)
    rows = window.workspace.centre.documents.rows
    for query, heads, origin in (
        ("otter", ["Title", "From", "Date", "Type"], making.AUTHOR),
        ("site:example.org", ["Title", "Site", "Date", "Name"], "example.org"),
        ("type:txt", ["Title", "Folder", "Date", "Name"], None),
    ):
        search(window, query)
        entry = rows.entry(0)
        assert columns(window) == heads
        assert rows.origin(entry) == (origin or os.path.basename(os.path.dirname(entry.path)))


@pytest.mark.skipif(sys.platform != "linux", reason="it would use the real trash")
def test_keeping_one_copy_trashes_what_is_ticked(launch, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (folder := tmp_path / "leases").mkdir()
    for name, end in {"kept": "", "same": "", "spaced": "\n\n"}.items():
        (folder / f"{name}.txt").write_text(f"Lease of the flat{end}")
        os.utime(folder / f"{name}.txt", (1e9, 1e9))
    drop_files(window := launch(), folder)
    settle(window)
    search(window, "name:kept")
    window.commands.keep_copy.trigger()
    assert dialog(window).proceed.text() == "Move 1 file to the trash"
    confirm(window)
    assert sorted(os.listdir(folder)) == ["kept.txt", "spaced.txt"]
    follow(window, "Undo")
    assert len(os.listdir(folder)) == 3
