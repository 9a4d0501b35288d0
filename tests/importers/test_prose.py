import pytest

from docgrove.importers.metadata import iso_day, real_authors, real_title
from docgrove.importers.prose import dehyphenate, prose
from tests.importers.promises import own_words


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("\n== Minutes ==\nWe met.", "Minutes"),
        ("Order form ________________\nName", "Order form"),
        ("Field notes Page 1 of 3\nDay one", "Field notes"),
        ("Dear Ann,\nIt rains.", ""),
        ("A first sentence that is long enough to be wrapped by\nits editor.", ""),
        ("12/03/2024\nText", ""),
    ],
)
def test_the_first_line_is_the_title_if_it_reads_as_one(text, title):
    assert prose("txt", text).title == title


@pytest.mark.parametrize(
    "title", ["Microsoft Word - draft3.doc", "untitled", "paper_v2", "main.dvi", "doi:10.1/2", "12"]
)
def test_what_a_program_filled_in_is_no_title(title):
    assert real_title(title) == ""


@pytest.mark.parametrize(
    ("field", "names"),
    [
        ("Ann Lee, Bo Chen and Cy Roy", ("Ann Lee", "Bo Chen", "Cy Roy")),
        ("Lee, Ann; Chen, Bo", ("Lee, Ann", "Chen, Bo")),
        ("Ann Lee,", ("Ann Lee",)),
        ("Microsoft Office User", ()),
    ],
)
def test_authors_are_told_apart(field, names):
    assert real_authors((field,)) == names


@pytest.mark.parametrize("date", ["D:20240305120000Z", "2024/03/05", "Tue, 5 Mar 2024 10:00 GMT"])
def test_dates_are_read_in_each_formats_style(date):
    assert iso_day(date) == "2024-03-05"


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("inter-\nnational", "international"),
        ("inter- \n  national", "international"),
        ("inter\ufffenational", "international"),
        ("well-\nknown", "well-known"),
        ("Anglo-\nSaxon", "Anglo-Saxon"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("a follow-up, a follow-\nup", "a follow-up, a follow-up"),
        ("1914-\n1918 and so -\non", "1914-\n1918 and so -\non"),
    ],
)
def test_split_words_are_mended_and_compounds_kept(text, result):
    assert dehyphenate(text) == result


def test_a_reference_list_ends_where_the_appendix_starts():
    text = (
        "Bees\nThey dance.\nReferences\nLee (1999). Ants.\nRoy (2001). Wasps.\nAppendix\nIn 2020."
    )
    assert own_words(prose("txt", text)) == "Bees They dance. Appendix In 2020."


def test_a_heading_with_no_citations_below_it_is_no_reference_list():
    assert prose("txt", "Ann Lee\nReferences\nOn request.").asides == ()
