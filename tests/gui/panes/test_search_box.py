import pytest
from PySide6.QtWidgets import QMenu

from benchmarks.driving import drop_files, search, settle
from tests.gui import looking
from tests.importers.making import pdf_of, typeset


@pytest.fixture
def window(launch, tmp_path):
    (files := tmp_path / "files").mkdir()
    filler = "Nothing else happened that day.\n\n" * 60
    (files / "diary.txt").write_text(f"Diary\n\nI saw a tent. {filler}The tent leaked. {filler}")
    lines = [f"{word} came to the gate" for word in "ABCDEFGHIJKL"] + ["The gate rusted through"]
    (files / "log.pdf").write_bytes(pdf_of([typeset([line]) for line in lines]))
    (files / "Attic wiring.dwg").write_bytes(b"\0\1\2\3" * 20)
    window = launch()
    drop_files(window, files)
    settle(window)
    return window


def test_a_partial_match_says_what_it_lacks_and_opens_at_its_best_passage(window):
    preview, rows = window.workspace.preview, window.workspace.centre.documents.rows
    search(window, "why did I let the tent leak")
    assert rows.lacking(preview.entry) == "lacks let"
    assert preview.hits.text().strip() == "2 of 3"

    search(window, "rusted gate")
    assert preview.body is preview.pages
    assert preview.pages.hits[preview.pages.best_hit].page == 12
    assert preview.hits.text().startswith(f"{preview.pages.best_hit + 1} of")


def test_an_unread_file_is_found_by_name_and_shown_in_its_folder(window, monkeypatch):
    shown = []
    monkeypatch.setattr("docgrove.gui.desktop.show_in_folder", shown.append)
    search(window, "attic wiring")
    looking.follow(window, "1 unread file")
    menu = window.workspace.centre.notice.findChild(QMenu)
    menu.actions()[0].trigger()
    menu.close()
    assert [path.name for path in shown] == ["Attic wiring.dwg"]
