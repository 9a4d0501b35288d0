from pathlib import Path

from benchmarks.driving import wait_until
from tests.gui.looking import select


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
