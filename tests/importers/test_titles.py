import pytest

from docgrove.importers.titles import choose_title
from tests.importers import making
from tests.importers.making import pdf_of, typeset

ENVELOPE = "Nordbank AG · Hafenstraße 3 · 24103 Kiel\nFrau\nIda Roth\nDeichweg 9\n25813 Husum\n"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (f"{ENVELOPE}Kontoauszug 3/2021\nSaldo 12,00\n", "Kontoauszug 3/2021"),
        (f"{ENVELOPE}Ihr neuer Zinssatz\nSehr geehrte Frau Roth,\n", "Ihr neuer Zinssatz"),
        (f"{ENVELOPE}Betreff: Umzug der Filiale\n", "Umzug der Filiale"),
        (f"{ENVELOPE}RECHNUNG\nRechnungsnummer 4711\n", "RECHNUNG 4711"),
        (f"{ENVELOPE}Vielen Dank.\n", "letter"),
        ("Corner Shop\n12 Mill Road\nTAX INVOICE\nTotal 3.50\n", "TAX INVOICE – Corner Shop"),
        ("Notes on moving\nAsk for the last invoice\n", "Notes on moving"),
    ],
)
def test_a_letterhead_gives_way_to_what_the_document_is(read_one, text, title):
    assert read_one("letter.txt", text).title == title


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        ([(30, "Nordbank AG"), (14, "Account statement")], "Account statement"),
        ([(60, "ACME"), (20, "Rope and its uses")], "Rope and its uses"),
        ([(20, "Knots"), (15, "A short guide"), (11, "Ann Lee")], "Knots: A short guide"),
        ([(20, "Sailing knots"), (15, "Ann Lee and Bo Chen")], "Sailing knots"),
    ],
)
def test_the_heading_is_not_the_logo_and_keeps_its_subtitle(read_one, lines, title):
    page = typeset([*lines, *["Some more of the text."] * 8])
    assert read_one("a.pdf", pdf_of([page])).title == title


def test_a_templates_title_gives_way_to_the_paragraph_set_as_the_title(read_one):
    body = '<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr><w:r><w:t>Roof repairs</w:t></w:r></w:p>'
    assert read_one("a.docx", making.word_package(body, "Modern letter")).title == "Roof repairs"


def test_an_e_invoices_xml_is_searchable_but_no_document(read_one):
    xml = b"<r:CrossIndustryInvoice xmlns:r='r'><r:Name>Quayside</r:Name></r:CrossIndustryInvoice>"
    catalog = b"/Names<</EmbeddedFiles<</Names[(x)<</Type/Filespec/F(x.xml)/EF<</F 7 0 R>>>>]>>>>"
    content = pdf_of([typeset(["Invoice 7"])], catalog=catalog, more=[making.pdf_stream(xml)])
    document = read_one("a.pdf", content)
    assert "Quayside" in document.text
    assert document.attachments == ()


@pytest.mark.parametrize(
    "mark",
    [
        "<!-- saved from url=(0030)https://www.example.org/tides -->",
        '<link href="https://Example.org/tides" rel="canonical">',
        '<meta property="og:url" content="https://example.org:8080/">',
    ],
)
def test_a_saved_page_knows_its_site(read_one, mark):
    assert read_one("a.html", f"<html><head>{mark}</head><p>Tides</p>").site == "example.org"


def test_a_line_of_tags_is_no_title():
    assert choose_title("", "", "  #draft #home\n\nRye bread\n\nMix it all.") == "Rye bread"
    assert choose_title("", "", "#Shopping\nMilk") == "Shopping"
