from pathlib import Path

from PySide6.QtCore import Qt

from benchmarks.driving import drop_files, search, settle, wait_until
from docgrove.gui.preview.related import Related
from tests.gui.looking import confirm, select


def test_the_preview_follows_a_file_that_is_changed_and_then_renamed(window):
    select(window, 0)
    preview = window.workspace.preview
    file = Path(preview.entry.path)
    file.write_text(f"{file.read_text()}\n\nA zebra, added later.")
    window.commands.sync.trigger()
    wait_until(lambda: "zebra" in preview.text.editor.toPlainText())
    renamed = file.rename(file.with_stem("renamed"))
    window.commands.sync.trigger()
    wait_until(lambda: preview.entry.path == str(renamed))
    assert "zebra" in preview.text.editor.toPlainText()


def test_a_removed_document_leaves_the_similar_ones(window):
    def similar():
        listed = window.workspace.preview.related.list
        return [listed.item(row).data(Qt.UserRole) for row in range(listed.count())]

    select(window, 0)
    gone = similar()[0]
    window.workspace.sources.remove([gone])
    confirm(window)
    assert similar()
    assert gone not in similar()


def test_a_similar_document_with_a_number_for_a_title_shows_its_opening(launch, papers):
    for number, file in enumerate(sorted(papers.rglob("*.txt"))):
        file.write_text(" ".join(file.read_text().split()))
        file.rename(file.with_stem(f"{number:04}"))
    drop_files(window := launch(), papers)
    settle(window)
    search(window, "oven")
    listed = window.workspace.preview.related.list
    number, opening = listed.item(0).text().split(": ", 1)
    assert next(papers.rglob(f"{number}.txt")).read_text().startswith(opening.rstrip("…"))
    assert listed.viewport().rect().contains(listed.visualItemRect(listed.item(3)))


def test_only_a_finished_import_can_say_that_nothing_is_similar(qtbot):
    qtbot.addWidget(related := Related())
    related.show_relatives(1, {})
    related.show_similar([], is_final=False)
    assert related.list.item(0).text() == "None found yet."
    related.show_similar([], is_final=True)
    assert related.list.item(0).text() == "Nothing else is much like it."
