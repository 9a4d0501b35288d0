import re

from docgrove.gui.preview.pdf import find_hits
from tests.importers.making import pdf_of, typeset, unicode_map


def test_a_hit_stays_on_its_word_after_characters_of_two_utf16_units():
    def boxes(meaning):
        page = typeset(["@@@@@@ sweet honey in the comb"])
        pdf = pdf_of([page], font=b"/ToUnicode 7 0 R", more=[unicode_map({"@": meaning})])
        [hit] = find_hits(pdf, range(1), lambda text: [re.search("honey", text).span()])
        return hit.boxes

    assert boxes("🐝") == boxes("b")
