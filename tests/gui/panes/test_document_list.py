import os

import pytest

from benchmarks.driving import settle
from tests.gui.looking import select
from tests.writing import prose


@pytest.mark.parametrize("row", [0, 2])
def test_the_preview_shows_a_row_in_view_after_many_newer_ones_arrive(window, papers, row):
    space = window.workspace
    select(window, row)
    chosen, newest = space.preview.document, max(path.stat().st_mtime for path in papers.iterdir())
    for number in range(40):
        (path := papers / f"new-{number}.txt").write_text(prose("tax", number))
        os.utime(path, (newest + 60, newest + 60))
    space.sources.sync()
    settle(window)
    view, rows = space.centre.documents.view, space.centre.documents.rows
    shown = rows.index(rows.ids.index(space.preview.document))
    assert view.viewport().rect().contains(view.visualRect(shown).center())
    assert space.preview.document == (chosen if row else rows.ids[0])
