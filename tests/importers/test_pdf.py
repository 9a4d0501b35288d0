import subprocess
from string import ascii_letters

import pypdfium2
import pytest

from docgrove.importers import programs, reading
from docgrove.importers.document import AWAITS_OCR, Skip
from tests.importers.making import pdf_of, pdf_stream, typeset, unicode_map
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


@pytest.mark.parametrize(
    "junk",
    [
        "",
        "Microsoft Word - draft3.doc",
        "untitled",
        "jib-2020-114",
        "Scanned Document",
        "Conference Paper Template",
        "[hal-00123456, v2] How Honey Bees Choose a Home",
        "Honey Bees",
    ],
)
def test_the_first_page_gives_the_title_when_the_metadata_is_junk(read_one, junk):
    assert read_one("paper.pdf", paper(junk)).title == "How Honey Bees Choose a Home"


def test_a_title_in_the_metadata_is_kept_if_the_page_shows_it(read_one):
    title = "How honey bees choose a home: scouts compare sites"
    assert read_one("paper.pdf", paper(title)).title == title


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
    assert read("a.png", png, ocr=True) == [Skip("picture")]
    assert words(read_one("a.png", png, ocr=True, images=True).text) == "Invoice for garden tools"


def test_a_missing_program_is_named_in_the_reason(reason, scan, monkeypatch):
    monkeypatch.setattr(programs, "find", lambda program: None)
    assert reason("scan.pdf", scan).startswith("no text")
    assert "install Tesseract" in reason("scan.pdf", scan)
    assert "unsupported without Ghostscript" in reason("a.ps", "%!PS\n")


def drawn_on_the_page(picture, size=b"595 0 0 842 0 0"):
    width, height, pixels = picture
    # White below the line, so that it keeps its shape on a whole page.
    pixels += b"\xff" * width * height * 4
    drawn = b"q %s cm BI /W %d /H %d /CS /G /BPC 8 /F /AHx ID %s> EI Q "
    return drawn % (size, width, 5 * height, pixels.hex().encode())


STAMP = "Received by the county clerk on 5 March, case 24-0117, page 1 of 1"


@needs("tesseract")
@pytest.mark.parametrize("layout", ["behind a cover", "under a stamp"])
def test_a_scan_beside_typed_text_is_listed_and_then_read(read_one, picture, layout):
    scanned, typed = drawn_on_the_page(picture), typeset([STAMP])
    pdf = pdf_of([typed, typed, scanned] if layout == "behind a cover" else [scanned + typed])
    waiting = read_one("a.pdf", pdf)
    assert STAMP in waiting.text
    assert [skip.reason for skip in waiting.attachments] == [AWAITS_OCR]
    done = read_one("a.pdf", pdf, ocr=True)
    assert STAMP in done.text and "garden tools" in done.text and not done.attachments


def test_a_recognised_scan_a_logo_and_a_blank_page_need_no_ocr(read_one, picture):
    recognised = drawn_on_the_page(picture) + b"3 Tr " + typeset([STAMP])
    headed = drawn_on_the_page(picture, b"90 0 0 90 400 700") + typeset([STAMP])
    assert read_one("a.pdf", pdf_of([recognised, headed, b"0 0 595 842 re f"])).attachments == ()


@needs("tesseract")
@pytest.mark.parametrize("shift", [3, -1, 0xE000], ids=["ahead", "behind", "private use"])
def test_a_page_whose_font_misnames_its_letters_is_read_by_ocr(read_one, reason, shift):
    lines = [
        "The orchard was pruned in early spring, and the",
        "pear trees gave more fruit than in other years.",
    ]
    wrong = unicode_map({letter: chr(ord(letter) + shift) for letter in ascii_letters})
    pdf = pdf_of([typeset(lines)], font=b"/ToUnicode 7 0 R", more=[wrong])
    assert reason("a.pdf", pdf) == AWAITS_OCR
    assert words(read_one("a.pdf", pdf, ocr=True).text) == " ".join(lines)


def placed(letters):
    """One by one, a third of an em apart, with a wider gap for each space."""
    shown = b" -330 ".join(b"-400" if one == " " else b"(%s)" % one.encode() for one in letters)
    return b"BT 50 700 Td /F 14 Tf [%s] TJ ET" % shown


@pytest.mark.parametrize("heading", ["STATEMENT", "ANNUAL REPORT", "Notice of a sale"])
def test_letter_spaced_words_are_whole(read_one, heading):
    assert read_one("a.pdf", pdf_of([placed(heading)])).text == heading


def test_letters_in_the_cells_of_a_table_stay_apart(read_one):
    row = b"BT 50 700 Td /F 10 Tf [(Y) -4000 (N) -4000 (Y) -4000 (Y)] TJ ET"
    assert read_one("a.pdf", pdf_of([row])).text == "Y N Y Y"


def test_a_footnote_mark_is_found_after_characters_of_two_utf16_units(read_one):
    page = b"BT 50 700 Td /F 10 Tf (@@@ Use sha256 here) Tj /F 7 Tf 4 Ts (1) Tj ET"
    pdf = pdf_of([page], font=b"/ToUnicode 7 0 R", more=[unicode_map({"@": "🐝"})])
    assert read_one("a.pdf", pdf).text == "🐝🐝🐝 Use sha256 here¹"


def annotated(annotation, *more, catalog=b"/AcroForm<</Fields[7 0 R]>>"):
    note = b"<</Type/Annot/Rect[50 50 200 70]%s>>" % annotation
    return pdf_of([typeset(["Form"])], catalog=catalog, page=b"/Annots[7 0 R]", more=[note, *more])


@pytest.mark.parametrize(
    ("annotation", "text"),
    [
        (b"/Subtype/Text/Contents(Ask Ines)", "Ask Ines"),
        (b"/Subtype/FreeText/Contents(Paid in May)", "Paid in May"),
        (b"/Subtype/Link/A<</S/URI/URI(https://hive.example/a?key=1)>>", "hive.example/a"),
        (b"/Subtype/Widget/FT/Tx/T(name)/V(Ines Ort)", "Ines Ort"),
        (b"/Subtype/Widget/FT/Tx/T(pin)/Ff 8192/V(1234)", ""),
        (b"/Subtype/Widget/FT/Ch/T(land)/Opt[[(1)(Peru)][(2)(Chad)]]/V(2)", "Chad"),
        (b"/Subtype/Widget/FT/Btn/T(vegan)/V/Yes/AS/Yes/AP<</N<</Yes 6 0 R>>>>", "vegan: Yes"),
        (b"/Subtype/Widget/FT/Btn/T(vegan)/V/Off/AS/Off/AP<</N<</Yes 6 0 R>>>>", ""),
    ],
)
def test_comments_links_and_form_values_are_text(read_one, annotation, text):
    assert words(read_one("a.pdf", annotated(annotation)).text) == f"Form {text}".strip()


def test_a_field_has_the_value_of_its_parent(read_one):
    field = b"<</FT/Tx/T(name)/V(Ines Ort)/Kids[7 0 R]>>"
    pdf = annotated(b"/Subtype/Widget/Parent 8 0 R", field, catalog=b"/AcroForm<</Fields[8 0 R]>>")
    assert words(read_one("a.pdf", pdf).text) == "Form Ines Ort"


def test_the_values_of_an_xfa_form_are_text(read_one):
    values = pdf_stream(b"<datasets><data><name>Ines Ort</name></data></datasets>")
    form = b"/AcroForm<</Fields[]/XFA[(datasets) 7 0 R]>>"
    pdf = pdf_of([typeset(["Form"])], catalog=form, more=[values])
    assert words(read_one("a.pdf", pdf).text) == "Form Ines Ort"


@pytest.mark.parametrize("place", ["portfolio", "page"])
def test_an_embedded_file_is_an_attachment(read_one, tmp_path, place):
    file, content = b"<</Type/Filespec/F(deed.txt)/EF<</F 8 0 R>>>>", pdf_stream(b"Two acres")
    if place == "page":
        pdf = annotated(b"/Subtype/FileAttachment/FS" + file, content)
    else:
        names = b"/Names<</EmbeddedFiles<</Names[(a) 7 0 R]>>>>"
        pdf = pdf_of([typeset(["Cover"])], catalog=names, more=[file, content])
    [deed] = read_one("a.pdf", pdf).attachments
    assert (deed.part, deed.text) == ("deed.txt", "Two acres")
    assert reading.original(str(tmp_path / "a.pdf"), deed.part) == ("deed.txt", b"Two acres")


def test_a_damaged_page_is_listed(read_one):
    pdf = pdf_of([typeset(["One"]), typeset(["Two"])]).replace(b"[5 0 R 7 0 R]", b"[5 0 R 0 0 R]")
    document = read_one("a.pdf", pdf)
    assert (document.text, [skip.part for skip in document.attachments]) == ("One", ["page 2"])


@needs("tesseract")
def test_a_page_that_was_scanned_upside_down_is_turned(read_one):
    with pypdfium2.PdfDocument(pdf_of([typeset([(12, line) for line in FILLING * 3])])) as pdf:
        bitmap = pdf[0].render(300 / 72, 180, grayscale=True)
        drawn = b"595 0 0 842 0 0 cm BI /W %d /H %d /CS /G /BPC 8 /F /AHx ID %s> EI"
        page = drawn % (bitmap.stride, bitmap.height, bytes(bitmap.buffer).hex().encode())
    assert FILLING[0] in read_one("a.pdf", pdf_of([page]), ocr=True).text
