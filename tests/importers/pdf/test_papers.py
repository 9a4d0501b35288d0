import subprocess

import pypdfium2
import pytest

from docgrove.importers import programs
from docgrove.importers.document import AWAITS_OCR
from tests.importers.making import pdf_of, typeset
from tests.importers.promises import needs, own_words, words

HEAD = "Annals of Apiary Science, volume 12"
FIRST_PAGE = [
    (24, "Journal of Insect Behaviour"),
    (18, "How Honey Bees"),
    (18, "Choose a Home"),
    "Ann Lee",
    "Abstract",
    "Scouts compare sites by dancing, and the swarm reaches an inter-",
    "national standard of agreement.",
    "1 Introduction",
    "A swarm hangs from a branch for days.",
    "© 2020 Hive Press. All rights reserved.",
]
FILLING = ["Scouts fly out at dawn", "They measure each cavity", "Then they return to dance"]


def paper(title=""):
    middle = [
        [HEAD, *(f"{line} in {season}, as all colonies did." for line in FILLING), f"Page {number}"]
        for number, season in enumerate(["spring", "summer", "autumn"], 2)
    ]
    last = [HEAD, "References", "Roy, C. (1999). Termite mounds.", "Chen, B. (2004). Wasp nests."]
    return pdf_of([typeset(page) for page in (FIRST_PAGE, *middle, last)], title)


@pytest.mark.parametrize("junk", ["", "Microsoft Word - draft3.doc", "untitled", "jib-2020-114"])
def test_the_first_page_gives_the_title_when_the_metadata_is_junk(read_one, junk):
    assert read_one("paper.pdf", paper(junk)).title == "How Honey Bees Choose a Home"


def test_a_real_title_in_the_metadata_is_kept(read_one):
    assert read_one("paper.pdf", paper("Swarm Decisions")).title == "Swarm Decisions"


def test_the_abstract_is_found_with_its_words_mended(read_one):
    assert read_one("paper.pdf", paper()).abstract == (
        "Scouts compare sites by dancing, and the swarm reaches an international standard of "
        "agreement."
    )


@pytest.mark.parametrize("aside", [HEAD, "Page 3", "Termite mounds", "Hive Press"])
def test_heads_references_and_licence_lines_are_searchable_asides(read_one, aside):
    document = read_one("paper.pdf", paper())
    assert aside in document.text
    assert aside not in own_words(document)
    assert "They measure each cavity in summer" in own_words(document)


def test_ligatures_become_letters(read_one):
    assert read_one("a.txt", "Eﬃcient ﬂow").text == "Efficient flow"


def test_a_footnote_mark_is_no_part_of_its_word(read_one):
    page = b"BT 50 700 Td /F 10 Tf (Use sha256 here) Tj /F 7 Tf 4 Ts (1) Tj ET"
    assert read_one("a.pdf", pdf_of([page])).text == "Use sha256 here¹"


@needs("ghostscript")
@pytest.mark.parametrize("user_password", ["", "secret"])
def test_only_a_password_for_opening_keeps_a_pdf_shut(read, user_password):
    switches = ["-sDEVICE=pdfwrite", "-sOwnerPassword=own", f"-sUserPassword={user_password}"]
    command = [programs.find("ghostscript"), "-q", "-dSAFER", *switches, "-o", "-", "-"]
    locked = subprocess.run(command, input=paper(), capture_output=True, check=True).stdout
    assert b"/Encrypt" in locked
    [result] = read("locked.pdf", locked)
    assert "password" in result.reason if user_password else "A swarm hangs" in result.text


@pytest.fixture(scope="module")
def picture():
    """The width, height and grey pixels of a printed line."""
    with pypdfium2.PdfDocument(pdf_of([typeset([(20, "Invoice for garden tools")])])) as pdf:
        bitmap = pdf[0].render(3, crop=(0, 740, 275, 22), grayscale=True)
        return bitmap.stride, bitmap.height, bytes(bitmap.buffer)


@pytest.fixture(scope="module")
def scan(picture):
    width, height, pixels = picture
    drawn = b"320 0 0 80 50 700 cm BI /W %d /H %d /CS /G /BPC 8 /F /AHx ID %s> EI"
    return pdf_of([drawn % (width, height, pixels.hex().encode())])


@needs("tesseract")
def test_a_scan_waits_for_its_turn_and_is_then_read(read_one, reason, scan):
    assert reason("scan.pdf", scan) == AWAITS_OCR
    assert words(read_one("scan.pdf", scan, ocr=True).text) == "Invoice for garden tools"


@needs("tesseract")
def test_a_picture_is_read_only_on_request(read, read_one, picture, tmp_path):
    from PySide6.QtGui import QImage

    width, height, pixels = picture
    QImage(pixels, width, height, width, QImage.Format_Grayscale8).save(str(tmp_path / "a.png"))
    png = (tmp_path / "a.png").read_bytes()
    assert read("a.png", png, ocr=True) == []
    assert words(read_one("a.png", png, ocr=True, images=True).text) == "Invoice for garden tools"


def test_a_missing_program_is_named_in_the_reason(reason, scan, monkeypatch):
    monkeypatch.setattr(programs, "find", lambda program: None)
    assert reason("scan.pdf", scan).startswith("no text")
    assert "install Tesseract" in reason("scan.pdf", scan)
    assert "unsupported without Ghostscript" in reason("a.ps", "%!PS\n")
