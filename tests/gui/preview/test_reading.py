"""Each kind of document is shown as it looks, with its hits marked."""

import io

import pypdfium2
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument

from benchmarks.driving import drop_files, search, settle
from docgrove.gui.preview.grid_view import GridView, Workbook, csv_as_sheet
from docgrove.gui.preview.pdf import find_hits_by_ocr, picture_as_pdf, scanned_pages
from docgrove.gui.preview.text_view import TextView
from docgrove.gui.theme import CURRENT_HIT
from tests.importers import making
from tests.importers.promises import needs


def test_rich_text_and_grids_show_their_hits(launch, tmp_path):
    (folder := tmp_path / "papers").mkdir()
    files = {
        "a.md": "# Notes 😀\n\na|b\n-|-\nx|an otter\n\n- the otter\n\n<!-- a heron -->".encode(),
        "b.xlsx": making.workbook({"One": [["a", 1]], "Two": [["b", "c"], ["", "a badger"]]}),
        "c.csv": b'Name;Note\nIda;"two;\nweasels"\n',
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    drop_files(window := launch(), folder)
    settle(window)
    preview = window.workspace.preview

    search(window, "otter")
    assert preview.body is preview.rich
    assert [one.cursor.selectedText() for one in preview.rich.editor.extraSelections()] == [
        "otter"
    ] * 2
    search(window, "heron")
    assert (preview.body, preview.body.hit_count) == (preview.text, 1)
    for word, text in {"badger": "a badger", "weasels": "two; weasels"}.items():
        search(window, word)
        cell = preview.grid.table.model().index(1, 1)
        assert preview.body is preview.grid
        assert (cell.data(), cell.data(Qt.BackgroundRole)) == (text, CURRENT_HIT)


def test_a_heading_over_a_narrow_table_is_not_cut_short(qtbot):
    heading = "Meter readings, spring"
    qtbot.addWidget(grid := GridView())
    grid.resize(400, 200)
    grid.show_workbook(Workbook(csv_as_sheet(f"{heading}\n1;2\n3;4\n")))
    with qtbot.waitExposed(grid):
        grid.show()
    cell = grid.table.visualRect(grid.table.model().index(0, 0))
    assert cell.width() > grid.fontMetrics().horizontalAdvance(heading)


def test_the_view_opens_no_file_that_a_document_names(qtbot, tmp_path):
    QImage(9, 9, QImage.Format_RGB32).save(path := str(tmp_path / "outside.png"))
    qtbot.addWidget(view := TextView())
    picture = view.editor.document().resource(QTextDocument.ImageResource, QUrl.fromLocalFile(path))
    assert picture.width() == 1


@needs("tesseract")
def test_a_hit_is_placed_on_the_picture_of_a_scan():
    page = making.pdf_of([making.typeset([(30, "Harbour dues"), (30, "Mooring fees")])])
    pypdfium2.PdfDocument(page)[0].render(2).to_pil().save(picture := io.BytesIO(), "PNG")
    pdf = picture_as_pdf(picture.getvalue())
    assert scanned_pages(pdf, range(1)) == [0]
    [hit] = find_hits_by_ocr(pdf, 0, lambda text: [(at := text.index("Mooring"), at + 7)])
    assert hit.boxes[0].contains(100 / 595, (842 - 742) / 842)
