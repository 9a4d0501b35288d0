import random
import re
import struct

from tests.importers import making


def test_a_sheet_is_its_name_and_its_rows(read_one):
    sheets = {"Costs": [["Item", "Price"], ["Tea\nbags", 12.5], ["", 3]], "Empty": []}
    document = read_one("Budget.xlsx", making.workbook(sheets))
    assert document.text == "Costs\t\nItem\tPrice\nTea bags\t12.50\n\t3"
    assert document.title == "Budget"


def test_computed_numbers_do_not_flood_the_vocabulary(read_one):
    rng = random.Random(0)
    rows = [[100 * rng.random() for _ in range(20)] for _ in range(2500)]
    words = set(re.findall(r"\w+", read_one("a.xlsx", making.workbook({"Runs": rows})).text))
    assert len(words) < 12_000


def test_comments_are_read(read_one):
    note = {
        "xl/comments1.xml": "<comments><comment><text><t>Ask Ida</t></text></comment></comments>"
    }
    assert "Ask Ida" in read_one("a.xlsx", making.workbook({"A": [[1]]}, note)).text


def test_a_locked_xls_says_so(reason):
    stream = struct.pack("<HH16xHH6x", 0x809, 16, 0x2F, 6)
    assert "password" in reason("a.xls", making.compound_file({"Workbook": stream}))


def test_an_opendocument_sheet_has_the_same_shape(read_one):
    cells = '<c><p>Tea</p></c><c number-columns-repeated="2"/><c><p>3</p></c>'
    sheet = f'<table name="Costs"><table-row>{cells}</table-row></table>'
    content = f"<all><body><spreadsheet>{sheet}</spreadsheet></body></all>"
    file = making.zipped({"META-INF/manifest.xml": "<a/>", "content.xml": content})
    assert read_one("a.ods", file).text == "Costs\t\nTea\t\t\t3"
