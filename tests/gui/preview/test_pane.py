from pathlib import Path

from PySide6.QtCore import Qt

from benchmarks.driving import wait_until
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
