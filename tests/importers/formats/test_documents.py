"""What is particular to one format of word processor, page or text."""

import struct

import pytest

from tests.importers import making
from tests.importers.promises import own_words, words

STORY = "Bees choose a new home by dancing, and the best dance wins."


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def test_docx_joins_runs_and_hides_deletions_and_field_codes(read_one):
    hidden = f"<w:del>{run('old')}</w:del><w:r><w:instrText>PAGE</w:instrText></w:r>"
    body = f"<w:p>{run('Bud')}{hidden}{run('get')}</w:p>"
    assert read_one("a.docx", making.word_package(body)).text == "Budget"


def test_a_text_box_does_not_cut_a_sentence(read_one):
    box = f"<w:r><w:txbxContent><w:p>{run('Box')}</w:p></w:txbxContent></w:r>"
    body = f"<w:p>{run('One ')}{box}{run('sentence')}</w:p><w:p>{run('Next')}</w:p>"
    assert read_one("a.docx", making.word_package(body)).text == "One sentence\nBox\nNext"


def test_a_paragraph_in_the_title_style_is_the_title(read_one):
    style = '<w:pPr><w:pStyle w:val="Title"/></w:pPr>'
    body = f"<w:p>{run('Draft only')}</w:p><w:p>{style}{run('Annual report')}</w:p>"
    assert read_one("a.docx", making.word_package(body)).title == "Annual report"


def test_words_xml_document_joins_runs_too(read_one):
    body = f"<w:body><w:p>{run('Bud')}{run('get')}</w:p></w:body>"
    assert read_one("a.xml", f"<w:document {making.WORD}>{body}</w:document>").text == "Budget"


def test_doc_shows_a_fields_result_and_not_its_code(read_one):
    line = 'See \x13HYPERLINK "\x13REF a\x14b\x15"\x14the plan\x15.'
    assert read_one("a.doc", making.doc("Title", [line])).text == "Title\nSee the plan."


def test_an_old_doc_is_in_the_code_page_of_the_computer_that_wrote_it(read_one):
    head = bytearray(256)
    struct.pack_into("<4H16x2I20xI", head, 0, 0xA5DC, 101, 0, 0x409, 256, 259, 3)
    summary = bytes(44) + struct.pack("<7I", 48, 0, 1, 1, 16, 2, 1251)
    streams = {"WORDDOCUMENT": head + "Мир".encode("cp1251"), "\x05SummaryInformation": summary}
    assert read_one("a.doc", making.compound_file(streams)).text == "Мир"


def test_doc_properties_are_read_past_a_damaged_one(read_one):
    endless_list = struct.pack("<2I", 0x1000, 0xFFFFFFFF)
    title = struct.pack("<2I", 0x1E, 8) + b"Caf\xe9s\0\0\0"
    summary = bytes(44) + struct.pack("<7I", 48, 0, 2, 3, 24, 2, 32) + endless_list + title
    streams = making.word_streams(["Text"]) | {"\x05SummaryInformation": summary}
    assert read_one("a.doc", making.compound_file(streams)).title == "Cafés"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (r"\ansicpg1251 \'cc\'e8\'f0", "Мир"),
        (r"{\fonttbl{\f1\fcharset128 Gothic;}}\f1 \'93\'fa\'96\'7b", "日本"),
        (r"\u-10179?\u-8704? \uc0\u233 t\{\}", "😀 ét{}"),
        (r"a{\*\unknown b}{\pict\bin2 }}}{\deleted c}d", "ad"),
        (r"It\u8217\rquote s", "It’s"),
        (r"{\upr{???}{\*\ud{\u1052?\u1080?\u1088?}}}", "Мир"),
        (r"Text{\footnote Note} goes on", "Text goes on Note"),
    ],
)
def test_rtf_is_decoded(read_one, markup, text):
    assert words(read_one("a.rtf", rf"{{\rtf1 {markup}}}").text) == text


def test_page_headers_are_searchable_asides(read_one):
    document = read_one("a.rtf", r"{\rtf1{\header Hive Press}Bees dance.}")
    assert (own_words(document), words(document.text)) == ("Bees dance.", "Bees dance. Hive Press")


def test_inline_tags_do_not_break_words_and_cells_do(read_one):
    page = "<P>Un<B>believ</B>able &amp; true<TABLE><TR><TD>a<TD>b</TABLE><p hidden>Folded"
    assert words(read_one("a.htm", page).text) == "Unbelievable & true a b Folded"


@pytest.mark.parametrize(
    "page",
    [
        '<div class="top-menu"><a href="/">Shop</a></div><p>{}</p>',
        "<p>{}</p><footer>Our shop is in town</footer>",
        "<div>Visit our shop</div><main><p>{}</p></main><div>More to buy</div>",
        '<div class="with-sidebar"><p>{}</p></div>',
        '<header><a href="/">Shop</a></header><header><h1><a href="/1">{}</a></h1></header>',
    ],
)
def test_a_sites_frame_is_not_the_pages_own_text(read_one, page):
    assert own_words(read_one("a.html", page.format(STORY))) == STORY


@pytest.mark.parametrize(
    "start",
    ["<html><body></body></html>", '<head><script src="a.js"/></head>', "<font><div>" * 3000],
    ids=["after the end", "self-closed script", "tags never closed"],
)
def test_careless_markup_loses_no_text(read_one, start):
    assert words(read_one("a.html", f"{start}<p>{STORY}").text) == STORY


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<a>Salt & pepper&nbsp;&eacute;</a>", "Salt & pepper é"),
        ("<entry>One</entry>\n<entry>Two</entry>", "One Two"),
        ("<a><b>Cut sh", "Cut sh"),
        ("<rss><item><![CDATA[<p>In a <i>feed</i></p>]]></item></rss>", "In a feed"),
        ('<smses><sms id="1" body="See you soon"/></smses>', "See you soon"),
        ('<!DOCTYPE a [<!ENTITY firm "Hive Press">]><a>&firm;</a>', "Hive Press"),
        ("<!DOCTYPE a><a><p>one</b></p><p>two</p></a>", "one two"),
        ('<!doctype a PUBLIC "x" [<!-- y --><!ENTITY b "bee">]><a>&b;</a>', "bee"),
        ("<a><p>one</b></b></b> two</p></a>", "one two"),
        ('<!DOCTYPE a SYSTEM "a.dtd"><a>one</a><!DOCTYPE a><a>two</a>', "one two"),
        ("<!DOCTYPE a []><a id=1 title=“x y”><p open>one</p></a>", "one"),
        ("<a>if 1 < 2, ask <ana@example.org></a>", "if 1 < 2, ask <ana@example.org>"),
    ],
)
def test_xml_is_read_as_people_write_it(read_one, markup, text):
    assert words(read_one("a.xml", markup).text) == text


@pytest.mark.parametrize("name", ["a.sgml", "a.rec"])
def test_sgml_is_read_without_its_tags(read_one, name):
    assert read_one(name, "<!DOCTYPE NOTE>\n<NOTE kind=1><P>Two bees</NOTE>").text == "Two bees"


def test_a_manual_loses_the_bar_that_turns_its_pages(read_one):
    bar = '<div class="navheader"><a href="a">Prev</a> Part VII. Internals of the hive</div>'
    assert read_one("a.html", f"<body>{bar}<p>Bees dance.</p></body>").text == "Bees dance."


def test_markdown_loses_its_marks(read_one):
    document = read_one("a.md", "# Bees\n\nThey *dance* in a [hive](https://example.org).")
    assert (document.title, own_words(document)) == ("Bees", "Bees They dance in a hive.")


def test_plain_text_has_its_split_words_joined(read_one):
    assert read_one("a.txt", "An inter-\r\nnational plan\r\n\x1a").text == "An international plan"


@pytest.mark.parametrize(
    ("name", "content"), [("prices.csv", "item,cost\ntile,3"), ("prices", "#!/bin/sh\necho")]
)
def test_a_table_or_a_program_is_known_by_its_name(read_one, name, content):
    assert read_one(name, content).title == "prices"
